import { groupBy } from '../../system/groups';
import { all, any, isTrue, none, type Proposition } from '../logic/propositions';
import { type Cascade, casesOf, type Reach } from '../meaning';
import type { Witness } from '../witness';
import type { Comparison } from './comparison';

const PROPERTY = 'max-calls';

/** One rule's count, which all the calls that it matches share. */
interface Quota {
  readonly claim: Reach;
  readonly limit: number;
  readonly types: readonly string[];
  readonly counts: (type: string) => Proposition;
}

function quotasOf(cascade: Cascade): Quota[] {
  const claims = cascade.claims.filter(({ property }) => property.name === PROPERTY);
  return [...groupBy(claims, ({ statement }) => statement.rule).values()].map((own) => ({
    claim: own[0],
    limit: Math.min(...own.map(({ value }) => value.amount)),
    types: [...new Set(own.map(({ target }) => target.type))],
    counts: (type) => {
      const onType = (among: Reach[], isWanted: (claim: Reach) => boolean): Proposition[] =>
        casesOf(among.filter((claim) => claim.target.type === type && isWanted(claim)));
      const displaced = onType(claims, ({ tier }) => tier === 'rule');
      const defaults = all([any(onType(own, ({ tier }) => tier === 'default')), none(displaced)]);
      return any([...onType(own, ({ tier }) => tier !== 'default'), defaults]);
    },
  }));
}

/** Splitting a rule can raise what a session may do in all, though every call has the same `max-calls` as before. */
export function compareQuotas(comparison: Comparison, tight: Cascade, loose: Cascade): void {
  const others = quotasOf(loose).sort((left, right) => left.limit - right.limit);
  for (const { claim, limit, types, counts } of quotasOf(tight)) {
    const cause = comparison.cause(claim, 'tight');
    const beyond = (covering: readonly Quota[]): Witness | undefined => {
      for (const type of types) {
        const witness = comparison.find(cause, type, none(covering.map((each) => each.counts(type))), counts(type));
        if (witness) return witness;
      }
      return undefined;
    };
    const affordable = others.filter((each) => each.limit <= limit);
    const alike = affordable.filter((each) => each.claim.applies === claim.applies);
    if ([...alike, ...affordable].some((each) => !beyond([each]))) continue;

    const covering: Quota[] = [];
    for (let witness = beyond(covering); witness; witness = beyond(covering)) {
      const { type } = witness.entity;
      const next = affordable.find((each) => isTrue(each.counts(type)));
      // Then this call's own value has risen, which is a change of its own.
      if (!next) break;
      covering.push(next);
      const total = covering.reduce((sum, each) => sum + each.limit, 0);
      if (total <= limit) continue;
      const remark = 'in all, with the calls that share its count in one of the policies';
      comparison.add({ property: PROPERTY, witness, cause, remark }, String(limit), String(total));
      break;
    }
  }
}
