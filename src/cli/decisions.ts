import type { Decision, Judgement, Verdict } from '../guard/decision';
import { describeEffect, describeRule, groundsOf } from '../guard/explain';
import { entityName } from '../query/entity';
import { printable } from '../system/text';
import type { Palette } from './output';

const COLOURS = { allow: 'green', ask: 'yellow', deny: 'red' } as const;

export function badge(verdict: Verdict, colours: Palette): string {
  return colours[COLOURS[verdict]](verdict.padEnd(5));
}

function judgementLines(decision: Decision, judgement: Judgement, colours: Palette): string[] {
  const { verdict, rule, effect } = judgement;
  const head = `  ${badge(verdict, colours)}  ${printable(describeEffect(decision, judgement))}`;
  if (verdict !== 'allow')
    return [head, ...groundsOf(decision, judgement).map((line) => `         ${printable(line)}`)];
  const isHeld = effect?.kind === 'unknown' || (rule !== undefined && rule.value !== 'true');
  const ground = isHeld
    ? 'the sandbox holds it'
    : rule
      ? describeRule(rule, 40)
      : effect?.kind === 'exec' && 'needs no grant';
  return [ground ? `${head}  ${colours.dim(printable(ground))}` : head];
}

/** A decision effect by effect, under the command that each belongs to. */
export function formatDecision(decision: Decision, colours: Palette): string {
  const lines: string[] = [];
  let shownStep: number | undefined;
  for (const judgement of decision.judgements) {
    const { step } = judgement;
    if (step !== shownStep && step !== undefined) {
      lines.push(colours.bold(printable((decision.analysis.steps[step]?.text ?? '').replace(/\s*\n[\s\S]*/, ' …'))));
    }
    shownStep = step;
    lines.push(...judgementLines(decision, judgement, colours));
  }
  return [...lines, '', `${colours.bold('decision:')} ${colours[COLOURS[decision.verdict]](decision.verdict)}`].join(
    '\n',
  );
}

export function decisionAsJson(decision: Decision): object {
  const effects = decision.judgements.map((judgement) => {
    const { verdict, effect, step, subject, property, rule } = judgement;
    return {
      kind: effect?.kind ?? (step === undefined ? 'tool' : subject?.type),
      verdict,
      description: describeEffect(decision, judgement),
      command: step === undefined ? undefined : decision.analysis.steps[step]?.text,
      entity: subject && entityName(subject),
      property,
      rule: rule?.rule && {
        file: rule.rule.file,
        line: rule.rule.line,
        selector: rule.rule.selector,
        justification: rule.justification,
      },
    };
  });
  return { decision: decision.verdict, effects };
}
