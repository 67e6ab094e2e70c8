import type { Pattern } from '../../patterns/pattern';
import { addTo, groupBy } from '../../system/groups';
import { type Match, matchesIn, type Proposition } from '../logic/propositions';
import { LINK_LOCAL_HOSTS } from '../logic/shapes';
import type { Variable } from '../logic/variable';
import type { Reach } from '../meaning';

const MAX_EXAMPLES = 40;

const namesIn = ({ applies }: Reach, negated: boolean): Match[] =>
  matchesIn(applies, negated).filter(({ variable }) => !variable.shape.isList);
const patternsOf = (matches: readonly Match[]): Pattern[] => matches.flatMap(({ patterns }) => patterns);

/** Two versions of a rule share a pattern, or have none. */
function keysOf(names: readonly Match[]): (Pattern | undefined)[] {
  const patterns = patternsOf(names);
  return patterns.length > 0 ? patterns : [undefined];
}

function outside(matches: readonly Match[], known: { has(pattern: Pattern): boolean }): [Variable, Pattern][] {
  const found: [Variable, Pattern][] = [];
  for (const { variable, patterns } of matches)
    for (const pattern of patterns) if (!known.has(pattern)) found.push([variable, pattern]);
  return found;
}

/** What an edit put into a rule or took out of its exceptions. Each gets an example, so that one cannot hide the next. */
export class Novelties {
  private readonly formerly = new Map<Pattern | undefined, Reach[]>();

  /** `others` are the claims that only the other policy has. */
  constructor(others: readonly Reach[]) {
    for (const other of others) for (const key of keysOf(namesIn(other, false))) addTo(this.formerly, key, other);
  }

  of(claim: Reach): Proposition[] {
    const named = namesIn(claim, false);
    const versions = new Set(keysOf(named).flatMap((key) => this.formerly.get(key) ?? []));
    const excepted = [...versions].flatMap((other) => namesIn(other, true));
    const stillExcepted = excepted.length > 0 ? [...patternsOf(namesIn(claim, true)), ...LINK_LOCAL_HOSTS] : [];
    const novel = [...outside(named, this.formerly), ...outside(excepted, new Set(stillExcepted))];
    // A path id is two patterns, and so is a `**` between folders.
    const groups = groupBy(novel, ([{ fact }, pattern]) => `${fact} ${pattern.replaceAll('/.*', '')}`);
    return [...groups.values()]
      .slice(0, MAX_EXAMPLES)
      .map((group) => group[0][0].matching(group.map(([, pattern]) => pattern)));
  }
}
