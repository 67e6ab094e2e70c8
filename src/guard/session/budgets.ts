// `max-calls`. Checking and spending happen within one write to the journal, so parallel calls cannot overdraw.
import type { Journal } from '../../journal/journal';
import { budgetUsed, spendBudget } from '../../journal/sessions';
import type { Claim } from '../../query/claims';
import type { Policy } from '../../query/policy';
import { counted } from '../../system/text';
import type { Judgement } from '../decision';

/** A claim on one program of a call, or on its tool. */
export interface Bound {
  readonly claim: Claim;
  readonly judgement: Judgement;
}

/** What one call would take from one rule's budget. */
interface Charge extends Bound {
  /** Names the rule in a way that edits elsewhere in the policy do not change. */
  readonly rule: string;
  readonly calls: number;
}

/** The approved and the edited policy may both hold a rule. Each use still counts once, against the lower limit. */
export function chargesOf(policy: Policy, bounds: readonly Bound[]): Charge[] {
  const selectors = policy.statement<{ selector: string }>('select selector from rules where id = ?');
  const byRule = new Map<string, { tightest: Bound; uses: Set<Judgement> }>();
  for (const bound of bounds) {
    const { rule, amount } = bound.claim;
    if (!rule || amount === null) continue;
    const name = `${rule.file} ${selectors.get(rule.id)?.selector.replace(/\s+/g, ' ')}`;
    const { tightest, uses } = byRule.get(name) ?? { tightest: bound, uses: new Set() };
    const isTighter = amount <= (tightest.claim.amount as number);
    byRule.set(name, { tightest: isTighter ? bound : tightest, uses: uses.add(bound.judgement) });
  }
  return Array.from(byRule, ([rule, { tightest, uses }]) => ({ ...tightest, rule, calls: uses.size }));
}

/** A denial for each budget that the charges would overdraw. */
export function judgeBudgets(journal: Journal, session: number, charges: readonly Charge[]): Judgement[] {
  return charges.flatMap(({ claim, judgement, rule, calls }): Judgement[] => {
    const [limit, used] = [claim.amount as number, budgetUsed(journal, session, rule)];
    if (used + calls <= limit) return [];
    const wanted = used < limit ? `, and this one needs ${calls}` : '';
    const reason = `this session has used ${used} of its ${counted(limit, 'call')}${wanted}`;
    const help = 'work with what you have, or tell a person that you need more';
    return [{ ...judgement, verdict: 'deny', property: 'max-calls', rule: claim, reason, help }];
  });
}

export function spend(journal: Journal, session: number, charges: readonly Charge[]): void {
  for (const { rule, calls } of charges) spendBudget(journal, session, rule, calls);
}
