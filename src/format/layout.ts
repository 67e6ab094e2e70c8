import type { Item, Token } from './outline';

export const LINE_WIDTH = 120;
const INDENT = '  ';
/** A longer selector would push its neighbours' declarations too far away to read along the line. */
const MAX_ALIGNED_WIDTH = 48;

/** An item as text. One-line rules keep their block apart, so that neighbours can line up. */
interface Entry {
  head: string;
  readonly inlineBlock?: string;
  remark: string;
  readonly followsBlank: boolean;
}

const isLineComment = ({ isComment, text }: Token): boolean => isComment && text.startsWith('//');
const isComment = ({ head }: Item): boolean => head[0]?.isComment === true;
const doubleQuoted = (text: string): string => text.replace(/^([^"']*#)?'([^"'\\]*)'$/, '$1"$2"');

function tidy(token: Token): string {
  if (token.isComment || token.holdsComment) return token.text.trimEnd();
  const attribute = /^\[\s*([\w-]+)\s*(?:([~^$*]?=)\s*(\S.*?)(?:\s*(?<=["'\s])([iI]))?\s*)?\]$/s.exec(token.text);
  if (!attribute) return doubleQuoted(token.text);
  const [, name, operator = '', value = '', flag] = attribute;
  return `[${name}${operator}${doubleQuoted(value)}${flag ? ' i' : ''}]`;
}

/** The author's line breaks stay where a list may have them: after `,`, `(` or a name, and before `)`. */
function headOf({ head, block }: Item, indent: string): string {
  const isDeclaration = !block && !head[0]?.text.startsWith('@');
  const colon = isDeclaration ? head.findIndex(({ text }) => text === ':') : -1;
  const continuation = block && !head[0]?.text.startsWith('@') ? indent : indent + INDENT;
  /** For each open bracket, whether a line has ended inside it. */
  const open: boolean[] = [];
  let text = '';
  for (const [index, token] of head.entries()) {
    const before = head[index - 1];
    const wasBroken = token.text === ')' && open.pop();
    if (before) {
      const mayBreak = ',('.includes(before.text) || before.isComment || token.isComment || index - 1 === colon;
      const isTight = before.text === '(' || ',)'.includes(token.text) || index === colon;
      const isLoose = ',>'.includes(before.text) || token.text === '>' || index - 1 === colon;
      if (isLineComment(before) || (token.breaks > 0 && (mayBreak || wasBroken))) {
        if (open.length > 0 && token.text !== ')') open[open.length - 1] = true;
        text += `\n${continuation}${INDENT.repeat(open.filter(Boolean).length)}`;
      } else if (token.isComment || (!isTight && (isLoose || token.isSpaced || /^@[\w-]+$/.test(before.text)))) {
        text += ' ';
      }
    }
    if (token.text === '(') open.push(false);
    text += tidy(token);
  }
  return text;
}

function oneLine(item: Item): string {
  if (isComment(item)) return headOf(item, '');
  return item.block ? `${headOf(item, '')} ${oneLineBlock(item.block.items)}` : `${headOf(item, '')};`;
}

function oneLineBlock(items: readonly Item[]): string {
  return items.length === 0 ? '{}' : `{ ${items.map(oneLine).join(' ')} }`;
}

function entryOf(item: Item, indent: string): Entry {
  const entry = { head: indent + headOf(item, indent), remark: '', followsBlank: (item.head[0] as Token).breaks > 1 };
  if (!item.block) return { ...entry, head: isComment(item) ? entry.head : `${entry.head};` };
  const { items, isOneLine } = item.block;
  const inlineBlock = oneLineBlock(items);
  const lastLine = entry.head.slice(entry.head.lastIndexOf('\n') + 1);
  if (items.length === 0 || (isOneLine && lastLine.length + 1 + inlineBlock.length <= LINE_WIDTH))
    return { ...entry, inlineBlock };
  const [first] = items as [Item];
  const hasRemark = isComment(first) && first.head[0]?.breaks === 0;
  const opening = hasRemark ? `{ ${headOf(first, '')}` : '{';
  const lines = [opening, ...layOut(items.slice(hasRemark ? 1 : 0), indent + INDENT), `${indent}}`];
  return { ...entry, head: `${entry.head} ${lines.join('\n')}` };
}

/** Lines up the blocks of one-line rules that follow one another. */
function align(entries: readonly Entry[], indent: string): void {
  const runs: Entry[][] = [[]];
  for (const entry of entries) {
    const { head, inlineBlock, followsBlank } = entry;
    const isRule = inlineBlock !== undefined && !head.includes('\n') && !head.trimStart().startsWith('@');
    if (followsBlank || !isRule) runs.push([]);
    if (isRule && head.length <= indent.length + MAX_ALIGNED_WIDTH) runs.at(-1)?.push(entry);
  }
  for (const run of runs) {
    const width = run.reduce((widest, { head }) => Math.max(widest, head.length), 0);
    for (const entry of run)
      if (width + 1 + (entry.inlineBlock as string).length <= LINE_WIDTH) entry.head = entry.head.padEnd(width);
  }
}

export function layOut(items: readonly Item[], indent = ''): string[] {
  const entries: Entry[] = [];
  for (const [index, item] of items.entries()) {
    const [previous, earlier] = [entries.at(-1), items[index - 1]?.head[0]];
    const staysOnLine = isComment(item) && item.head[0]?.breaks === 0 && earlier && !isLineComment(earlier);
    if (previous && staysOnLine) previous.remark += ` ${headOf(item, '')}`;
    else entries.push(entryOf(item, indent));
  }
  align(entries, indent);
  return entries.flatMap(({ head, inlineBlock, remark, followsBlank }, index) => [
    ...(followsBlank && index > 0 ? [''] : []),
    `${head}${inlineBlock ? ` ${inlineBlock}` : ''}${remark}`,
  ]);
}
