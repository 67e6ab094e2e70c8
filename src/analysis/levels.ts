import { rankOf, type Value } from '../language/values';
import type { Property } from '../language/vocabulary';
import type { Answer } from '../query/answer';

/**
 * One degree of freedom that a value may leave: at least `ask`, at least 2GB, without the label `secret`.
 * One value is wider than another exactly if it reaches a level that the other does not.
 */
export interface Level {
  readonly name: string;
  /** Undefined stands for no bound. */
  readonly isReachedBy: (value: Value | undefined) => boolean;
}

function rankLevel({ direction }: Property, rank: number): Level {
  return { name: `${rank}`, isReachedBy: (value) => !value || rankOf(value, direction) >= rank };
}

/** The levels that tell these values apart, the widest first. */
export function levelsOf(property: Property, values: readonly Value[]): Level[] {
  const { direction, syntax, initial } = property;
  const stated = initial ? [...values, initial] : values;
  const items = [...new Set(stated.flatMap((value) => value.items ?? []))];
  const having = (item: string, isHeld: boolean): Level => ({
    name: `item ${item}`,
    isReachedBy: (value) => !value || value.items?.includes(item) === isHeld,
  });
  if (direction === 'union') return items.map((item) => having(item, false));
  const unbounded: Level[] = initial ? [] : [{ name: 'unbounded', isReachedBy: (value) => !value }];
  if (direction === 'intersection') return [...unbounded, ...items.map((item) => having(item, true))];
  const scale = syntax.kind === 'keyword' ? syntax.keywords.map((text, amount) => ({ text, amount })) : stated;
  const ranks = [...new Set(scale.map((value) => rankOf(value, direction)))].sort((left, right) => right - left);
  return [...unbounded, ...ranks.slice(0, -1).map((rank) => rankLevel(property, rank))];
}

/** The database's value, in the form that levels judge. */
export function valueIn(answer: Answer, { name, syntax }: Property): Value | undefined {
  const text = answer.value(name);
  if (text === null) return undefined;
  if (syntax.kind === 'set') return { text, amount: 0, items: answer.items(name) };
  return { text, amount: syntax.kind === 'keyword' ? syntax.keywords.indexOf(text) : (answer.amount(name) ?? 0) };
}
