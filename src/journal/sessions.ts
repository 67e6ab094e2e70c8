import type { Journal } from './journal';

export interface Session {
  readonly id: number;
  /** How many calls it has made. */
  readonly steps: number;
  /** Rises whenever it may have changed a file. */
  readonly changes: number;
  /** 1 once it has left a command running. */
  readonly background: number;
  /** The policy under which the labelled sources were last listed for it. */
  readonly surveyed: string | null;
}

/** A required command that succeeded. */
interface Pass {
  readonly command: string;
  readonly folder: string;
  readonly at: number;
}

/** Finds or starts a session. A step is taken for a call, and none for other events. */
export function enterSession(journal: Journal, agent: string, name: string, steps: 0 | 1 = 0): Session {
  return journal.get(
    `INSERT INTO sessions (agent, name, at, steps) VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET at = excluded.at, steps = steps + excluded.steps
     RETURNING id, steps, changes, background, surveyed`,
    agent,
    name,
    Date.now(),
    steps,
  ) as Session;
}

export function findSession(journal: Journal, agent: string, name: string): Session | undefined {
  const sql = 'SELECT id, steps, changes, background, surveyed FROM sessions WHERE agent = ? AND name = ?';
  return journal.get(sql, agent, name);
}

/** Files a subagent's session under the outermost session above it, and returns that one's name. */
export function adoptSession(journal: Journal, agent: string, name: string, parent: string): string {
  const row = journal.get<{ parent: string }>(
    `INSERT INTO sessions (agent, name, at, parent)
     VALUES (@agent, @name, @at, coalesce((SELECT parent FROM sessions WHERE agent = @agent AND name = @parent), @parent))
     ON CONFLICT DO UPDATE SET at = excluded.at, parent = excluded.parent RETURNING parent`,
    { agent, name, parent, at: Date.now() },
  );
  return row?.parent ?? parent;
}

export function noteSurvey(journal: Journal, session: number, policy: string): void {
  journal.run('UPDATE sessions SET surveyed = ? WHERE id = ?', policy, session);
}

/** Closes every gate of the session. */
export function noteChange(journal: Journal, session: number, background = false): void {
  const sql = 'UPDATE sessions SET changes = changes + 1, background = max(background, ?) WHERE id = ?';
  journal.run(sql, Number(background), session);
}

export function notePass(journal: Journal, session: number, { command, folder, at }: Pass): void {
  const sql = 'REPLACE INTO passes SELECT id, ?, ?, changes, ? FROM sessions WHERE id = ?';
  journal.run(sql, command, folder, at, session);
}

export function revokePass(journal: Journal, session: number, command: string): void {
  journal.run('DELETE FROM passes WHERE session = ? AND command = ?', session, command);
}

/** What has succeeded since the session last changed a file. */
export function standingPasses(journal: Journal, session: number): Pass[] {
  return journal.all(
    `SELECT command, folder, passes.at FROM passes JOIN sessions ON id = session
     WHERE session = ? AND passes.changes = sessions.changes`,
    session,
  );
}

export function budgetUsed(journal: Journal, session: number, rule: string): number {
  const sql = 'SELECT used FROM budgets WHERE session = ? AND rule = ?';
  return journal.get<{ used: number }>(sql, session, rule)?.used ?? 0;
}

export function spendBudget(journal: Journal, session: number, rule: string, calls: number): void {
  const sql = 'INSERT INTO budgets VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET used = used + excluded.used';
  journal.run(sql, session, rule, calls);
}
