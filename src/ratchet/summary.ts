import { locate } from '../language/diagnostic';
import { counted } from '../system/text';
import { callsIn, selectorOf } from './areas';
import type { Proposal } from './proposal';
import type { Step } from './step';
import type { Widening } from './widenings';

const MAX_EXAMPLES = 3;

/** A step as plain data, for people and for JSON. */
export interface StepSummary {
  readonly kind: Step['kind'];
  readonly file: string;
  readonly line: number;
  readonly reason: string;
  readonly before: string;
  readonly after: readonly string[];
  readonly evidence: readonly {
    readonly selector: string;
    readonly calls: number;
    readonly examples: readonly string[];
  }[];
}

export function summaryOf({ kind, grant, before, after, areas, calls }: Step): StepSummary {
  const { file, line } = locate(grant.statement.selector.span);
  const used = callsIn(areas.flatMap(({ uses }) => uses));
  const evidence = areas.map((area) => {
    const users = [...new Set(area.uses.map(({ by }) => by))].sort((left, right) => right.count - left.count);
    const examples = [...new Set(users.map(({ summary }) => summary))].slice(0, MAX_EXAMPLES);
    return { selector: selectorOf(area), calls: callsIn(area.uses), examples };
  });
  const reason =
    kind === 'drop'
      ? `unused in ${counted(calls, 'call')}`
      : `needed by ${used} of ${counted(calls, 'call')}, and only for these`;
  return { kind, file, line, reason, before, after, evidence };
}

export function reasonFor({ calls, leave, heldBy }: Widening): string {
  const how =
    leave === 'approved'
      ? `approved ${counted(calls, 'time')}`
      : `${counted(calls, 'call')} ran while nothing was enforced`;
  return heldBy ? `${how}; the restriction at ${heldBy} would need an exception too` : how;
}

export const evidenceOf = ({ calls, sessions }: Proposal): string =>
  `${counted(calls, 'call')} in ${counted(sessions, 'session')}`;

export function proposalJson(proposal: Proposal): object {
  const { calls, sessions, steps, result, widenings, counts, notes } = proposal;
  const verdict = result?.difference.verdict ?? 'same';
  return {
    calls,
    sessions,
    verdict,
    changes: steps.map(summaryOf),
    policy: result?.text ?? null,
    widenings,
    rules: counts,
    notes,
  };
}
