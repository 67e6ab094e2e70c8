import type { Journal } from './journal';
import { prune } from './prune';

/** Pruning reads whole tables, so it waits for so many calls, or for one so large. */
const PRUNE_EVERY = 1024;
const LARGE_CALL_BYTES = 64 * 1024;

export type CallVerdict = 'allow' | 'ask' | 'deny';

/**
 * `unknown` until the client reports a result, which it never does for a call that a person declined.
 * `ran` is for a command whose result came without an exit status.
 */
type Outcome = 'blocked' | 'unknown' | 'ran' | 'succeeded' | 'failed';

/** One decision. `Detail` is the guard's account of it, which the journal stores without looking inside. */
export interface CallRow<Detail> {
  readonly id: number;
  /** Milliseconds since 1970. */
  readonly at: number;
  readonly agent: string;
  readonly session: string;
  /** Its place in the session, from 1. */
  readonly step: number;
  readonly tool: string;
  readonly summary: string;
  /** What the policy said, whether or not that was enforced. */
  readonly verdict: CallVerdict;
  /** The verdict was recorded and not enforced. */
  readonly observed: boolean;
  /** A person was asked, and let it run. */
  readonly approved: boolean;
  readonly outcome: Outcome;
  readonly exitStatus?: number;
  readonly detail: Detail;
}

interface NewCall
  extends Pick<CallRow<unknown>, 'at' | 'step' | 'tool' | 'summary' | 'verdict' | 'observed' | 'outcome' | 'detail'> {
  readonly session: number;
  /** What its result will be known by, if one is awaited. */
  readonly key?: string;
  /** What must be done when the result comes. */
  readonly plan?: unknown;
}

export interface CallFilter {
  readonly id?: number;
  readonly afterId?: number;
  readonly since?: number;
  /** The start of a session's name. */
  readonly session?: string;
  readonly agent?: string;
  readonly tool?: string;
  readonly verdicts?: readonly CallVerdict[];
  /** Text in the summary, in any letter case. */
  readonly text?: string;
  /** Only the newest so many. */
  readonly last?: number;
}

/** A call whose result has not come yet. */
export interface Awaited<Plan> {
  readonly id: number;
  readonly at: number;
  readonly step: number;
  readonly summary: string;
  readonly plan?: Plan;
}

/** Returns its id. Old calls make room for it. */
export function addCall(journal: Journal, call: NewCall): number {
  const { session, step, at, tool, summary, verdict, observed, outcome, key = null, plan, detail } = call;
  const [planText, detailText] = [plan === undefined ? null : JSON.stringify(plan), JSON.stringify(detail)];
  const id = journal.run(
    'INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?)',
    [session, step, at, tool, summary, verdict, Number(observed), outcome, key],
    [planText, detailText],
  );
  if (id % PRUNE_EVERY === 0 || detailText.length + (planText?.length ?? 0) > LARGE_CALL_BYTES) prune(journal);
  return id;
}

/** The id that `addCall` will give next, within one write. */
export function nextCallId(journal: Journal): number {
  return (journal.get('SELECT coalesce(max(id), 0) + 1 AS id FROM calls') as { id: number }).id;
}

/** The newest is taken: an older call with the same key is most likely one that a person declined. */
export function awaitedCall<Plan>(journal: Journal, session: number, key: string): Awaited<Plan> | undefined {
  const row = journal.get<Awaited<string | null>>(
    'SELECT id, at, step, summary, plan FROM calls WHERE session = ? AND key = ? ORDER BY id DESC LIMIT 1',
    session,
    key,
  );
  return row && { ...row, plan: row.plan ? JSON.parse(row.plan) : undefined };
}

/** The plans of a session's calls whose results have not come. */
export function awaitedPlans<Plan>(journal: Journal, session: number): Plan[] {
  const sql = 'SELECT plan FROM calls WHERE session = ? AND key IS NOT NULL AND plan IS NOT NULL';
  return journal.all<{ plan: string }>(sql, session).map(({ plan }) => JSON.parse(plan));
}

export function finishCall(journal: Journal, id: number, outcome: Outcome, exitStatus?: number): void {
  const sql = 'UPDATE calls SET outcome = ?, status = ?, key = NULL, plan = NULL WHERE id = ?';
  journal.run(sql, outcome, exitStatus ?? null, id);
}

const CONDITIONS: Record<Exclude<keyof CallFilter, 'last'>, string> = {
  id: 'calls.id = ?',
  afterId: 'calls.id > ?',
  since: 'calls.at >= ?',
  session: 'instr(name, ?) = 1',
  agent: 'agent = ?',
  tool: 'tool = ? COLLATE NOCASE',
  verdicts: 'verdict IN (SELECT value FROM json_each(?))',
  text: 'instr(lower(summary), lower(?))',
};

type StoredCall = Omit<CallRow<string>, 'observed' | 'approved'> & { observed: number };

/** Oldest first. */
export function listCalls<Detail>(journal: Journal, { last = -1, ...filter }: CallFilter = {}): CallRow<Detail>[] {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  const conditions = given.map(([name]) => CONDITIONS[name as keyof typeof CONDITIONS]);
  const rows = journal.all<StoredCall>(
    `SELECT calls.id, calls.at, agent, name AS session, step, tool, summary, verdict, observed, outcome,
       status AS exitStatus, detail
     FROM calls CROSS JOIN sessions ON sessions.id = calls.session
     WHERE ${conditions.join(' AND ') || 'true'} ORDER BY calls.id DESC LIMIT ?`,
    ...given.map(([, value]) => (Array.isArray(value) ? JSON.stringify(value) : value)),
    last,
  );
  return rows.reverse().map(({ detail, ...row }) => ({
    ...row,
    observed: row.observed === 1,
    exitStatus: row.exitStatus ?? undefined,
    approved: row.verdict === 'ask' && !row.observed && row.outcome !== 'unknown',
    detail: JSON.parse(detail),
  }));
}
