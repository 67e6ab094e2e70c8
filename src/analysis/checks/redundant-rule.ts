import type { Statement } from '../../cascade/statements';
import { type Inquiry, isGrant, isShipped } from '../inquiry';
import { isTrue, none } from '../logic/propositions';
import { casesOf, type Reach } from '../meaning';
import { about, type Finding, placeOf, settingOf } from './finding';

/** The claims that do all that this one does, wherever both apply. */
function substitutesFor(claim: Reach, inquiry: Inquiry, gone: ReadonlySet<Statement>): Reach[] {
  const { target, property, value, tier } = claim;
  const unreached = inquiry.levels(target.type, property).filter((level) => !level.isReachedBy(value));
  const doesAsMuch = isGrant(claim)
    ? (other: Reach): boolean => other.value.text === value.text
    : // A restriction that repeats a preset's may be meant to outlast it.
      (other: Reach): boolean =>
        !isShipped(other.statement) && !unreached.some((level) => level.isReachedBy(other.value));
  // Other policies may import the same file, without what this one adds.
  const { sheet } = claim.statement;
  const isRoot = sheet === inquiry.root;
  return inquiry.meaning.own
    .on(target.type, property)
    .filter(
      (other) =>
        (other.tier === tier || (tier === 'limit' && other.tier === 'rule')) &&
        other.statement !== claim.statement &&
        !other.isImplied &&
        (isRoot || other.statement.sheet === sheet) &&
        !gone.has(other.statement) &&
        doesAsMuch(other),
    );
}

/**
 * A restriction counts as redundant only where others restrict as much, never because nothing grants what it forbids.
 * `gone` holds the statements already reported, so that two rules never excuse each other.
 */
export function redundantRule(
  claims: readonly [Reach, ...Reach[]],
  inquiry: Inquiry,
  gone: ReadonlySet<Statement>,
): Finding | undefined {
  const [main] = claims;
  const { statement, property } = main;
  if (property.direction === 'none' || property.name === 'max-calls') return undefined;
  // Its reason is what a denial shows.
  if (!isGrant(main) && statement.rule.justification !== undefined) return undefined;
  const isCovered = (claim: Reach): boolean =>
    inquiry.isImpossible(claim, none(casesOf(substitutesFor(claim, inquiry, gone))));
  if (!claims.every(isCovered) || !inquiry.example(main, main.applies)) return undefined;
  const other = substitutesFor(main, inquiry, gone).find(({ applies }) => isTrue(applies)) as Reach;
  const message = `${settingOf(statement)} adds nothing here: other rules do as much, such as the one at ${placeOf(other.statement)}`;
  return about(statement, 'redundant-rule', message, 'remove it, or run `umwelt check --fix`');
}
