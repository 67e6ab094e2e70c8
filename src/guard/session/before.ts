// Decides a pending call in the light of its session, and records it.
import type { Analysis, ToolCall } from '../../effects/effect';
import { addCall, nextCallId } from '../../journal/calls';
import { enterSession, findSession, noteChange, type Session } from '../../journal/sessions';
import { analyseCall, forbiddenPrograms, judge } from '../decide';
import { type Decision, type Judgement, withJudgements } from '../decision';
import { Account } from './account';
import { type Bound, chargesOf, judgeBudgets, spend } from './budgets';
import { Carriage, type LabelPlan } from './carriage';
import { changedPaths, isGitData } from './changes';
import type { Detail } from './entry';
import { type GatePlan, Gates } from './gates';
import type { Setting } from './setting';
import { writesUnseen } from './steps';

interface Pending {
  readonly call: ToolCall;
  /** What its result will be known by. Absent if none will be reported. */
  readonly key?: string;
  readonly contained: boolean;
  readonly canAsk: boolean;
  /** Only self-protection is enforced. */
  readonly observe: boolean;
  /** It is too late to enforce anything. */
  readonly hasRun?: boolean;
}

/** What is left to do when a call's result comes. */
export interface Plan {
  /** `epoch` is the session's count of changes once the call had begun. */
  readonly gates?: GatePlan & { readonly epoch: number };
  readonly labels?: LabelPlan;
  /** Whether it changes a file that after-change commands should see. */
  readonly changes?: 'surely' | 'perhaps';
}

export interface Ruling {
  readonly decision: Decision;
  /** The decision is recorded, and not enforced. */
  readonly isObserved: boolean;
  readonly carriage?: Carriage;
}

/** Every rule that sets a property for the call's tool or one of its programs. */
function boundsOn({ policy, context, judgements }: Decision, property: string, carriage?: Carriage): Bound[] {
  return judgements.flatMap((judgement) => {
    const { subject, step } = judgement;
    if (subject?.type !== 'exec' && subject?.type !== 'tool') return [];
    const call = carriage && { id: '', facts: carriage.factsOf(step) };
    const claims = policy.ask(subject, { ...context, call }).standing(property);
    return claims.filter(({ rule }) => rule).map((claim) => ({ claim, judgement }));
  });
}

function changesOf(setting: Setting, { steps }: Analysis): Plan['changes'] {
  if (!setting.uses('run')) return undefined;
  if (steps.some((step) => changedPaths(setting, step).some((path) => !isGitData(path)))) return 'surely';
  return steps.some((step) => writesUnseen(step) || changedPaths(setting, step).length > 0) ? 'perhaps' : undefined;
}

function withNobodyToAsk(decision: Decision): Decision {
  const help = 'nobody can be asked here, so a person must run it or change the policy';
  const refused = (judgement: Judgement): Judgement =>
    judgement.verdict === 'ask' ? { ...judgement, verdict: 'deny', help } : judgement;
  return { ...decision, verdict: 'deny', judgements: decision.judgements.map(refused) };
}

/** Closes the gates as the call begins. A call that waits for a person does so only when its result comes. */
function beginGates({ journal }: Setting, session: Session, plan: GatePlan, isAsked: boolean): Plan['gates'] {
  const closes = plan.changes && !isAsked;
  if (closes) noteChange(journal, session.id, plan.background);
  return plan.changes || plan.passes.length > 0 ? { ...plan, epoch: session.changes + Number(closes) } : undefined;
}

/** All of the decision but budgets. It may take a while, so the journal is not locked meanwhile. */
function judgeInSession(
  setting: Setting,
  analysis: Analysis,
  contained: boolean,
): { judged: Decision; carriage?: Carriage; gates?: Gates } {
  const { policy, journal, agent, session, context } = setting;
  const carriage = setting.uses('label') ? new Carriage(setting, analysis, contained) : undefined;
  const judged = carriage?.judge() ?? judge(policy, analysis, { context, contained });
  if (!setting.uses('requires')) return { judged, carriage };
  const gates = new Gates(setting, analysis);
  const closed = gates.judge(boundsOn(judged, 'requires', carriage), findSession(journal, agent, session));
  return { judged: withJudgements(judged, closed), carriage, gates };
}

export function ruleOn(setting: Setting, { call, key, contained, canAsk, observe, hasRun }: Pending): Ruling {
  const { policy, journal, agent, session: name, context } = setting;
  const isEnforced = !observe && !hasRun;
  const analysis = analyseCall(policy, call, isEnforced ? forbiddenPrograms(policy, call.tool, context) : undefined);
  const { judged, carriage, gates } = judgeInSession(setting, analysis, contained);
  const charges = setting.uses('max-calls') ? chargesOf(policy, boundsOn(judged, 'max-calls', carriage)) : [];
  const account = new Account(setting, call, analysis, carriage?.flow);
  const changes = changesOf(setting, analysis);

  return journal.write(() => {
    const session = enterSession(journal, agent, name, 1);
    let decision = withJudgements(judged, judgeBudgets(journal, session.id, charges));
    const isObserved = hasRun ?? (observe && !decision.judgements.some((judgement) => judgement.protected));
    if (decision.verdict === 'ask' && !canAsk && !isObserved) decision = withNobodyToAsk(decision);
    const verdict = isObserved ? 'allow' : decision.verdict;
    const runs = verdict !== 'deny';
    if (runs) spend(journal, session.id, charges);
    // With no result to come, all that a result would settle must count from now.
    const isAsked = verdict === 'ask' && key !== undefined;
    const moment = carriage && { session: session.id, step: session.steps, call: nextCallId(journal) };
    const told = moment && carriage.record(moment, decision, account, { runs, isAsked, isLast: key === undefined });
    const plan: Plan = {
      gates: runs && gates ? beginGates(setting, session, gates.plan, isAsked) : undefined,
      labels: told?.plan,
      changes,
    };
    const detail: Detail = {
      analysis: account.analysis,
      context: { ...policy.chosen, ...context },
      contained,
      after: carriage?.after.length ? carriage.after : undefined,
      judgements: account.judgements(decision),
      proofs: told?.proofs.length ? told.proofs : undefined,
      partial: account.isPartial || undefined,
    };
    addCall(journal, {
      session: session.id,
      step: session.steps,
      at: Date.now(),
      tool: analysis.tool.name,
      summary: account.summary,
      verdict: decision.verdict,
      observed: isObserved,
      outcome: runs ? 'unknown' : 'blocked',
      ...(runs && key !== undefined && { key, plan }),
      detail,
    });
    return { decision: told?.decision ?? decision, isObserved, carriage };
  });
}
