import type { Inquiry } from '../inquiry';
import { not, type Proposition } from '../logic/propositions';

export type Ability = 'read' | 'write' | 'connect' | 'run';

/** What the catalogue says that each tool in it can do. Any other tool may do anything. */
export type Abilities = ReadonlyMap<string, readonly Ability[]>;

/** The contexts whose tool may have the ability. */
export function toolCan(ability: Ability, abilities: Abilities, { universe }: Inquiry): Proposition {
  const unable = [...abilities].filter(([, own]) => !own.includes(ability)).map(([name]) => name);
  return not(universe.active('tool').hasId(unable));
}
