import type { Analysis } from '../effects/effect';
import { analyseCall } from '../guard/decide';
import { readJournal } from '../guard/session/entry';
import { textOf } from '../language/diagnostic';
import type { Compiled } from '../load/compile';
import { callOf } from '../load/examples';
import type { Context } from '../query/entity';
import { parseContext } from '../query/phrases';

/** Unless it was blocked, a proposal must not stop it. */
export interface PastCall {
  readonly analysis: Analysis;
  readonly context: Context;
  readonly contained: boolean;
  /** One line, without credentials. */
  readonly summary: string;
  readonly session: string;
  /** Milliseconds since 1970, where that is known. */
  readonly at?: number;
  /** Why it ran, if the policy alone would not have let it. */
  readonly leave?: 'approved' | 'unenforced';
  readonly isBlocked?: boolean;
  /** Some of its effects were not kept. */
  readonly isPartial?: boolean;
  /** It is a claim of the policy's `@examples`, and no evidence of what the agent does. */
  readonly isExample?: boolean;
}

export function journalCalls(workspace: string): PastCall[] {
  return readJournal(workspace).map(
    ({
      detail: { analysis, context, contained, partial },
      tool,
      summary,
      agent,
      session,
      at,
      approved,
      observed,
      outcome,
    }) => ({
      analysis,
      context,
      contained,
      summary: `${tool} ${summary}`.trimEnd(),
      session: `${agent} ${session}`,
      at,
      leave: approved ? 'approved' : observed ? 'unenforced' : undefined,
      isPartial: partial,
      isBlocked: outcome === 'blocked',
    }),
  );
}

/** A policy whose examples are false does not load, so a proposal must keep what they need. */
export function exampleCalls({ policy, own }: Compiled): PastCall[] {
  return own.sheets
    .flatMap(({ examples }) => examples)
    .flatMap(({ expected, steps, context, span }) =>
      (expected === 'deny' ? steps.slice(0, -1) : steps).map((step) => ({
        analysis: analyseCall(policy, callOf(policy, step)),
        context: parseContext(context.map(({ text }) => text).join(' '), policy),
        contained: false,
        summary: `@examples ${textOf(span)}`,
        session: '',
        isExample: true,
      })),
    );
}

export interface Repeated {
  readonly call: PastCall;
  readonly count: number;
}

/** Agents repeat themselves, and each distinct call needs judging only once. */
export function distinctCalls(calls: readonly PastCall[]): Repeated[] {
  const found = new Map<string, { call: PastCall; count: number }>();
  for (const call of calls) {
    const { analysis, context, contained, leave, isPartial, isExample } = call;
    const steps = analysis.steps.map((step) => ({ ...step, data: undefined }));
    const key = JSON.stringify([analysis.tool, steps, context, contained, leave, isPartial, isExample]);
    const entry = found.get(key) ?? { call, count: 0 };
    if (!isExample) entry.count++;
    found.set(key, entry);
  }
  return [...found.values()];
}
