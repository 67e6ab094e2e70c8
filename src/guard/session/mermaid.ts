import { type Edge, type GraphNode, isQuotation, type Subgraph } from '../../journal/graph';
import { printable } from '../../system/text';
import type { History } from './history';

const SHAPES: Record<GraphNode['kind'], readonly [string, string]> = {
  source: ['[(', ')]'],
  call: ['[', ']'],
  result: ['([', '])'],
  file: ['[/', '/]'],
};

/** Everything but plain words becomes a character code, so that a name can be neither markup nor Mermaid. */
function text(name: string): string {
  return `"${printable(name).replace(/[^\p{L}\p{N} .,:/_=…-]/gu, (char) => `#${char.codePointAt(0)};`)}"`;
}

function captionOf({ kind, name, call, step }: GraphNode): string {
  if (!call || kind === 'file') return name;
  return kind === 'result' ? `result of step ${step}` : `step ${step}: ${name}`;
}

/** Quoted text is drawn from the result that showed it, where there is one, and not from its source as well. */
function withoutShortcuts({ nodes, edges }: Subgraph): Edge[] {
  const kinds = new Map(nodes.map(({ id, kind }) => [id, kind]));
  const quotes = (edge: Edge, kind: GraphNode['kind']): boolean =>
    isQuotation(edge.evidence) && kinds.get(edge.origin) === kind;
  const shown = new Set(
    edges.filter((edge) => quotes(edge, 'result')).map(({ target, label }) => `${target} ${label}`),
  );
  return edges.filter((edge) => !(quotes(edge, 'source') && shown.has(`${edge.target} ${edge.label}`)));
}

/** The graph as a Mermaid flowchart, with blocked calls in red and unlabelled data dotted. */
export function drawGraph(graph: History): string {
  const lines = graph.nodes.map((node) => {
    const [open, close] = SHAPES[node.kind];
    const style = node.kind === 'call' && graph.blocked.has(node.call ?? 0) ? ':::blocked' : '';
    return `n${node.id}${open}${text(captionOf(node))}${close}${style}`;
  });
  for (const { origin, target, label, evidence } of withoutShortcuts(graph)) {
    const how = isQuotation(evidence) ? `${evidence} text` : evidence;
    lines.push(`n${origin} ${label ? `-->|${text(`${label}: ${how}`)}|` : `-.->|${text(how)}|`} n${target}`);
  }
  lines.push('classDef blocked stroke:#d1242f,stroke-width:2px');
  return `flowchart TD\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
