// Turns a decision into what the journal may keep of it.
import { basename } from 'node:path';
import type { Analysis, Effect, ExecEffect, ToolCall } from '../../effects/effect';
import { MASK, redactWord } from '../../journal/redact';
import { formatAddress } from '../../patterns/hosts';
import type { Claim } from '../../query/claims';
import { entityName } from '../../query/entity';
import type { Decision, Judgement, Verdict } from '../decision';
import { Censor } from './censor';
import { isGitData } from './changes';
import type { Detail, StoredJudgement, StoredRule, StoredStep } from './entry';
import type { Flow } from './flow';
import type { Setting } from './setting';

const MAX_EFFECTS = 500;
const MAX_SUMMARY = 300;
const MAX_JOINTS = 100;

/** The files that a command writes and its arguments do not name. */
function redirectsOf(setting: Setting, { argv }: ExecEffect, effects: readonly Effect[]): string[] {
  const paths = effects.flatMap((effect) =>
    effect.kind === 'write' && !effect.tree && !effect.possible ? effect.path : [],
  );
  const isRedirect = (path: string): boolean =>
    !path.startsWith('/dev/') && !isGitData(path) && !argv.some((word) => word.includes(basename(path)));
  return paths.filter(isRedirect).map((path) => `> ${setting.nameOf(path)}`);
}

function summaryOf(setting: Setting, effects: readonly Effect[]): string {
  const program = effects.find((effect) => effect.kind === 'exec');
  if (program) return [...program.argv, ...redirectsOf(setting, program, effects)].join(' ');
  const targets = effects.flatMap((effect) => {
    if (effect.kind === 'connect') return formatAddress(effect);
    return 'path' in effect ? setting.nameOf(effect.path) : [];
  });
  return [...new Set(targets)].join(' ');
}

function shortened(text: string): string {
  return text.length > MAX_SUMMARY ? text.slice(0, MAX_SUMMARY) + MASK : text;
}

/** The operator that stands before each step in the line. Where steps nest or repeat, they are just listed. */
function jointsOf({ steps }: Analysis, line: string): string[] {
  let end = 0;
  return steps.slice(0, MAX_JOINTS).map(({ text }) => {
    const start = line.indexOf(text, end);
    const gap = start < 0 ? '' : line.slice(end, start).trim();
    if (start >= 0) end = start + text.length;
    return ['||', '&&', '|', '&'].includes(gap) ? ` ${gap} ` : '; ';
  });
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
  /** The call in one line. */
  readonly summary: string;
  readonly isPartial: boolean;
  private readonly censors: Censor[];

  constructor(
    private readonly setting: Setting,
    call: ToolCall,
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
      const { opaque, outlet } = step;
      // These can name every earlier step, and no judgement depends on them.
      const [inputs, needs] = [step.inputs.slice(-8), step.needs.slice(-8)];
      return {
        text,
        effects,
        inputs,
        needs,
        opaque,
        outlet,
        cwd,
        variables,
        data: [],
        carries: carries?.length ? carries : undefined,
      };
    });
    const target = original.tool.target && redactWord(setting.storable(original.tool.target));
    this.analysis = { ...original, tool: { ...original.tool, target }, steps };
    const joints = jointsOf(original, typeof call.input.command === 'string' ? call.input.command : '');
    const parts = steps.map(({ text }, index) => text && (joints[index] ?? '; ') + text);
    this.summary = shortened(parts.join('').replace(/^ ?[|&;]+ /, '') || (target ?? ''));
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
    const name = stored?.kind === 'exec' ? stored.name : stored && 'path' in stored ? stored.path : '';
    return {
      verdict,
      step,
      effect: stored && index,
      entity: subject && entityName({ ...subject, id: name.includes(MASK) ? MASK : this.setting.storable(subject.id) }),
      property,
      rule: rule && ruleOf(rule, verdict),
      reason: property === 'requires' ? reason : reason && this.censors[step ?? 0]?.sentence(reason),
    };
  }
}
