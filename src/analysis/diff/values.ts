import type { Property } from '../../language/vocabulary';
import { type Level, levelsOf } from '../levels';
import { none, not, type Proposition, patternsIn } from '../logic/propositions';
import { LINK_LOCAL_HOSTS } from '../logic/shapes';
import { type Cascade, casesOf, type Reach } from '../meaning';
import type { Comparison } from './comparison';

/** The claims of one policy that the other lacks. */
export function missingFrom(other: readonly Reach[], claims: readonly Reach[]): Reach[] {
  const known = new Map<Proposition, Reach[]>();
  for (const claim of other) if (!known.get(claim.applies)?.push(claim)) known.set(claim.applies, [claim]);
  return claims.filter(
    ({ applies, tier, value }) =>
      !known.get(applies)?.some((each) => each.tier === tier && each.value.text === value.text),
  );
}

/** The property, and those that it caps and that need a grant of their own. The others just follow it. */
function affectedBy(property: Property, { loose }: Comparison, type: string): Property[] {
  const capped = [...loose.subject.vocabulary.properties.values()].filter(
    (each) => each.cappedBy === property.name && each.types.includes(type) && each.grantsDefault === property.name,
  );
  return [property, ...capped];
}

/**
 * A level is gained only where a claim below it was taken away or one that reaches it was put in, so only those claims
 * are searched from. Whatever the two policies share costs nothing.
 */
export function compareValues(
  comparison: Comparison,
  tight: Cascade,
  loose: Cascade,
  type: string,
  property: Property,
): void {
  const [before, after] = [tight.on(type, property), loose.on(type, property)];
  const [lost, gained] = [missingFrom(after, before), missingFrom(before, after)];
  if (lost.length + gained.length === 0) return;
  const levels = levelsOf(
    property,
    [...before, ...after].map(({ value }) => value),
  );
  const patternsOf = (claims: readonly Reach[], negated?: boolean): Set<string> =>
    new Set(claims.flatMap(({ applies }) => patternsIn(applies, negated)));

  // Each policy protects its own files, and that is no change.
  const granted = (affected: Property, level: Level): Proposition[] => [
    comparison.loose.reaches(type, affected, level),
    ...comparison.loose
      .inputsOf(affected)
      .map((input) => none(casesOf(comparison.tight.protection.sides(type, input, level).barring))),
  ];

  const searchFrom = (claims: readonly Reach[], others: readonly Reach[], side: 'tight' | 'loose'): void => {
    const [kept, exceptions, oldExceptions] = [patternsOf(others), patternsOf(others, true), patternsOf(claims, true)];
    for (const claim of claims) {
      const own = patternsOf([claim]);
      const telling = (pattern: string): boolean =>
        !LINK_LOCAL_HOSTS.includes(pattern) &&
        ((own.has(pattern) && !kept.has(pattern)) || (exceptions.has(pattern) && !oldExceptions.has(pattern)));
      const isRelevant = (level: Level): boolean => level.isReachedBy(claim.value) === (side === 'loose');
      const isLimit = claim.tier === 'limit' || property.direction === 'union';
      if (side === 'loose' && isLimit) continue;
      const isBar = side === 'tight' && (isLimit || claim.tier === 'rule');
      const cause = comparison.cause(claim, side);
      for (const affected of claim.isImplied ? [property] : affectedBy(property, comparison, type)) {
        const shown: Proposition[] = [];
        for (const level of levels.filter(isRelevant)) {
          const lacking = isBar ? [] : [not(tight.sides(type, property, level).isOffered)];
          const goal = [...granted(affected, level), ...lacking, claim.applies];
          comparison.examples({ cause, type, property: affected, level }, goal, telling, shown);
        }
      }
    }
  };
  searchFrom(lost, gained, 'tight');
  searchFrom(gained, lost, 'loose');
}
