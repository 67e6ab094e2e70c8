import type { Analysis, Effect } from '../effects/effect';
import type { Answer } from '../query/answer';
import type { Claim } from '../query/claims';
import type { Context, Entity } from '../query/entity';
import type { Policy } from '../query/policy';

export type Verdict = 'allow' | 'ask' | 'deny';

/** What the policy says about one effect, or about the tool. */
export interface Judgement {
  readonly verdict: Verdict;
  /** Absent for the tool. */
  readonly step?: number;
  readonly effect?: Effect;
  /** What the policy was asked, if it was. For a tree, the entry that decided. */
  readonly subject?: Entity;
  readonly property?: string;
  /** The real path of the subject. */
  readonly path?: string;
  readonly rule?: Claim;
  /** In one lower-case line, what is at stake where the effect alone does not say. */
  readonly reason?: string;
  readonly help?: string;
  readonly notes?: readonly string[];
  /** It is refused to protect umwelt itself. */
  readonly protected?: boolean;
}

/** What a person's approval of the call would grant: a real path with all below it, or a host. */
export type Approval =
  | { readonly kind: 'read' | 'write' | 'delete'; readonly path: string }
  | { readonly kind: 'connect'; readonly host: string; readonly port?: number };

export interface Decision {
  /** The most restrictive of the judgements'. */
  readonly verdict: Verdict;
  readonly judgements: readonly Judgement[];
  readonly analysis: Analysis;
  readonly asks: readonly Approval[];
  readonly policy: Policy;
  /** What was active, the tool and programs included, but without the facts of `call`. */
  readonly context: Context;
}

const ORDER: readonly Verdict[] = ['deny', 'ask', 'allow'];

export function isStricter(one: Verdict, other: Verdict): boolean {
  return ORDER.indexOf(one) < ORDER.indexOf(other);
}

/** Whether a rule stands against it, rather than the lack of a grant. */
export function isForbidden({ verdict, rule }: Judgement): boolean {
  return verdict !== 'allow' && (rule?.tier === 'rule' || rule?.tier === 'limit');
}

export function verdictOf(value: string | null): Verdict {
  if (value === 'true') return 'allow';
  return value === 'ask' ? 'ask' : 'deny';
}

export function strictest<Item extends { readonly verdict: Verdict }>(first: Item, others: Iterable<Item>): Item {
  let found = first;
  for (const item of others) {
    if (isStricter(item.verdict, found.verdict)) found = item;
    if (found.verdict === 'deny') break;
  }
  return found;
}

/** Of the claims that refuse alike, one that no edit of the policy would lift. */
function outerLimit(answer: Answer, property: string): Claim | undefined {
  const cap = answer.policy.header.properties[property]?.cappedBy;
  const claims = [property, ...(cap ? [cap] : [])].flatMap((each) => answer.standing(each));
  const limits = claims.filter(({ tier, value }) => tier === 'limit' && value === answer.value(property));
  return (
    limits.find(({ policy }) => policy.role === 'protection') ?? limits.find(({ policy }) => policy.role === 'machine')
  );
}

export function judgementOf(subject: Entity, answer: Answer, property: string): Judgement {
  const verdict = verdictOf(answer.value(property));
  const winner = (verdict === 'allow' ? undefined : outerLimit(answer, property)) ?? answer.winner(property);
  // All is deletable that is editable, so that grant gets the credit.
  const rule = property === 'deletable' && !winner.rule ? answer.winner('editable') : winner;
  const isProtected = verdict === 'deny' && rule.policy.role === 'protection' && rule.tier === 'limit';
  return { verdict, subject, property, rule, ...(isProtected && { protected: true }) };
}

/** The decision with more judgements, such as those of session rules. */
export function withJudgements(decision: Decision, more: readonly Judgement[]): Decision {
  const { verdict } = strictest<{ verdict: Verdict }>(decision, more);
  return { ...decision, verdict, judgements: [...decision.judgements, ...more] };
}
