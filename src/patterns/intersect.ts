import { refuseExpansion } from './limits';
import { ANYTHING, admits, type Pattern, type Step, stepsOf } from './pattern';

/** The characters that both steps admit, as one step; undefined if there are none. */
function common(left: Step, right: Step): Pattern | undefined {
  if (left.negated && right.negated) return `[^${[...new Set([...left.chars, ...right.chars])].join('')}]`;
  const [listed, other] = left.negated ? [right, left] : [left, right];
  const chars = listed.chars.filter((char) => admits(other, char));
  if (chars.length === listed.chars.length) return listed.source;
  return chars.length > 1 ? `[${chars.join('')}]` : chars[0];
}

/** Patterns for exactly the strings that match both. */
export function intersect(first: Pattern, second: Pattern): Pattern[] {
  if (first === ANYTHING || second === ANYTHING) return [first === ANYTHING ? second : first];
  const [lefts, rights] = [stepsOf(first), stepsOf(second)];
  const known = new Map<number, Pattern[]>();

  const tails = (i: number, j: number): Pattern[] => {
    const [left, right] = [lefts[i], rights[j]];
    if (!left && !right) return [''];
    const key = i * (rights.length + 1) + j;
    let found = known.get(key);
    if (found) return found;
    const ended = [...(left?.repeats ? tails(i + 1, j) : []), ...(right?.repeats ? tails(i, j + 1) : [])];
    const shared = left && right && common(left, right);
    if (left?.repeats && right?.repeats) {
      const run = shared === '[^]' ? ANYTHING : `${shared}*`;
      found = ended.map((tail) => (tail.startsWith(run) ? tail : run + tail));
    } else {
      const rest = shared ? tails(left?.repeats ? i : i + 1, right?.repeats ? j : j + 1) : [];
      found = [...ended, ...rest.map((tail) => shared + tail)];
    }
    found = [...new Set(found)];
    refuseExpansion(found.length);
    known.set(key, found);
    return found;
  };
  return tails(0, 0);
}

export function intersectAll(first: readonly Pattern[], second: readonly Pattern[]): Pattern[] {
  const found = new Set<Pattern>();
  for (const left of first) {
    for (const right of second) for (const both of intersect(left, right)) refuseExpansion(found.add(both).size);
  }
  return [...found];
}
