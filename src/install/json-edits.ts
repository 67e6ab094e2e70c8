// Splices into JSON text. jsonc-parser's own `modify` also lays out the lines around an edit, which are the user's.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

const endOf = ({ offset, length }: Node): number => offset + length;

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

/** Adds a last item to the list at a path or, given a key, a last member to the object there. */
export function appended(text: string, path: JSONPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path);
  if (!parent) return text;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineAt = (depth: number): string => (text.includes('\r\n') ? '\r\n' : '\n') + indent.repeat(depth);
  const item = `\n${key === undefined ? '' : `"${key}": `}${JSON.stringify(value, null, indent)}`;
  const laidOut = item.replaceAll('\n', lineAt(path.length + 1));
  const last = parent.children?.at(-1);
  const at = last ? endOf(last) : parent.offset + 1;
  const closing = parent.length === 2 ? lineAt(path.length) : '';
  return `${text.slice(0, at)}${last ? ',' : ''}${laidOut}${closing}${text.slice(at)}`;
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

/** Takes out the item or member at a path, with its comma and the space before it. */
export function removed(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = siblings.length === 1 ? text.length : commaAfter(text, previous ?? node);
  const between = (from: number, to: number): string =>
    comma < from || comma >= to ? text.slice(from, to) : text.slice(from, comma) + text.slice(comma + 1, to);
  const gapStart = previous ? endOf(previous) : (node.parent as Node).offset + 1;
  const gap = between(gapStart, node.offset);
  // A gap that is more than space holds a comment.
  return text.slice(0, gapStart) + (gap.trim() && gap) + between(endOf(node), text.length);
}
