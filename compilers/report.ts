import { type Candidate, type Claim, isShipped } from '../src/query/claims';
import type { Scope } from '../src/query/scope';
import { compareText, counted } from '../src/system/text';

/** `weaker` needs `--accept-weaker`. `inactive`: the rule waits for another context. */
type Status = 'exact' | 'stricter' | 'weaker' | 'not-applicable' | 'inactive';

export interface Outcome {
  readonly status: Status;
  readonly detail?: string;
}

/** How a target treats one declaration of one selector. */
export interface Enforcement extends Outcome {
  readonly file: string;
  readonly line: number;
  readonly selector: string;
  readonly property: string;
  readonly value: string | null;
}

const SEVERITY: readonly Status[] = ['inactive', 'not-applicable', 'exact', 'stricter', 'weaker'];
const MAX_SHOWN = 5;

/** Whether every policy has this claim: it is a base default, or self-protection. */
export function isBuiltIn(claim: Claim): boolean {
  return isShipped(claim) && (claim.policy.role === 'protection' || claim.rule?.file === 'umwelt:base');
}

function everyClaim(scope: Scope): (Candidate & { readonly type: string })[] {
  return Object.entries(scope.policy.header.types)
    .filter(([type, { subject }]) => subject === type)
    .flatMap(([type, { properties }]) =>
      properties.flatMap((property) => scope.everyClaim(type, property).map((each) => ({ ...each, type }))),
    )
    .filter(({ claim }) => claim.rule);
}

const isUnmet = ({ status }: Outcome): boolean => status === 'stricter' || status === 'weaker';
const targetKey = ({ rule, compound }: Claim): string => `${rule?.id} ${compound}`;

/** Asks `judge` about each claim whose context holds. Built-in rules are listed only where they are not met. */
export function enforcementReport(scope: Scope, judge: (claim: Claim, type: string) => Outcome): Enforcement[] {
  const all = everyClaim(scope);
  // `editable: true` also shows its files. Where that is not met, it is the written declaration that fails.
  const unmetImplied = new Map<string, Outcome>();
  for (const { claim, appliesIn, type } of all) {
    const outcome = claim.isImplied && appliesIn.length > 0 ? judge(claim, type) : undefined;
    if (outcome && isUnmet(outcome)) unmetImplied.set(targetKey(claim), outcome);
  }
  const entries = new Map<string, Enforcement>();
  const enter = ({ rule, property, value }: Claim, outcome: Outcome): void => {
    const { id, file, line, selector } = rule as NonNullable<Claim['rule']>;
    const key = `${id} ${selector} ${property} ${value}`;
    if (SEVERITY.indexOf(outcome.status) < SEVERITY.indexOf(entries.get(key)?.status ?? 'inactive')) return;
    entries.set(key, { file, line, selector, property, value, ...outcome });
  };
  for (const { claim, appliesIn, type } of all.filter((each) => !each.claim.isImplied)) {
    const waitsFor = claim.rule?.conditions.map(({ text }) => text).join(' ');
    const own: Outcome =
      appliesIn.length > 0 ? judge(claim, type) : { status: 'inactive', detail: `waits for ${waitsFor}` };
    const implied = claim.property === 'editable' ? unmetImplied.get(targetKey(claim)) : undefined;
    for (const outcome of implied ? [implied, own] : [own]) {
      if (!isBuiltIn(claim) || isUnmet(outcome)) enter(claim, outcome);
    }
  }
  return [...entries.values()].sort((left, right) => compareText(left.file, right.file) || left.line - right.line);
}

/** The counts, then the first few rules that are not met exactly. */
export function summarize(report: readonly Enforcement[], target: string): string[] {
  if (report.length === 0) return [];
  const words = {
    exact: 'exact',
    stricter: 'stricter',
    weaker: 'WEAKER',
    'not-applicable': `not ${target}'s business`,
    inactive: 'for another context',
  };
  const counts = Object.entries(words).map(
    ([status, word]) => [report.filter((entry) => entry.status === status).length, word] as const,
  );
  const inexact = ['weaker', 'stricter'].flatMap((status) => report.filter((entry) => entry.status === status));
  const lines = [
    ...new Set(
      inexact.map(
        ({ file, line, property, status, detail }) => `${file}:${line}: \`${property}\` is ${status}: ${detail}`,
      ),
    ),
  ];
  const totals = counts.filter(([count]) => count > 0).map(([count, word]) => `${count} ${word}`);
  return [
    `${counted(report.length, 'declaration')}: ${totals.join(', ')}`,
    ...lines.slice(0, MAX_SHOWN),
    ...(lines.length > MAX_SHOWN ? [`${lines.length - MAX_SHOWN} more are listed by \`--format json\``] : []),
  ];
}
