import { basename, normalize } from 'node:path';
import { type Edge, type GraphNode, labelledIn, type Subgraph, subgraphBehind } from '../../journal/graph';
import type { Journal } from '../../journal/journal';
import { type Entry, titleOf } from './entry';
import { effectsOf, sends } from './steps';

export interface History extends Subgraph {
  /** The ids of the calls that were blocked. */
  readonly blocked: ReadonlySet<number>;
}

/** Files without a label have no nodes in the journal. Those that were written and later run or sent follow from the effects. */
function withPlainFiles(graph: Subgraph, entries: readonly Entry[]): Subgraph {
  const nodes = [...graph.nodes];
  const edges = new Map<string, Edge>();
  const made = new Map<string, number>();
  let lastId = nodes.at(-1)?.id ?? 0;
  const nodeFor = (key: string, node: Omit<GraphNode, 'id'>): number => {
    if (!made.has(key)) nodes.push({ ...node, id: made.set(key, ++lastId).get(key) as number });
    return made.get(key) as number;
  };
  const callNode = ({ id, step, summary, tool }: Entry): number =>
    nodeFor(`${id}`, { kind: 'call', name: titleOf(tool, summary), call: id, step });
  const link = (origin: number, target: number, evidence: Edge['evidence']): unknown =>
    edges.set(`${origin} ${target}`, { origin, target, evidence, label: '' });
  const writers = new Map<string, Entry>();
  for (const entry of entries) {
    for (const step of entry.detail.analysis.steps) {
      const used = !step.carries && (step.opaque || sends(step)) ? effectsOf(step, 'read') : [];
      for (const { path } of used) {
        const writer = writers.get(normalize(path));
        if (!writer || writer === entry) continue;
        const file = nodeFor(`${writer.id} ${path}`, { kind: 'file', name: basename(path) });
        link(callNode(writer), file, 'written');
        link(file, callNode(entry), step.opaque ? 'run' : 'read');
      }
      for (const { path } of entry.outcome === 'blocked' ? [] : effectsOf(step, 'write'))
        writers.set(normalize(path), entry);
    }
  }
  return { nodes, edges: [...graph.edges, ...edges.values()] };
}

/** The data that these calls used, back to its sources. */
export function graphOf(journal: Journal, entries: readonly Entry[]): History {
  const labelled = subgraphBehind(
    journal,
    labelledIn(
      journal,
      entries.map(({ id }) => id),
    ),
  );
  const blocked = new Set(entries.filter(({ outcome }) => outcome === 'blocked').map(({ id }) => id));
  return { ...withPlainFiles(labelled, entries), blocked };
}
