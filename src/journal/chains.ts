import {
  type Edge,
  type Evidence,
  type GraphNode,
  isQuotation,
  type Labelled,
  type Subgraph,
  subgraphBehind,
} from './graph';
import type { Journal } from './journal';

/** One node of a chain, with the evidence that it used the node before it. */
export interface Link extends GraphNode {
  readonly evidence?: Evidence;
}

function shortestChain(graph: Subgraph, starts: readonly number[], end: number, cost: (edge: Edge) => number): Link[] {
  const best = new Map<number, { length: number; edge?: Edge }>(starts.map((start) => [start, { length: 0 }]));
  // A node is younger than all that it used, so one pass in order of age settles every distance.
  for (const edge of graph.edges) {
    const length = (best.get(edge.origin)?.length ?? Number.POSITIVE_INFINITY) + cost(edge);
    if (length < (best.get(edge.target)?.length ?? Number.POSITIVE_INFINITY)) best.set(edge.target, { length, edge });
  }
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const chain: Link[] = [];
  for (let node = nodes.get(end); node; ) {
    const edge = best.get(node.id)?.edge;
    chain.push({ ...node, evidence: edge?.evidence });
    node = edge && nodes.get(edge.origin);
  }
  return chain.reverse();
}

/** How data came from the nearest source to the root, source first. */
export function chainTo(journal: Journal, root: Labelled): Link[] {
  const graph = subgraphBehind(journal, [root]);
  const sources = graph.nodes.filter(({ kind }) => kind === 'source').map(({ id }) => id);
  const source = shortestChain(graph, sources, root.node, () => 1)[0]?.id ?? root.node;
  // Quoted text has an edge from its source and one from the result that showed it. The longer way tells more.
  const results = new Set(graph.nodes.filter(({ kind }) => kind === 'result').map(({ id }) => id));
  const cost = ({ origin, target, evidence }: Edge): number =>
    origin === source && isQuotation(evidence) && !results.has(target) ? 8 : 1;
  return shortestChain(graph, [source], root.node, cost);
}
