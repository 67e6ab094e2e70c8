// What the journal keeps of a decision, and how to read it back.
import { basename, dirname, join } from 'node:path';
import type { Analysis, Effect, Step } from '../../effects/effect';
import { type CallFilter, type CallRow, listCalls } from '../../journal/calls';
import { consultJournal } from '../../journal/journal';
import { MASK, redactCommand, redactWord } from '../../journal/redact';
import { looksGenerated } from '../../journal/values';
import { formatAddress } from '../../patterns/hosts';
import type { Claim } from '../../query/claims';
import { type Context, entityName } from '../../query/entity';
import { entryAt } from '../../system/files';
import type { Decision, Judgement, Verdict } from '../decision';
import type { Flow } from './flow';
import type { Setting } from './setting';
import { programsOf } from './steps';

export const MAX_EFFECTS = 500;
const MAX_SUMMARY = 300;

/** A step without its data. Its `text` is a summary. */
export interface StoredStep extends Step {
  readonly carries?: readonly string[];
}

export interface StoredRule extends Pick<Claim, 'property' | 'value' | 'tier' | 'justification'> {
  readonly file: string;
  readonly line: number;
  readonly selector: string;
}

export interface StoredJudgement {
  readonly verdict: Verdict;
  readonly step?: number;
  /** Its index among the step's effects. */
  readonly effect?: number;
  readonly entity?: string;
  readonly property?: string;
  /** Absent where no rule matched. */
  readonly rule?: StoredRule;
  readonly reason?: string;
}

export interface Detail {
  /** What `judge` needs to decide the call again. */
  readonly analysis: Omit<Analysis, 'steps'> & { readonly steps: readonly StoredStep[] };
  readonly context: Context;
  readonly contained: boolean;
  /** The labels that had reached the model. */
  readonly after?: readonly string[];
  readonly judgements: readonly StoredJudgement[];
  /** The chain behind each label, in words. */
  readonly proofs?: readonly string[];
  /** It had too many effects to keep them all. */
  readonly partial?: boolean;
}

export type Entry = CallRow<Detail>;

/** A workspace's recorded calls, oldest first. */
export function readJournal(workspace: string, filter: CallFilter = {}): Entry[] {
  return consultJournal(workspace, (journal) => listCalls<Detail>(journal, filter));
}

/** Takes the credentials and data out of one step. Where it quotes labelled text, hardly a word can be trusted. */
class Censor {
  constructor(
    private readonly setting: Setting,
    private readonly step: Step,
    private readonly quotes: boolean,
  ) {}

  effect(effect: Effect): Effect {
    const { setting } = this;
    switch (effect.kind) {
      case 'exec': {
        const [name = ''] = this.command([effect.name]);
        const flags = effect.flags.filter((flag) => this.word(flag) === flag);
        return {
          ...effect,
          name,
          flags,
          argv: this.command(effect.argv),
          words: this.command(effect.words),
          respellings: undefined,
        };
      }
      case 'connect':
        return { ...effect, host: setting.storable(effect.host).replaceAll(MASK, 'masked.invalid') };
      case 'unknown':
        return { ...effect, reason: this.sentence(effect.reason) };
      case 'refused':
        return { ...effect, reason: this.sentence(effect.reason), help: this.sentence(effect.help) };
      default: {
        const from = effect.kind === 'write' && effect.from !== undefined ? { from: this.path(effect.from) } : {};
        const tree =
          effect.tree?.filter && (this.quotes || JSON.stringify(effect.tree.filter).split('"').some(looksGenerated))
            ? { tree: { ...effect.tree, filter: undefined } }
            : {};
        return {
          ...effect,
          ...from,
          ...tree,
          path: effect.kind === 'write' ? setting.storable(effect.path) : this.path(effect.path),
        };
      }
    }
  }

  /** What a message quotes in backticks comes from the call. */
  sentence(text: string): string {
    return this.setting.storable(text.replace(/`(.*)`/s, (_, inner) => `\`${this.word(inner)}\``));
  }

  /** An argument that names no file may have been taken for a path by mistake. */
  private path(path: string): string {
    return this.setting.storable(entryAt(path) ? path : join(dirname(path), redactWord(basename(path))));
  }

  private word(word: string): string {
    return redactWord(this.quotes ? this.setting.storable(word) : word);
  }

  private command(words: readonly string[]): string[] {
    const kept = redactCommand(
      words,
      programsOf(this.step).map(({ name }) => name),
    );
    const isSafe = (word: string, index: number): boolean =>
      (index === 0 || /^(?:--?[a-z][a-z-]*)$/i.test(word) || (index === 1 && /^[a-z]{3,7}$/.test(word))) &&
      this.word(word) === word;
    return this.quotes ? kept.map((word, index) => (isSafe(word, index) ? word : MASK)) : kept;
  }
}

function summaryOf(setting: Setting, effects: readonly Effect[]): string {
  const program = effects.find((effect) => effect.kind === 'exec');
  if (program) {
    const redirects = effects.flatMap((effect) => {
      const name =
        effect.kind === 'write' && !effect.tree && !/^\/dev\/|\/\.git(?:\/|$)/.test(effect.path)
          ? basename(effect.path)
          : '';
      return program.argv.some((word) => word.includes(name))
        ? []
        : `> ${setting.nameOf((effect as { path: string }).path)}`;
    });
    return [...program.argv, ...redirects].join(' ');
  }
  const targets = effects.flatMap((effect) => {
    if (effect.kind === 'connect') return formatAddress(effect);
    return 'path' in effect ? setting.nameOf(effect.path) : [];
  });
  return [...new Set(targets)].join(' ');
}

function shortened(text: string): string {
  return text.length > MAX_SUMMARY ? text.slice(0, MAX_SUMMARY) + MASK : text;
}

/** What a step or call is called in the graph: a shell's summary speaks for itself, and another tool's is only its target. */
export function titleOf(tool: string, summary: string): string {
  return tool === 'Bash' && summary ? summary : `${tool} ${summary}`.trim();
}

/** The call in one line. */
export function summarise({ tool, steps }: Analysis): string {
  const joint = ({ inputs, needs }: Step, index: number): string => {
    if (inputs.includes(index - 1)) return ' | ';
    return needs.includes(index - 1) ? ' && ' : '; ';
  };
  const parts = steps.map((step, index) => (step.text ? joint(step, index) + step.text : ''));
  return shortened(parts.join('').replace(/^ ?[|&;]+ /, '') || (tool.target ?? ''));
}

function ruleOf({ rule, property, value, tier, justification }: Claim, verdict: Verdict): StoredRule | undefined {
  const why = verdict === 'allow' ? undefined : justification;
  return (
    rule && { file: rule.file, line: rule.line, selector: rule.selector, property, value, tier, justification: why }
  );
}

/** A call as the journal may keep it. The work is done once, before the journal is locked. */
export class Account {
  readonly analysis: Detail['analysis'];
  readonly isPartial: boolean;
  private readonly censors: Censor[];

  constructor(
    private readonly setting: Setting,
    private readonly original: Analysis,
    flow: Flow | undefined,
  ) {
    let room = MAX_EFFECTS;
    this.censors = original.steps.map((step, index) => new Censor(setting, step, !!flow?.steps[index]?.quoted.length));
    const steps = original.steps.slice(0, MAX_EFFECTS).map((step, index): StoredStep => {
      const effects = step.effects
        .slice(0, Math.max(room, 0))
        .map((effect) => (this.censors[index] as Censor).effect(effect));
      room -= step.effects.length;
      const carries = flow?.steps[index]?.carries;
      const text = shortened(summaryOf(setting, effects));
      const cwd = step.cwd && setting.storable(step.cwd);
      const variables = step.variables.slice(0, 32).map((name) => setting.storable(name));
      return { ...step, text, effects, cwd, variables, data: [], carries: carries?.length ? carries : undefined };
    });
    const target = original.tool.target && redactWord(setting.storable(original.tool.target));
    this.analysis = { ...original, tool: { ...original.tool, target }, steps };
    this.isPartial = room < 0 || original.steps.length > MAX_EFFECTS;
  }

  judgements({ judgements }: Decision): StoredJudgement[] {
    const kept =
      judgements.length > MAX_EFFECTS
        ? judgements.toSorted((a, b) => Number(a.verdict === 'allow') - Number(b.verdict === 'allow'))
        : judgements;
    return kept.slice(0, MAX_EFFECTS).map((judgement) => this.judgement(judgement));
  }

  private judgement({ verdict, step, effect, subject, property, rule, reason }: Judgement): StoredJudgement {
    const index = effect && this.original.steps[step ?? 0]?.effects.indexOf(effect);
    const stored = this.analysis.steps[step ?? 0]?.effects[index ?? -1];
    const isMasked =
      stored !== undefined &&
      JSON.stringify('path' in stored ? stored.path : stored.kind === 'exec' && stored.name).includes(MASK);
    return {
      verdict,
      step,
      effect: stored && index,
      entity: subject && entityName({ ...subject, id: isMasked ? MASK : this.setting.storable(subject.id) }),
      property,
      rule: rule && ruleOf(rule, verdict),
      reason: property === 'requires' ? reason : reason && this.censors[step ?? 0]?.sentence(reason),
    };
  }
}
