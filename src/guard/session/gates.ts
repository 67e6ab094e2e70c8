// `requires`: which commands a call waits for, and which of them it runs.
import { realpathSync } from 'node:fs';
import type { Analysis, Step } from '../../effects/effect';
import { type Session, standingPasses } from '../../journal/sessions';
import type { Claim } from '../../query/claims';
import { entryAt } from '../../system/files';
import { analyseCall } from '../decide';
import type { Judgement } from '../decision';
import type { Bound } from './budgets';
import { mayChange, workspaceChangedSince } from './changes';
import type { Setting } from './setting';
import { programsOf, provedBy } from './steps';

/** A required command, where a call runs it. */
interface Run {
  readonly command: string;
  readonly folder: string;
  readonly steps: readonly number[];
  /** It has succeeded if these steps have. */
  readonly ends: readonly number[];
}

/** What a call means for the gates of its session. */
export interface GatePlan {
  readonly changes: boolean;
  /** It may go on changing files after its result. */
  readonly background: boolean;
  /** The required commands that have passed if it succeeds. */
  readonly passes: readonly Pick<Run, 'command' | 'folder'>[];
}

function signatureOf(step: Step): string {
  return JSON.stringify([programsOf(step).map(({ argv }) => argv), step.altered ? step.data : null]);
}

function realFolderOf({ cwd }: Step): string | undefined {
  return cwd !== undefined && entryAt(cwd) ? realpathSync.native(cwd) : undefined;
}

export class Gates {
  private readonly runs: Run[];
  /** The steps that close gates. A required command does not, or two of them could never both hold. */
  private readonly changing: number[];

  constructor(
    private readonly setting: Setting,
    private readonly analysis: Analysis,
  ) {
    this.runs = (setting.policy.header.stated.requires ?? []).flatMap((command) => this.runsOf(command));
    this.changing = analysis.steps.flatMap((step, index) =>
      !this.isRequired(index) && mayChange(setting, step) ? index : [],
    );
  }

  get plan(): GatePlan {
    const proved = provedBy(this.analysis, this.analysis.proves);
    const passes = this.runs.filter((run) => this.holds(run, proved, this.analysis.steps.length));
    return {
      changes: this.changing.length > 0,
      background: this.changing.some((index) => this.analysis.steps[index]?.background),
      passes: passes.map(({ command, folder }) => ({ command, folder })),
    };
  }

  /** A denial for each rule whose commands have not all passed. A rule on the tool binds each of its steps. */
  judge(bounds: readonly Bound[], session: Session | undefined): Judgement[] {
    return bounds.flatMap(({ claim, judgement }): Judgement[] => {
      const steps = judgement.step === undefined ? [...this.analysis.steps.keys()] : [judgement.step];
      const missing = [...new Set(steps.flatMap((index) => this.missing(index, claim, session)))];
      if (missing.length === 0) return [];
      const commands = missing.map((command) => `\`${command}\``).join(' and ');
      const reason = `${commands} must have succeeded since the last change`;
      const help = `make your changes and commit them, then run exactly ${commands}, with no pipe or fallback, and try again`;
      return [{ ...judgement, verdict: 'deny', property: 'requires', rule: claim, reason, help }];
    });
  }

  private missing(index: number, claim: Claim, session: Session | undefined): string[] {
    if (this.isRequired(index)) return [];
    const step = this.analysis.steps[index] as Step;
    const folders = [this.setting.policy.workspace, realFolderOf(step)];
    const proved = provedBy(this.analysis, step.needs);
    const isUnchanged = !this.changing.some((changing) => changing < index);
    return (JSON.parse(claim.value ?? '[]') as string[]).filter((command) => {
      const here = this.runs.filter((run) => run.command === command && folders.includes(run.folder));
      if (here.some((run) => this.holds(run, proved, index))) return false;
      return !(isUnchanged && session && this.hasPassed(command, folders, session));
    });
  }

  private hasPassed(command: string, folders: readonly (string | undefined)[], session: Session): boolean {
    const passes = standingPasses(this.setting.journal, session.id);
    return passes.some((pass) => {
      if (pass.command !== command || !folders.includes(pass.folder)) return false;
      const isUncertain = session.background === 1 || passes.some(({ at }) => at > pass.at);
      return !(isUncertain && workspaceChangedSince(this.setting, pass.at));
    });
  }

  /** Whether a run has succeeded, with nothing changed between it and a later step. */
  private holds({ steps: [first = 0], ends }: Run, proved: ReadonlySet<number>, until: number): boolean {
    const spoils = (index: number): boolean =>
      index < until && (index > first || !!this.analysis.steps[index]?.background);
    return ends.length > 0 && ends.every((end) => proved.has(end)) && !this.changing.some(spoils);
  }

  private isRequired(index: number): boolean {
    return this.runs.some(({ steps }) => steps.includes(index));
  }

  private runsOf(command: string): Run[] {
    const { steps } = this.analysis;
    return steps.flatMap((step, start): Run[] => {
      const mayMatch = programsOf(step).some(({ name }) => command.split(/[^\w.+-]/).includes(name));
      const folder = mayMatch ? realFolderOf(step) : undefined;
      if (folder === undefined) return [];
      const required = analyseCall(this.setting.policy, { tool: 'Bash', input: { command }, cwd: step.cwd as string });
      const found = steps.slice(start, start + required.steps.length);
      if (found.map(signatureOf).join() !== required.steps.map(signatureOf).join()) return [];
      const ends = [...provedBy(required, required.proves)].map((index) => start + index);
      return [{ command, folder, steps: found.map((_, index) => start + index), ends }];
    });
  }
}
