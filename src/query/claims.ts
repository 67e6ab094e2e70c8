import type { Formula } from '../patterns/formula';
import { isShippedName } from '../system/shipped';
import type { PolicyInfo } from './header';

interface RuleInfo {
  readonly id: number;
  /** Relative to the workspace, or `umwelt:NAME` for a shipped file. */
  readonly file: string;
  /** Of the rule's start. */
  readonly line: number;
  readonly column: number;
  /** The one selector of the rule's list that this claim comes from, with nesting resolved. */
  readonly selector: string;
  /** That selector without its context. */
  readonly target: string;
  readonly specificity: readonly number[];
  /** What is true of an entity that the target matches, in words. */
  readonly reasons: readonly string[];
  readonly conditions: readonly { readonly compound: number; readonly type: string; readonly text: string }[];
  readonly binding?: string;
}

/** One value that one selector, or the vocabulary, gives one property. */
export interface Claim {
  /** Lower ids take precedence. */
  readonly id: number;
  readonly property: string;
  /** Null for no bound. A set is a JSON array. */
  readonly value: string | null;
  /** Of a quantity: bytes, milliseconds or a count. */
  readonly amount: number | null;
  readonly tier: 'rule' | 'default' | 'limit' | 'initial';
  readonly policy: PolicyInfo;
  /** Absent for an initial value. */
  readonly rule?: RuleInfo;
  /** The rule's own, else its sheet's, else the policy's. */
  readonly justification?: string;
  /** The test of the target. */
  readonly compound: number;
  /** Whether it holds under an entity's other names too. */
  readonly restricts: boolean;
  /** A default that follows from a grant of another property. */
  readonly isImplied: boolean;
}

/** A claim whose target an entity passes, over all the situations of a context. */
export interface Candidate {
  readonly claim: Claim;
  /** It matched another name of the entity, and so acts as a limit. */
  readonly isAliased: boolean;
  /** The situations in which its context holds. */
  readonly appliesIn: readonly number[];
  /** It takes part in the meet: somewhere it applies, and no rule displaces it. */
  readonly stands: boolean;
}

export interface CompoundInfo {
  readonly id: number;
  readonly type: string;
  readonly formula: Formula;
}

/** So wide a row is read as a list, which takes a fraction of the time and memory that an object does. */
export const CLAIM_QUERY = `select claims.policy, property, value, amount, tier, claims.compound, restricts, implied,
    rules.justification, claims.rule_id, file, rules.line, "column", selectors.text, target, specificity, reasons, binding,
    (select json_group_array(json_object('compound', compound, 'type', type, 'text', conditions.text))
      from conditions join compounds on compounds.id = compound where selector = claims.selector)
  from claims left join rules on rules.id = claims.rule_id left join selectors on selectors.id = claims.selector
  where claims.id = ?`;

type RuleColumns = [
  id: number | null,
  file: string,
  line: number,
  column: number,
  selector: string,
  target: string,
  specificity: string,
  reasons: string,
  binding: string | null,
  conditions: string,
];

export type ClaimColumns = [
  policy: number,
  property: string,
  value: string | null,
  amount: number | null,
  tier: Claim['tier'],
  compound: number,
  restricts: number,
  implied: number,
  justification: string | null,
  ...RuleColumns,
];

function ruleOf(columns: RuleColumns): RuleInfo | undefined {
  const [id, file, line, column, selector, target, specificity, reasons, binding, conditions] = columns;
  if (id === null) return undefined;
  return {
    id,
    file,
    line,
    column,
    selector,
    target,
    specificity: specificity.split(',').map(Number),
    reasons: JSON.parse(reasons),
    conditions: JSON.parse(conditions),
    binding: binding ?? undefined,
  };
}

export function claimOf(id: number, columns: ClaimColumns, policies: readonly PolicyInfo[]): Claim {
  const [policyId, property, value, amount, tier, compound, restricts, implied, justification, ...rule] = columns;
  const policy = policies[policyId - 1] as PolicyInfo;
  return {
    id,
    property,
    value,
    amount,
    tier,
    compound,
    policy,
    rule: ruleOf(rule),
    justification: justification ?? policy.justification,
    restricts: restricts === 1,
    isImplied: implied === 1,
  };
}

/** `policy.umw:12`, or what stands in for a rule where there is none. */
export function whereOf({ rule, policy }: Claim): string {
  return rule ? `${rule.file}:${rule.line}` : `no rule in ${policy.file}`;
}

/** Whether umwelt ships the rule: the base defaults, a preset or self-protection. */
export function isShipped({ rule }: Claim): boolean {
  return isShippedName(rule?.file ?? '');
}
