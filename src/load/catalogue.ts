import type { DeclaredEntity } from '../../world/world';
import type { Layer } from '../cascade/layer';
import { shippedEntry } from '../effects/catalogue/shipped';
import type { Problems, Source } from '../language/diagnostic';
import type { PolicyLayer } from './layers';

export function builtInTools(source: Source): DeclaredEntity[] {
  const names: string[] = JSON.parse(shippedEntry('table:tools') as string);
  return names.map((id) => ({
    type: 'tool',
    id,
    classes: ['builtin'],
    attributes: {},
    span: { source, start: 0, end: 0 },
  }));
}

function additionsOf({ world }: PolicyLayer, problems: Problems): Map<string, string> {
  const described = world.entities.filter((entity) => entity.effects !== undefined);
  const names = Object.keys(world.programs);
  if (described.length + names.length === 0) return new Map();
  const { addPrograms, addTool } =
    require('../effects/catalogue/compile') as typeof import('../effects/catalogue/compile');
  const added = new Map<string, string>();
  const known = (key: string): string | undefined => added.get(key) ?? shippedEntry(key);
  const add = (entries: ReadonlyMap<string, string> | undefined): void => {
    for (const [key, entry] of entries ?? []) added.set(key, entry);
  };
  for (const [name, { description, span }] of Object.entries(world.programs)) {
    add(problems.attempt('invalid-world', span, () => addPrograms(name, description, known)));
  }
  for (const { id, effects, span } of described)
    add(problems.attempt('invalid-world', span, () => addTool(id, effects, known)));
  return added;
}

/**
 * The programs and tools that world files describe. A description can hide an effect, and so widen a policy: where
 * policies enclose this one, only those that they agree on count.
 */
export function describedIn(
  [own, ...others]: readonly [PolicyLayer, ...Layer[]],
  problems: Problems,
): Map<string, string> {
  const mine = additionsOf(own, problems);
  const [first, ...rest] = others
    .filter((layer): layer is PolicyLayer => 'world' in layer)
    .map((layer) => additionsOf(layer, problems));
  return first ? new Map([...first].filter(([key, entry]) => rest.every((other) => other.get(key) === entry))) : mine;
}
