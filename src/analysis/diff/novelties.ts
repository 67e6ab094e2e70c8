import type { Pattern } from '../../patterns/pattern';
import { type Match, matchesIn, type Proposition } from '../logic/propositions';
import { LINK_LOCAL_HOSTS } from '../logic/shapes';
import type { Variable } from '../logic/variable';
import type { Reach } from '../meaning';

const MAX_EXAMPLES = 40;

const namesIn = ({ applies }: Reach, negated: boolean): Match[] =>
  matchesIn(applies, negated).filter(({ variable }) => !variable.shape.isList);
const patternsIn = (claim: Reach, negated: boolean): Pattern[] =>
  namesIn(claim, negated).flatMap(({ patterns }) => patterns);

/** What an edit put into a rule or took out of its exceptions. Each gets an example, so that one cannot hide the next. */
export class Novelties {
  private readonly formerly = new Map<Pattern | undefined, Reach[]>();

  /** `others` are the claims that only the other policy has. */
  constructor(others: readonly Reach[]) {
    for (const other of others) {
      for (const pattern of Novelties.keysOf(other))
        if (!this.formerly.get(pattern)?.push(other)) this.formerly.set(pattern, [other]);
    }
  }

  /** Two versions of a rule share a pattern, or have none. */
  private static keysOf(claim: Reach): (Pattern | undefined)[] {
    const patterns = patternsIn(claim, false);
    return patterns.length > 0 ? patterns : [undefined];
  }

  of(claim: Reach): Proposition[] {
    const versions = new Set(Novelties.keysOf(claim).flatMap((pattern) => this.formerly.get(pattern) ?? []));
    const stillExcepted = new Set([...patternsIn(claim, true), ...LINK_LOCAL_HOSTS]);
    const groups = new Map<string, { variable: Variable; patterns: Pattern[] }>();
    const add = ({ variable, patterns }: Match, isOld: (pattern: Pattern) => boolean): void => {
      for (const pattern of patterns.filter((each) => !isOld(each))) {
        // A path id is two patterns, and so is a `**` between folders.
        const key = `${variable.fact} ${pattern.replaceAll('/.*', '')}`;
        if (!groups.get(key)?.patterns.push(pattern)) groups.set(key, { variable, patterns: [pattern] });
      }
    };
    for (const match of namesIn(claim, false)) add(match, (pattern) => this.formerly.has(pattern));
    for (const other of versions)
      for (const match of namesIn(other, true)) add(match, (pattern) => stillExcepted.has(pattern));
    return [...groups.values()].slice(0, MAX_EXAMPLES).map(({ variable, patterns }) => variable.matching(patterns));
  }
}
