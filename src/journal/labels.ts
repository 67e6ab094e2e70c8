import { addNode, type Labelled, sourcesBehind } from './graph';
import type { Journal } from './journal';

/** Something that the policy labels. */
export interface Source extends Labelled {
  /** An absolute path, or an entity such as `env#TOKEN`. */
  readonly place: string;
  /** The state of a file when its fingerprints were last taken. */
  readonly stamp: string | null;
}

/** A file or folder that holds labelled data because a call wrote it there. */
export interface Mark extends Labelled {
  readonly path: string;
}

/** Finds or makes the node of a source. `name` is for people. */
export function sourceAt(journal: Journal, place: string, label: string, name: string): Source {
  const find = (): Source | undefined =>
    journal.get('SELECT * FROM sources WHERE place = ? AND label = ?', place, label);
  const make = (): Source => {
    const node = addNode(journal, { kind: 'source', name });
    journal.run('INSERT INTO sources VALUES (?, ?, ?, NULL)', node, label, place);
    return { node, label, place, stamp: null };
  };
  return find() ?? journal.write(() => find() ?? make());
}

export function fileSources(journal: Journal, limit = -1): Source[] {
  return journal.all("SELECT * FROM sources WHERE place GLOB '/*' LIMIT ?", limit);
}

export function stampSource(journal: Journal, source: number, stamp: string): void {
  journal.run('UPDATE sources SET stamp = ? WHERE node = ?', stamp, source);
}

/** Whatever had its label from these sources alone is clean from now on. */
export function forgetSources(journal: Journal, sources: readonly number[]): void {
  if (sources.length === 0) return;
  const ids = JSON.stringify(sources);
  journal.write(() => {
    journal.run('DELETE FROM sources WHERE node IN (SELECT value FROM json_each(?))', ids);
    journal.run('DELETE FROM fingerprints WHERE source IN (SELECT value FROM json_each(?))', ids);
  });
}

/** The marks on exactly these paths. */
export function marksOn(journal: Journal, paths: readonly string[]): Mark[] {
  return journal.all('SELECT * FROM marks WHERE path IN (SELECT value FROM json_each(?))', JSON.stringify(paths));
}

export function marksBelow(journal: Journal, folder: string): Mark[] {
  const stem = folder.replace(/\/$/, '');
  // `0` is the character after the slash.
  return journal.all('SELECT * FROM marks WHERE path > ? AND path < ?', `${stem}/`, `${stem}0`);
}

export function setMark(journal: Journal, { path, label, node }: Mark): void {
  journal.run('REPLACE INTO marks VALUES (?, ?, ?)', path, label, node);
}

/** Leaves a mark that a later write has renewed. */
export function clearMark(journal: Journal, { path, label, node }: Mark): void {
  journal.run('DELETE FROM marks WHERE path = ? AND label = ? AND node = ?', path, label, node);
}

/** Notes that the data at these nodes has reached the model. Each source's first time is kept. */
export function reveal(journal: Journal, session: number, shown: readonly Labelled[]): void {
  for (const { node, label, source } of sourcesBehind(journal, shown)) {
    journal.run('INSERT OR IGNORE INTO reveals VALUES (?, ?, ?, ?)', session, label, source, node);
  }
}

/** For each label that has reached the model in a session, the first result that brought it. */
export function revealedIn(journal: Journal, session: number, labels: readonly string[]): Labelled[] {
  const sql = 'SELECT node, label FROM reveals WHERE session = ? AND label = ? ORDER BY source LIMIT 1';
  return labels.flatMap((label) => journal.all<Labelled>(sql, session, label));
}

/** The result that first showed a source to the model in a session. */
export function revealOf(journal: Journal, session: number, source: Labelled): number | undefined {
  const sql = 'SELECT node FROM reveals WHERE session = ? AND label = ? AND source = ?';
  return journal.get<{ node: number }>(sql, session, source.label, source.node)?.node;
}

/** A fork names no parent, so it has seen whatever any session of its agent has. */
export function inheritReveals(journal: Journal, session: number, agent: string): void {
  journal.run(
    `INSERT OR IGNORE INTO reveals
     SELECT ?, label, source, max(node) FROM reveals JOIN sessions ON id = session WHERE agent = ? GROUP BY label, source`,
    session,
    agent,
  );
}
