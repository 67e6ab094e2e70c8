import type { Property } from '../../language/vocabulary';
import type { Claim } from '../../query/claims';
import { levelsOf } from '../levels';
import { none, type Proposition } from '../logic/propositions';
import type { Cascade, Meaning, Reach } from '../meaning';
import { scopeFor, type Witness } from '../witness';
import type { Comparison } from './comparison';

/** Something that the guard lets pass without a grant, unless a rule or limit speaks against it. */
interface Ungranted {
  readonly type: string;
  readonly remark: string;
  /** Any session rule on the type binds it, whatever its target. */
  readonly isNameless?: boolean;
}

const UNGRANTED: readonly Ungranted[] = [
  { type: 'network', remark: 'for tools that name no host', isNameless: true },
  { type: 'env', remark: 'for a command outside a sandbox' },
  { type: 'exec', remark: 'where it needs no grant, as after `python -m`' },
];

const SCALE = ['false', 'ask', 'true'];
const isOnCall = (conditions: readonly { type: string }[] = []): boolean =>
  conditions.some(({ type }) => type === 'call');

function strictestBan({ subject: { policy } }: Meaning, witness: Witness, { type, isNameless }: Ungranted): number {
  const scope = scopeFor(policy, witness);
  const bans: Claim[] = isNameless
    ? scope.claims(type, 'allow').flatMap(({ claim }) => (isOnCall(claim.rule?.conditions) ? claim : []))
    : scope
        .ask(witness.entity)
        .standing('allow')
        .filter(({ tier }) => tier === 'rule' || tier === 'limit');
  return Math.min(SCALE.length - 1, ...bans.map(({ value }) => SCALE.indexOf(value as string)));
}

/** Dropping a ban on what nothing grants leaves every value as it was, and still lets more calls through. */
export function compareBans(comparison: Comparison, tight: Cascade, loose: Cascade): void {
  const allow = comparison.loose.subject.vocabulary.properties.get('allow') as Property;
  for (const ungranted of UNGRANTED) {
    const { type, remark, isNameless } = ungranted;
    const binding = (claims: readonly Reach[]): Reach[] =>
      claims.filter((claim) => !isNameless || isOnCall(claim.conditions));
    const where = ({ applies, context }: Reach): Proposition => (isNameless ? context : applies);
    for (const claim of binding(comparison.silentLosses(tight, loose, type, allow))) {
      const cause = comparison.cause(claim, 'tight');
      for (const level of levelsOf(allow, []).filter((each) => !each.isReachedBy(claim.value))) {
        const remaining = binding(loose.sides(type, allow, level).barring).map(where);
        const witness = comparison.find(cause, type, comparison.loose.toolIsUsable, none(remaining), where(claim));
        if (!witness) continue;
        const [before, after] = [comparison.tight, comparison.loose].map((each) =>
          strictestBan(each, witness, ungranted),
        ) as [number, number];
        if (before >= after) comparison.doubtWitness(cause, witness);
        else
          comparison.add(
            { property: 'allow', witness, cause, remark },
            SCALE[before] as string,
            SCALE[after] as string,
          );
        break;
      }
    }
  }
}
