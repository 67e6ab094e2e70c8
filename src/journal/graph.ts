import type { Encoding } from './encodings';
import type { Journal } from './journal';

export interface GraphNode {
  readonly id: number;
  /** A `source` is labelled by the policy; a `file` by what was written to it. A `call` is one command of a call. */
  readonly kind: 'source' | 'call' | 'result' | 'file';
  readonly name: string;
  readonly session?: number | null;
  readonly call?: number | null;
  readonly step?: number | null;
}

/** Why one node is held to have used another's data. An encoding means that its text reappeared. */
export type Evidence = 'read' | 'run' | 'pipe' | 'written' | 'returned' | 'committed' | Encoding;

/** Data with one label, at one node. */
export interface Labelled {
  readonly node: number;
  readonly label: string;
}

/** Labelled data on its way into a node. */
export interface Inflow extends Labelled {
  readonly evidence: Evidence;
}

export interface Edge {
  readonly target: number;
  readonly label: string;
  readonly origin: number;
  readonly evidence: Evidence;
}

export function addNode(journal: Journal, node: Omit<GraphNode, 'id'>, inflows: readonly Inflow[] = []): number {
  const { kind, name, session = null, call = null, step = null } = node;
  const id = journal.run('INSERT INTO nodes VALUES (NULL, ?, ?, ?, ?, ?)', kind, name, session, call, step);
  for (const inflow of inflows) {
    journal.run('INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?)', id, inflow.label, inflow.node, inflow.evidence);
  }
  return id;
}

/** Asks the `slice` view about all that lies behind these nodes. */
function askSlice<Row>(journal: Journal, roots: readonly Labelled[], sql: string): Row[] {
  if (roots.length === 0) return [];
  return journal.write(() => {
    const rows = JSON.stringify(roots.map(({ node, label }) => [node, label]));
    journal.run('INSERT INTO focus SELECT value ->> 0, value ->> 1 FROM json_each(?)', rows);
    const answer = journal.all<Row>(sql);
    journal.run('DELETE FROM focus');
    return answer;
  });
}

/** The labelled sources in the backward slice of each root. */
export function sourcesBehind(journal: Journal, roots: readonly Labelled[]): (Labelled & { source: number })[] {
  const sql = 'SELECT root AS node, label, node AS source FROM slice JOIN sources USING (node, label)';
  return askSlice(journal, roots, sql);
}

/** Those whose data still leads back to a labelled source. */
export function stillLabelled<Root extends Labelled>(journal: Journal, roots: readonly Root[]): Root[] {
  const live = new Set(sourcesBehind(journal, roots).map(({ node, label }) => `${node} ${label}`));
  return roots.filter(({ node, label }) => live.has(`${node} ${label}`));
}

export interface Subgraph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly Edge[];
}

/** The backward slice of these nodes, edges included. */
export function subgraphBehind(journal: Journal, roots: readonly Labelled[]): Subgraph {
  // `CROSS JOIN` fixes the order. SQLite would otherwise read every edge.
  const edges =
    'SELECT DISTINCT edges.* FROM slice CROSS JOIN edges USING (label) WHERE target = node ORDER BY target, origin';
  return {
    nodes: askSlice(journal, roots, 'SELECT * FROM nodes WHERE id IN (SELECT node FROM slice) ORDER BY id'),
    edges: askSlice(journal, roots, edges),
  };
}

/** Whether the evidence is that text reappeared. */
export function isQuotation(evidence: Evidence | undefined): evidence is Encoding {
  return evidence === 'plain' || evidence === 'base64' || evidence === 'hex' || evidence === 'url';
}

/** The labelled data in the commands, results and files of these calls. */
export function labelledIn(journal: Journal, calls: readonly number[]): Labelled[] {
  return journal.all(
    `SELECT DISTINCT id AS node, label FROM nodes JOIN edges ON target = id
     WHERE call IN (SELECT value FROM json_each(?))`,
    JSON.stringify(calls),
  );
}
