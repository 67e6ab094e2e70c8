import type { Proposal } from '../ratchet/proposal';
import type { Step } from '../ratchet/step';
import { reasonFor, type StepSummary, summaryOf } from '../ratchet/summary';
import { counted, printable } from '../system/text';
import { type Palette, palette, print } from './output';
import { ask } from './questions';

const MAX_WIDENINGS = 12;
const CHOICES = '[a]ccept, [s]kip, [e]vidence, [b]ack, [d]one, [q]uit? ';

export function formatStep({ kind, file, line, reason, before, after }: StepSummary, colours: Palette): string {
  return [
    `${colours.bold(kind)} ${colours.cyan(printable(`${file}:${line}`))} ${colours.dim(reason)}`,
    kind === 'limit' ? `    ${printable(before)}` : colours.red(`  - ${printable(before.replace(/\s*\n\s*/g, ' '))}`),
    ...after.map((rule) => colours.green(`  + ${printable(rule.replace(/\s*\n\s*/g, ' '))}`)),
  ].join('\n');
}

function formatEvidence({ evidence, reason }: StepSummary, colours: Palette): string {
  const lines = evidence.flatMap(({ selector, calls, examples }) => [
    `  ${printable(selector)}  ${colours.dim(counted(calls, 'call'))}`,
    ...examples.map((example) => colours.dim(`      ${printable(example)}`)),
  ]);
  return lines.length > 0 ? lines.join('\n') : `  ${reason}`;
}

export function formatWidenings({ widenings }: Proposal, colours: Palette): string {
  const lines = widenings
    .slice(0, MAX_WIDENINGS)
    .map((each) => `  ${printable(each.rule)}  ${colours.dim(printable(reasonFor(each)))}`);
  if (widenings.length > MAX_WIDENINGS)
    lines.push(`  and ${widenings.length - MAX_WIDENINGS} more, listed by --format json`);
  return [colours.bold('Possible widenings, which only you can add:'), ...lines].join('\n');
}

export function formatCounts({ counts }: Proposal, colours: Palette): string {
  const rows = counts.map(({ calls, file, line, selector }) => {
    const text = selector.replace(/\s+/g, ' ');
    return `${String(calls).padStart(7)}  ${colours.cyan(printable(`${file}:${line}`))}  ${printable(text.length > 70 ? `${text.slice(0, 70)}…` : text)}`;
  });
  return [colours.bold('  calls  rule'), ...rows].join('\n');
}

/** Asks about each step in turn. Undefined if the person quits, or the input ends. */
export function chooseSteps(steps: readonly Step[]): Step[] | undefined {
  const colours = palette();
  const accepted: boolean[] = [];
  while (accepted.length < steps.length) {
    const summary = summaryOf(steps[accepted.length] as Step);
    print(`\n${colours.dim(`${accepted.length + 1}/${steps.length}`)} ${formatStep(summary, colours)}`);
    let choice: string | undefined;
    do {
      if (choice === 'e') print(formatEvidence(summary, colours));
      choice = (ask(CHOICES) ?? 'q').toLowerCase()[0];
    } while (choice === undefined || !'aysnbdq'.includes(choice));
    if (choice === 'q') return undefined;
    if (choice === 'd') break;
    if (choice === 'b') accepted.pop();
    else accepted.push('ay'.includes(choice));
  }
  return steps.filter((_, index) => accepted[index]);
}
