import { PERMISSIONS } from '../../language/properties';
import type { Property } from '../../language/vocabulary';
import type { Claim } from '../../query/claims';
import { type Level, levelsOf } from '../levels';
import { all, FALSE, none, type Proposition } from '../logic/propositions';
import type { Cascade, Meaning, Reach } from '../meaning';
import { scopeFor, type Witness } from '../witness';
import type { Comparison } from './comparison';

/** Something that passes though its value is `false`, unless a rule or limit speaks against it. */
interface Ungranted {
  readonly type: string;
  readonly property: string;
  readonly remark: string;
  /** The cases in which it passes. */
  readonly passes: (comparison: Comparison, property: Property, level: Level) => Proposition;
  /** Any session rule on the type binds it, whatever its target. */
  readonly isNameless?: boolean;
}

const byAnyTool = ({ loose }: Comparison): Proposition => loose.toolIsUsable;
const inTmp = ({ loose, universe }: Comparison): Proposition =>
  all([loose.toolIsUsable, universe.target('outside').isWithin('/tmp')]);
/** A sandbox need not refuse to create a hidden file, and takes `ask` for `false`. */
const whereCreatable = ({ loose }: Comparison, property: Property, level: Level): Proposition =>
  level.name === levelsOf(property, [])[0]?.name ? loose.reachesUncapped('file', property, level) : FALSE;

const UNGRANTED: readonly Ungranted[] = [
  { type: 'network', property: 'allow', passes: byAnyTool, remark: 'for tools that name no host', isNameless: true },
  { type: 'env', property: 'allow', passes: byAnyTool, remark: 'for a command outside a sandbox' },
  { type: 'exec', property: 'allow', passes: byAnyTool, remark: 'where it needs no grant, as after `python -m`' },
  { type: 'file', property: 'editable', passes: whereCreatable, remark: 'as a new hidden file in a sandbox' },
  { type: 'outside', property: 'visible', passes: inTmp, remark: "in a sandbox's own `/tmp`" },
  { type: 'outside', property: 'editable', passes: inTmp, remark: "in a sandbox's own `/tmp`" },
];

const isOnCall = (conditions: readonly { type: string }[] = []): boolean =>
  conditions.some(({ type }) => type === 'call');

function strictestBan({ subject: { policy } }: Meaning, witness: Witness, ungranted: Ungranted): number {
  const { type, property, isNameless } = ungranted;
  const scope = scopeFor(policy, witness);
  const bans: Claim[] = isNameless
    ? scope.claims(type, property).flatMap(({ claim }) => (isOnCall(claim.rule?.conditions) ? claim : []))
    : scope
        .ask(witness.entity)
        .standing(property)
        .filter(({ tier }) => tier === 'rule' || tier === 'limit');
  return Math.min(PERMISSIONS.length - 1, ...bans.map(({ value }) => PERMISSIONS.indexOf(value as string)));
}

/** Dropping a ban on what nothing grants leaves every value as it was, and still lets more calls through. */
export function compareBans(comparison: Comparison, tight: Cascade, loose: Cascade): void {
  for (const ungranted of UNGRANTED) {
    const { type, remark, passes, isNameless } = ungranted;
    const property = comparison.loose.subject.vocabulary.properties.get(ungranted.property) as Property;
    const binding = (claims: readonly Reach[]): Reach[] =>
      claims.filter((claim) => !isNameless || isOnCall(claim.conditions));
    const where = ({ applies, context }: Reach): Proposition => (isNameless ? context : applies);
    for (const claim of binding(comparison.silentLosses(tight, loose, type, property))) {
      const cause = comparison.cause(claim, 'tight');
      for (const level of levelsOf(property, []).filter((each) => !each.isReachedBy(claim.value))) {
        const remaining = binding(loose.sides(type, property, level).barring).map(where);
        const witness = comparison.find(
          cause,
          type,
          passes(comparison, property, level),
          none(remaining),
          where(claim),
        );
        if (!witness) continue;
        const [before, after] = [comparison.tight, comparison.loose].map((each) =>
          strictestBan(each, witness, ungranted),
        ) as [number, number];
        if (before >= after) comparison.doubtWitness(cause, witness);
        else
          comparison.add(
            { property: property.name, witness, cause, remark },
            PERMISSIONS[before] as string,
            PERMISSIONS[after] as string,
          );
        break;
      }
    }
  }
}
