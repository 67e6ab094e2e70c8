// Pieces of text for the commands that write policies, or write about them.
import { printable } from '../system/text';

/** Joins items with commas, and starts another line where one would reach the width. */
export function commaLines(items: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.pop();
    if (last === undefined) lines.push(item);
    else lines.push(...(last.length + item.length < width ? [`${last}, ${item}`] : [last, item]));
  }
  return lines;
}

/** Any text as a Markdown code span, inside which nothing is markup, a mention or a link. */
export function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, margin] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + margin + printable(text) + margin + fence;
}
