import type { Journal } from './journal';

interface Limits {
  readonly calls: number;
  /** Of the calls' own text. */
  readonly bytes: number;
  readonly sessions: number;
  /** These two hold for each label, so that a flood of web pages cannot push out a secret. */
  readonly marks: number;
  readonly fingerprints: number;
}

export const LIMITS: Limits = {
  calls: 50_000,
  bytes: 64 * 2 ** 20,
  sessions: 5000,
  marks: 100_000,
  fingerprints: 100_000,
};

const MAX_IDLE_SOURCES = 20_000;

function dropOldCalls(journal: Journal, { calls, bytes }: Limits): void {
  journal.run(
    `DELETE FROM calls WHERE id <= (
       SELECT max(id) FROM (
         SELECT id, row_number() OVER newest AS count,
           sum(octet_length(detail) + coalesce(octet_length(plan), 0)) OVER newest AS size
         FROM calls WINDOW newest AS (ORDER BY id DESC))
       WHERE count > ? OR (count > 1 AND size > ?))`,
    calls,
    bytes,
  );
}

function dropOldSessions(journal: Journal, { sessions }: Limits): void {
  journal.run(
    `DELETE FROM sessions WHERE id NOT IN (SELECT id FROM sessions ORDER BY at DESC, id DESC LIMIT ?)
       AND id NOT IN (SELECT session FROM calls)`,
    sessions,
  );
  for (const table of ['passes', 'budgets', 'reveals']) {
    journal.run(`DELETE FROM ${table} WHERE session NOT IN (SELECT id FROM sessions)`);
  }
}

/** Files keep theirs longest, and are fingerprinted anew when they are next read. */
export function dropOldFingerprints(journal: Journal, { fingerprints }: Limits = LIMITS): void {
  if (!journal.get('SELECT 1 FROM fingerprints LIMIT 1 OFFSET ?', fingerprints)) return;
  const crowded = journal.all<{ node: number }>(
    `SELECT node FROM (
       SELECT node, sum(count) OVER (PARTITION BY label ORDER BY place GLOB '/*' DESC, count, node DESC) AS total
       FROM sources JOIN (SELECT source AS node, count(*) AS count FROM fingerprints GROUP BY source) USING (node))
     WHERE total > ?`,
    fingerprints,
  );
  const sources = JSON.stringify(crowded.map(({ node }) => node));
  journal.run('DELETE FROM fingerprints WHERE source IN (SELECT value FROM json_each(?))', sources);
  journal.run('UPDATE sources SET stamp = NULL WHERE node IN (SELECT value FROM json_each(?))', sources);
}

function dropOldMarks(journal: Journal, { marks }: Limits): void {
  journal.run(
    `DELETE FROM marks WHERE (path, label) IN (
       SELECT path, label FROM (SELECT *, row_number() OVER (PARTITION BY label ORDER BY node DESC) AS age FROM marks)
       WHERE age > ?)`,
    marks,
  );
}

/** A label that is still in force keeps its whole proof, however old the calls in it. */
function dropUnusedNodes(journal: Journal): void {
  journal.run(
    `WITH RECURSIVE kept (node) AS (
       SELECT node FROM marks UNION SELECT node FROM reveals
       UNION SELECT source FROM fingerprints UNION SELECT * FROM (SELECT node FROM sources ORDER BY node DESC LIMIT ?)
       UNION SELECT id FROM nodes WHERE call >= (SELECT min(id) FROM calls)
       UNION SELECT origin FROM kept JOIN edges ON target = node)
     DELETE FROM nodes WHERE id NOT IN kept`,
    MAX_IDLE_SOURCES,
  );
  journal.run('DELETE FROM sources WHERE node NOT IN (SELECT id FROM nodes)');
  journal.run('DELETE FROM edges WHERE target NOT IN (SELECT id FROM nodes)');
}

/** Drops the oldest of everything that is past its limit. SQLite uses the freed pages again. */
export function prune(journal: Journal, limits: Limits = LIMITS): void {
  journal.write(() => {
    dropOldCalls(journal, limits);
    dropOldSessions(journal, limits);
    dropOldFingerprints(journal, limits);
    dropOldMarks(journal, limits);
    dropUnusedNodes(journal);
  });
}
