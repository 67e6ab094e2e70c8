import type { Decision, Judgement, Verdict } from '../guard/decision';
import { describeEffect, describeRule, groundsOf } from '../guard/explain';
import { entityName } from '../query/entity';
import { groupBy } from '../system/groups';
import { printable } from '../system/text';
import type { Palette } from './output';

const MAX_ALIKE = 5;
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

/** Of many effects that fare alike by one rule, the first few stand for the rest. */
function stepLines(decision: Decision, judgements: readonly Judgement[], colours: Palette): string[] {
  const groups = groupBy(
    judgements,
    ({ effect, verdict, rule, reason }) => `${effect?.kind} ${verdict} ${rule?.id ?? reason}`,
  );
  return [...groups.values()].flatMap((group) => {
    const shown = group.slice(0, MAX_ALIKE).map((judgement) => judgementLines(decision, judgement, colours));
    const more = group.length > MAX_ALIKE ? [`         ${colours.dim(`and ${group.length - MAX_ALIKE} more`)}`] : [];
    return [...shown.map(([head]) => head as string), ...more, ...(shown[0]?.slice(1) ?? [])];
  });
}

/** A decision effect by effect, under the command that each belongs to. The turns of a loop are shown as one. */
export function formatDecision(decision: Decision, colours: Palette): string {
  const runs: { text?: string; judgements: Judgement[] }[] = [];
  for (const judgement of decision.judgements) {
    const text = judgement.step === undefined ? undefined : decision.analysis.steps[judgement.step]?.text;
    if (runs.length === 0 || runs.at(-1)?.text !== text) runs.push({ text, judgements: [] });
    runs.at(-1)?.judgements.push(judgement);
  }
  const lines = runs.flatMap(({ text, judgements }) => [
    ...(text === undefined ? [] : [colours.bold(printable(text.replace(/\n.*/s, ' …')))]),
    ...stepLines(decision, judgements, colours),
  ]);
  const { verdict } = decision;
  return [...lines, '', `${colours.bold('decision:')} ${colours[COLOURS[verdict]](verdict)}`].join('\n');
}

export function decisionAsJson(decision: Decision): object {
  const effects = decision.judgements.map((judgement) => {
    const { verdict, effect, step, subject, property, rule } = judgement;
    return {
      kind: effect?.kind ?? (step === undefined ? 'tool' : subject?.type),
      verdict,
      description: describeEffect(decision, judgement),
      step,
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
  return { decision: decision.verdict, steps: decision.analysis.steps.map(({ text }) => text), effects };
}
