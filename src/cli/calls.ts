// Recorded calls, for people and for programs.
import { type Entry, type StoredJudgement, titleOf } from '../guard/session/entry';
import { printable } from '../system/text';
import { badge } from './decisions';
import type { Palette } from './output';

function timeOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

function fateOf({ verdict, observed, approved, outcome, exitStatus }: Entry): string[] {
  return [
    ...(observed ? ['observed'] : []),
    ...(approved ? ['approved'] : []),
    ...(verdict === 'ask' && !observed && !approved ? ['not approved'] : []),
    ...(outcome === 'failed' ? [exitStatus === undefined ? 'failed' : `exit ${exitStatus}`] : []),
  ];
}

function ruleOf({ rule }: StoredJudgement): string | undefined {
  if (!rule) return undefined;
  const value = rule.value?.replace(/^\[(.*)\]$/, '$1');
  return `${rule.file}:${rule.line}: ${rule.selector.replace(/\s+/g, ' ')} { ${rule.property}: ${value} }`;
}

function causeOf({ verdict, detail }: Entry): string[] {
  const cause = verdict === 'allow' ? undefined : detail.judgements.find((judgement) => judgement.verdict === verdict);
  if (!cause) return [];
  return [cause.rule ? `${cause.rule.file}:${cause.rule.line}` : (cause.reason ?? `no rule grants ${cause.entity}`)];
}

/** One line of `umwelt log`. */
export function formatEntry(entry: Entry, colours: Palette): string {
  const { id, at, session, verdict, tool, summary } = entry;
  const asides = [...fateOf(entry), ...causeOf(entry)].join('; ');
  return [
    colours.dim(`${String(id).padStart(5)}  ${timeOf(at)}  ${printable(session.slice(0, 8)).padEnd(8)}`),
    badge(verdict, colours),
    `${colours.bold(printable(tool))} ${printable(summary)}`.trimEnd(),
    ...(asides ? [colours.dim(`(${printable(asides)})`)] : []),
  ].join('  ');
}

function judgementLines(judgement: StoredJudgement, colours: Palette): string[] {
  const { verdict, entity, property, reason, rule } = judgement;
  const subject = [[entity, property === 'allow' ? '' : property].join(' ').trim(), reason].filter(Boolean).join(': ');
  const head = `  ${badge(verdict, colours)}  ${printable(subject)}`;
  const ground = ruleOf(judgement) ?? (entity && verdict !== 'allow' ? 'no rule grants it' : undefined);
  if (verdict === 'allow') return [ground ? `${head}  ${colours.dim(printable(ground))}` : head];
  const grounds = [ground && `rule: ${ground}`, rule?.justification && `why: ${rule.justification}`];
  return [head, ...grounds.flatMap((line) => (line ? `         ${printable(line)}` : []))];
}

/** The body of `umwelt why --call`: each effect with its rule, then the chain behind each label. */
export function formatCall(entry: Entry, colours: Palette): string {
  const { id, at, agent, session, step, tool, verdict, detail } = entry;
  const place = `step ${step} of ${agent} session ${session}, ${timeOf(at)}${detail.contained ? ', sandboxed' : ''}`;
  const under = (index: number | undefined): string[] =>
    detail.judgements.filter((each) => each.step === index).flatMap((each) => judgementLines(each, colours));
  const fate = fateOf(entry).join(', ');
  return [
    `${colours.bold(`call ${id}`)}  ${colours.dim(printable(place))}`,
    ...under(undefined),
    ...detail.analysis.steps.flatMap(({ text }, index) =>
      under(index).length > 0 ? [colours.bold(printable(titleOf(tool, text))), ...under(index)] : [],
    ),
    ...(detail.partial ? [colours.dim('(more effects were not recorded)')] : []),
    '',
    ...(detail.proofs ?? []).map(printable),
    `${colours.bold('decision:')} ${verdict}${fate && ` (${fate})`}`,
  ].join('\n');
}

export function entryAsJson({ at, detail: { analysis, ...detail }, id, ...row }: Entry): object {
  const steps = analysis.steps.map(({ text, effects, carries = [], opaque, outlet }) => ({
    text,
    effects,
    carries,
    opaque,
    outlet,
  }));
  return { id, at: new Date(at).toISOString(), ...row, ...detail, steps };
}
