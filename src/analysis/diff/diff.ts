import type { Active, Context } from '../../query/entity';
import { all, type Proposition } from '../logic/propositions';
import { type Budget, Universe } from '../logic/universe';
import { type Cascade, Meaning, type Subject } from '../meaning';
import { Translator } from '../translator';
import { compareBans } from './bans';
import type { Change, Difference, Doubt, Verdict } from './change';
import { Comparison } from './comparison';
import { catalogueDoubts, comparableProperties, contextDoubts } from './definitions';
import { compareLinks } from './links';
import { compareQuotas } from './quotas';
import { compareValues } from './values';

export interface DiffOptions {
  /** Look only at contexts in which these are active. */
  readonly context?: Context;
  readonly budget?: Budget;
}

function contextsWith(context: Context, translator: Translator): Proposition {
  return all(
    Object.entries(context).flatMap(([type, active]) => {
      const ids = ([active].flat() as Active[]).map((each) => (typeof each === 'string' ? each : each.id));
      const slot = translator.universe.active(type);
      return [slot.hasId(ids), ...(translator.hasDefault(type) ? [slot.isChosen] : [])];
    }),
  );
}

function verdictOf(changes: readonly Change[], doubts: readonly Doubt[]): Verdict {
  if (changes.some(({ direction }) => direction === 'wider')) return 'wider';
  if (doubts.length > 0) return 'unknown';
  return changes.length > 0 ? 'narrower' : 'same';
}

/** Compares two policies over every possible entity and context. Both must lie within the same other policies. */
export function diffPolicies(before: Subject, after: Subject, { context = {}, budget }: DiffOptions = {}): Difference {
  const translator = new Translator(new Universe([after.policy, before.policy], budget), [before, after]);
  const [old, now] = [new Meaning(before, translator), new Meaning(after, translator)];
  const [properties, incomparable] = comparableProperties(old, now, translator);
  const within = contextsWith(context, translator);
  const comparisons = [
    new Comparison('wider', old, now, translator, within),
    new Comparison('narrower', now, old, translator, within),
  ];
  for (const comparison of comparisons) {
    for (const [index, tight] of comparison.tight.cascades.entries()) {
      const loose = comparison.loose.cascades[index] as Cascade;
      for (const property of properties) {
        for (const type of property.types) compareValues(comparison, tight, loose, type, property);
      }
      compareQuotas(comparison, tight, loose);
      compareBans(comparison, tight, loose);
      compareLinks(comparison, tight, loose);
    }
  }
  const changes = comparisons.flatMap((each) => each.changes);
  // One narrowing settles that there is some; a doubt about a widening always matters to a reviewer.
  const unsettled = comparisons.filter((each) => each.direction === 'wider' || each.changes.length === 0);
  const doubts = [
    ...incomparable,
    ...catalogueDoubts(before, after),
    ...contextDoubts(before, after, changes),
    ...unsettled.flatMap((each) => each.doubts),
  ];
  const distinct = [...new Map(doubts.map((doubt) => [JSON.stringify(doubt), doubt])).values()];
  return { verdict: verdictOf(changes, distinct), changes, doubts: distinct };
}
