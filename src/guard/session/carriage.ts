// `:carries` and `:after` for one pending call: the facts that go into its decision, and the proofs that come out.
import type { Analysis, Step } from '../../effects/effect';
import { type Labelled, stillLabelled } from '../../journal/graph';
import { marksBelow, reveal, revealedIn } from '../../journal/labels';
import { entryAt } from '../../system/files';
import { type DecideOptions, judge } from '../decide';
import { type Decision, isStricter, type Judgement, withJudgements } from '../decision';
import type { Containment } from '../events';
import type { Account } from './account';
import { titleOf } from './entry';
import { type Flow, type StepFlow, traceFlow } from './flow';
import { Proofs, withGrounds } from './grounds';
import { type MarkPlan, planMarks } from './marks';
import { addSteps, show } from './nodes';
import type { Moment, Setting } from './setting';
import { prepareSession } from './sources';
import { fileWrites } from './steps';

type CallFacts = { readonly carries: readonly string[]; readonly after: readonly string[] };

/** What a call's result will do to the graph. */
export interface LabelPlan {
  readonly marks: MarkPlan;
  /** The labelled data that its output may hold. */
  readonly data: readonly Labelled[];
  /** What is shown once a person has let it run. */
  readonly printed: readonly Labelled[];
  /** What counts as shown only if there is output. */
  readonly mayPrint: readonly Labelled[];
  /** Sources to fingerprint from its output. */
  readonly unlearned: readonly number[];
}

interface Course {
  readonly runs: boolean;
  /** It runs only if a person agrees. */
  readonly isAsked: boolean;
  /** No result will be reported. */
  readonly isLast: boolean;
}

function union(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}

/** The labels that the context itself gives the call, as `--context 'call:after(secret)'` does. */
function supposed({ context }: Setting, pseudoClass: keyof CallFacts): string[] {
  const calls = [context.call ?? []].flat();
  return calls.flatMap((call) => (typeof call === 'object' && 'id' in call ? (call.facts?.[pseudoClass] ?? []) : []));
}

/** The labelled data of the steps that print it: nothing takes their output, and they write no file. */
function printedBy({ steps }: Analysis, data: readonly Labelled[][]): Labelled[] {
  const consumed = new Set(steps.flatMap(({ inputs }) => inputs));
  return steps.flatMap((step, index) =>
    !consumed.has(index) && fileWrites(step).length === 0 ? (data[index] ?? []) : [],
  );
}

export class Carriage {
  readonly flow: Flow;
  /** The labels that have reached the model. Text that it quotes is proof of that too. */
  readonly after: readonly string[];
  private readonly revealed: readonly Labelled[];
  private readonly carries: readonly string[];

  constructor(
    private readonly setting: Setting,
    private readonly analysis: Analysis,
    private readonly contained: boolean,
  ) {
    this.revealed = revealedIn(setting.journal, prepareSession(setting), setting.watched('after'));
    this.flow = traceFlow(setting, analysis, contained);
    const seen = [...this.revealed, ...this.flow.steps.flatMap(({ quoted }) => quoted)];
    this.after = union([seen.map(({ label }) => label), supposed(setting, 'after')]);
    this.carries = union(this.flow.steps.map(({ carries }) => carries));
  }

  /** The steps of a contained line share one sandbox, and so all that any of them carries. */
  factsOf(step: number | undefined): CallFacts {
    const own = step === undefined || this.contained ? undefined : this.flow.steps[step];
    return { carries: union([own?.carries ?? this.carries, supposed(this.setting, 'carries')]), after: this.after };
  }

  judge(): Decision {
    const { policy, context } = this.setting;
    const steps = this.analysis.steps.map((step, index) => this.withScript(step, this.flow.steps[index] as StepFlow));
    const analysis = { ...this.analysis, steps };
    const options: DecideOptions = { context, contained: this.contained, disk: this.setting.diskIfOpen };
    const decision = judge(policy, analysis, { ...options, callFacts: (step) => this.factsOf(step) });
    const downloads = this.flow.steps.some(({ fetched }) =>
      fetched.some(({ label }) => this.setting.watched('carries').includes(label)),
    );
    if (!downloads) return decision;
    // What a host answers is in the files that the step writes, though not in its request.
    const callFacts = (step: number): CallFacts => ({ carries: this.flow.steps[step]?.gives ?? [], after: this.after });
    const isWrite = ({ effect, verdict }: Judgement): boolean =>
      effect?.kind === 'write' && isStricter(verdict, decision.verdict);
    return withJudgements(decision, judge(policy, analysis, { ...options, callFacts }).judgements.filter(isWrite));
  }

  /** Adds the call to the graph. Its decision comes back with the chain behind each `call` rule. */
  record(
    moment: Moment,
    decision: Decision,
    account: Account,
    course: Course,
  ): { decision: Decision; proofs: string[]; plan?: LabelPlan } {
    const { setting, flow } = this;
    const data = addSteps(
      setting,
      moment,
      flow,
      account.analysis.steps.map(({ text }) => titleOf(this.analysis.tool.name, text)),
      course.runs,
    );
    const proofs = new Proofs(setting.journal, moment, data, this.revealed);
    const judgements = decision.judgements.map((judgement) => withGrounds(judgement, proofs, flow));
    if (proofs.told.length === 0) for (const label of this.carries) proofs.tell('carries', label);
    const quoted = flow.steps.flatMap((step, index) =>
      (data[index] ?? []).filter(({ label }) => step.quoted.some((each) => each.label === label)),
    );
    reveal(setting.journal, moment.session, quoted);
    const plan = course.runs ? this.plan(moment, data, account, course) : undefined;
    return { decision: { ...decision, judgements }, proofs: proofs.told, plan };
  }

  /** What the call's sandbox must know. A source that the call names on purpose is not withheld from it. */
  containment(): Pick<Containment, 'marked'> & { readonly facts: CallFacts } {
    const { journal } = this.setting;
    const carries = union(this.flow.steps.map(({ gives }) => gives));
    const watched = [...this.setting.watched('carries'), ...this.setting.watched('after')];
    const marks = marksBelow(journal, '/').filter(
      ({ path, label }) => watched.includes(label) && !this.carries.includes(label) && entryAt(path),
    );
    const marked = stillLabelled(journal, marks).map(({ path, label }) => ({ path, label }));
    return { facts: { carries, after: union([this.after, this.carries]) }, marked };
  }

  private plan(
    moment: Moment,
    data: readonly Labelled[][],
    account: Account,
    { isAsked, isLast }: Course,
  ): LabelPlan | undefined {
    const { setting, analysis, flow } = this;
    const marks = planMarks(setting, moment, analysis, flow, data);
    const printed = isLast ? data.flat() : printedBy(analysis, data);
    // A sibling call can be judged before this one's result comes, so what is sure to be shown counts from now.
    if (!isAsked) show(setting, moment, titleOf(analysis.tool.name, account.summary), printed);
    const rest = data.flat().filter(({ label }) => !printed.some((each) => each.label === label));
    if (data.flat().length === 0 && marks.clears.length === 0 && marks.deleted.length === 0) return undefined;
    const unlearned = flow.unlearned.map(({ node }) => node);
    return { marks, data: data.flat(), printed: isAsked ? printed : [], mayPrint: rest, unlearned };
  }

  /** A script's hosts are judged only where it holds labelled data. Otherwise it stays allowed by its name. */
  private withScript(step: Step, { script, carries }: StepFlow): Step {
    if (!script) return step;
    const { connects, opaque, outlet } = script;
    if (carries.some((label) => this.setting.watched('carries').includes(label))) {
      return { ...step, opaque, outlet: step.outlet || outlet, effects: [...step.effects, ...connects] };
    }
    return { ...step, opaque, outlet: step.outlet || outlet || connects.length > 0 };
  }
}
