import { type Claim, isShipped } from '../src/query/claims';
import type { Scope } from '../src/query/scope';
import { compareText, counted } from '../src/system/text';

/** `weaker` needs `--accept-weaker`. `inactive`: the rule waits for another context. */
export type Status = 'exact' | 'stricter' | 'weaker' | 'not-applicable' | 'inactive';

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

/** Asks `judge` about each claim whose context holds. Shipped rules are listed only where they are not met. */
export function enforcementReport(scope: Scope, judge: (claim: Claim, type: string) => Outcome): Enforcement[] {
  const { policy } = scope;
  const entries = new Map<string, Enforcement>();
  for (const [type, { subject, properties }] of Object.entries(policy.header.types)) {
    for (const property of subject === type ? properties : []) {
      for (const { claim, appliesIn } of scope.everyClaim(type, property)) {
        const { rule, value } = claim;
        if (!rule || claim.isImplied) continue;
        const waitsFor = rule.conditions.map(({ text }) => text).join(' ');
        const outcome: Outcome =
          appliesIn.length > 0 ? judge(claim, type) : { status: 'inactive', detail: `waits for ${waitsFor}` };
        const isOurs = isShipped(claim) && (claim.policy.role === 'protection' || rule.file === 'umwelt:base');
        if (isOurs && outcome.status !== 'stricter' && outcome.status !== 'weaker') continue;
        const key = `${rule.id} ${rule.selector} ${property} ${value}`;
        if (SEVERITY.indexOf(outcome.status) < SEVERITY.indexOf(entries.get(key)?.status ?? 'inactive')) continue;
        entries.set(key, { file: rule.file, line: rule.line, selector: rule.selector, property, value, ...outcome });
      }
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
