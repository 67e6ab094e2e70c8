import { isWithin } from '../../world/paths';
import { quote } from '../language/strings';
import type { Answer } from '../query/answer';
import type { Context, Entity } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import { shellWord } from '../system/text';

/** One case that shows something about a policy. */
export interface Witness {
  readonly entity: Entity;
  readonly active: readonly Entity[];
}

const PSEUDO_CLASSES = ['command', 'carries', 'after'];
const bareOrQuoted = (text: string, bare: RegExp): string => (bare.test(text) ? text : quote(text));
const wordsOf = (entity: Entity, fact: string): readonly string[] => [entity.facts?.[fact] ?? []].flat();

function shortened({ type, id }: Entity): string {
  const home = homeFolder();
  return type === 'outside' && home !== '/' && isWithin(id, home) ? `~${id.slice(home.length)}` : id;
}

/** As `umwelt why` reads it. */
export function entityText(entity: Entity): string {
  const tests = Object.keys(entity.facts ?? {}).flatMap((fact) => {
    const words = wordsOf(entity, fact);
    if (fact === 'command')
      return `:command(${quote(words.map((word) => bareOrQuoted(word, /^[^\s"'\\[]+$/)).join(' '))})`;
    return words.map((word) => {
      const text = bareOrQuoted(word, /^[\w-]+$/);
      if (PSEUDO_CLASSES.includes(fact)) return `:${fact}(${text})`;
      return `[${fact}${words.length > 1 || fact === 'flags' || fact === 'class' ? '~' : ''}=${text}]`;
    });
  });
  const isPlace = ['file', 'outside', 'network'].includes(entity.type);
  const bare = isPlace && tests.length === 0 ? /^[^\s"'\\\x00-\x1f]+$/ : /^[\w.+-]+$/;
  const id = entity.id === '' ? '' : `#${bareOrQuoted(shortened(entity), bare)}`;
  return entity.type + id + tests.join('');
}

export const contextText = ({ active }: Witness): string => active.map(entityText).join(' ');

/** As a person would name it: a path, a host, a command. */
export function plainText(entity: Entity): string {
  const { type, id } = entity;
  if (type === 'file') return id.slice(1);
  if (type === 'outside' || type === 'network') return shortened(entity);
  if (type !== 'exec') return entityText(entity);
  const [command, classes] = [wordsOf(entity, 'command'), wordsOf(entity, 'class')];
  const words = [...(command.length > 0 ? command : [id]), ...wordsOf(entity, 'flags').map((flag) => `--${flag}`)];
  return `\`${words.map(shellWord).join(' ')}\`${classes.length > 0 ? ` (${classes.join(', ')})` : ''}`;
}

export function contextOf({ active }: Pick<Witness, 'active'>): Context {
  return Object.fromEntries(active.map(({ type, id, facts }) => [type, { id, facts }]));
}

/** The machine's limits are left out, so that an analysis gives the same result wherever it runs. */
export function scopeFor(policy: Policy, witness: Witness): Scope {
  const { situations } = policy.under(contextOf(witness));
  return policy.scopeOf(situations.filter(([id]) => policy.header.policies[id - 1]?.role !== 'machine'));
}

/** What the database says about a witness; undefined if there can be no such entity. */
export function answerFor(policy: Policy, witness: Witness): Answer | undefined {
  try {
    return scopeFor(policy, witness).ask(witness.entity);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
