import { type Formula, holds } from '../patterns/formula';
import { literalPrefix, matches } from '../patterns/pattern';

const MAX_CASES = 4096;

/**
 * The sets of conditions that could hold together for an entity about which nothing is known.
 * Some sets may be impossible, which only makes their meet stricter.
 */
export function possibilities(conditions: ReadonlyMap<number, Formula>): number[][] {
  const ids = new Set<string>();
  const open = new Set<string>();
  for (const { fact, patterns } of [...conditions.values()].flat(2)) {
    for (const pattern of patterns) {
      const { text, isWhole } = literalPrefix(pattern);
      if (fact === 'id' && isWhole) ids.add(text);
      else open.add(`${fact} ${pattern}`);
    }
  }
  // A rule names one condition per type, so each condition alone, and none, already give the strictest result.
  if ((ids.size + 1) * 2 ** open.size > MAX_CASES) return [[], ...[...conditions.keys()].map((id) => [id])];

  const bits = new Map([...open].map((key, index) => [key, 1 << index]));
  const found = new Map<string, number[]>();
  for (const id of [undefined, ...ids]) {
    for (let chosen = 0; chosen < 2 ** open.size; chosen++) {
      const isMatched = (fact: string, pattern: string): boolean =>
        fact === 'id' && id !== undefined
          ? matches(pattern, id)
          : (chosen & (bits.get(`${fact} ${pattern}`) ?? 0)) !== 0;
      const holding = [...conditions].filter(([, formula]) => holds(formula, isMatched)).map(([compound]) => compound);
      found.set(holding.join(), holding);
    }
  }
  return [...found.values()];
}
