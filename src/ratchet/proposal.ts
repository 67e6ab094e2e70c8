import type { Difference } from '../analysis/diff/change';
import { diffPolicies } from '../analysis/diff/diff';
import { Inquiry } from '../analysis/inquiry';
import { rewritten } from '../analysis/rewrite';
import { isStricter } from '../guard/decision';
import { InvalidPolicy, locate, type Source } from '../language/diagnostic';
import { selectorText } from '../language/syntax';
import type { Compiled } from '../load/compile';
import type { Plan } from '../load/load';
import { compileEdited } from '../load/versions';
import { Disk } from '../survey/disk';
import { isShippedName } from '../system/shipped';
import { counted } from '../system/text';
import { Assessor } from './assessor';
import { exampleCalls, type PastCall } from './history';
import { limitingSteps } from './limits';
import { narrowingSteps } from './narrowing';
import type { Step } from './step';
import { replay, Usage } from './usage';
import { type Widening, wideningsOf } from './widenings';

export const MIN_CALLS = 30;

/** The policy with some steps applied, once that has been verified. */
interface Tightened {
  readonly text: string;
  readonly compiled: Compiled;
  readonly difference: Difference;
}

interface RuleCount {
  readonly file: string;
  readonly line: number;
  readonly selector: string;
  readonly calls: number;
}

/** A tighter policy for a history of calls. */
export class Proposal {
  readonly steps: readonly Step[] = [];
  /** With all the steps; undefined if there are none. */
  readonly result: Tightened | undefined;
  readonly widenings: readonly Widening[];
  readonly notes: string[] = [];
  /** The one file that a proposal changes. */
  readonly source: Source;
  readonly calls: number;
  readonly sessions: number;
  private readonly usage: Usage;

  constructor(
    private readonly plan: Plan,
    readonly present: Compiled,
    history: readonly PastCall[],
    minCalls = MIN_CALLS,
  ) {
    const inquiry = new Inquiry(present);
    this.source = inquiry.root.source;
    const evidence = history.filter(({ isBlocked }) => !isBlocked);
    this.calls = evidence.length;
    this.sessions = new Set(evidence.map(({ session }) => session)).size;
    this.usage = new Usage(present.policy, [...history, ...exampleCalls(present)]);
    this.widenings = wideningsOf(this.usage.replayed, present.policy.header);
    if (this.calls < minCalls) {
      this.notes.push(`too little evidence: ${counted(this.calls, 'call')}, and a proposal needs ${minCalls}`);
      return;
    }
    const assessor = new Assessor(inquiry, this.usage, minCalls);
    const planned = [...narrowingSteps(assessor), ...limitingSteps(assessor)];
    this.notes.push(...assessor.notes);
    [this.steps, this.result] = this.soundPart([], planned, undefined);
  }

  /** The mode in which most calls were made. */
  get usualMode(): string | undefined {
    const calls = new Map<string | undefined, number>();
    for (const { call, count } of this.usage.replayed) {
      const mode = typeof call.context.mode === 'string' ? call.context.mode : undefined;
      calls.set(mode, (calls.get(mode) ?? 0) + count);
    }
    return [...calls].sort(([, left], [, right]) => right - left)[0]?.[0];
  }

  /** For each rule of the user's own files, how many calls it took part in. */
  get counts(): RuleCount[] {
    return this.present.own.sheets
      .filter(({ source }) => !isShippedName(source.name))
      .flatMap(({ rules }) => rules)
      .map(({ span, selectors }) => {
        const { file, line } = locate(span);
        return {
          file,
          line,
          selector: selectors.map(selectorText).join(', '),
          calls: this.usage.counts.get(`${file}:${line}`) ?? 0,
        };
      });
  }

  /** Applies steps, proves the result no wider and replays the history under it. Gives the reason if any of that fails. */
  apply(steps: readonly Step[]): Tightened | string {
    const { path, text: original } = this.source;
    const edited = rewritten(steps.flatMap(({ revision }) => revision ?? [])).get(path) ?? original;
    const appended = steps.flatMap(({ appendix }) => appendix ?? []);
    const ending = ['', '// What the imports grant, and the agent has not needed so far, asks first.', ...appended, ''];
    const newLine = original.includes('\r\n') ? '\r\n' : '\n';
    const text = appended.length > 0 ? edited.trimEnd() + newLine + ending.join(newLine) : edited;
    let compiled: Compiled;
    try {
      compiled = compileEdited(this.plan, new Map([[path, text]]));
    } catch (error) {
      if (!(error instanceof InvalidPolicy)) throw error;
      return `the policy would not load (${error.message})`;
    }
    const difference = diffPolicies(this.present, compiled);
    if (difference.verdict !== 'narrower' && difference.verdict !== 'same') return 'it could not be proved no wider';
    const disk = Disk.open(compiled.policy);
    const lost = this.usage.replayed.find(({ call, decision }) =>
      isStricter(replay(disk, call).verdict, decision.verdict),
    );
    return lost ? `it would stop \`${lost.call.summary}\`` : { text, compiled, difference };
  }

  /** Adds as many of the candidates as pass, halving them to find any that does not. */
  private soundPart(
    accepted: readonly Step[],
    candidates: readonly Step[],
    result: Tightened | undefined,
  ): [readonly Step[], Tightened | undefined] {
    const [first, second] = candidates;
    if (!first) return [accepted, result];
    const together = [...accepted, ...candidates];
    const outcome = this.apply(together);
    if (typeof outcome !== 'string') return [together, outcome];
    if (!second) {
      this.notes.push(`\`${first.before}\` stays: ${outcome}`);
      return [accepted, result];
    }
    const half = candidates.length >> 1;
    const [earlier, soFar] = this.soundPart(accepted, candidates.slice(0, half), result);
    return this.soundPart(earlier, candidates.slice(half), soFar);
  }
}
