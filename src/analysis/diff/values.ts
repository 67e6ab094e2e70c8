import type { Property } from '../../language/vocabulary';
import { type Level, levelsOf } from '../levels';
import { isTrue, not, TRUE } from '../logic/propositions';
import { type Cascade, missingFrom, type Reach } from '../meaning';
import type { Comparison } from './comparison';
import { Novelties } from './novelties';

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

  const affectedHere = affectedBy(property, comparison, type);

  const searchFrom = (claims: readonly Reach[], others: readonly Reach[], side: 'tight' | 'loose'): void => {
    const novelties = new Novelties(others);
    for (const claim of claims) {
      const isRelevant = (level: Level): boolean => level.isReachedBy(claim.value) === (side === 'loose');
      const isLimit = claim.tier === 'limit' || property.direction === 'union';
      if (side === 'loose' && isLimit) continue;
      const isBar = side === 'tight' && (isLimit || claim.tier === 'rule');
      const cause = comparison.cause(claim, side);
      const kinds = novelties.of(claim);
      for (const affected of claim.isImplied ? [property] : affectedHere) {
        const unshown = new Set([TRUE, ...kinds]);
        for (const level of levels.filter(isRelevant)) {
          const lacking = isBar ? [] : [not(tight.sides(type, property, level).isOffered)];
          for (const kind of unshown) {
            const witness = comparison.find(
              cause,
              type,
              comparison.granted(type, affected, level),
              ...lacking,
              claim.applies,
              kind,
            );
            if (!witness && kind === TRUE) break;
            if (!witness || !comparison.confirm(cause, witness, affected, level)) continue;
            for (const each of unshown) if (isTrue(each)) unshown.delete(each);
          }
        }
      }
    }
  };
  searchFrom(lost, gained, 'tight');
  searchFrom(gained, lost, 'loose');
}
