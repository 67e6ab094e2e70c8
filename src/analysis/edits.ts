import { Problems, type Source, type Span, textOf } from '../language/diagnostic';
import { mask } from '../language/mask';
import { QUOTED } from '../patterns/quoting';

export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

type Range = Pick<Span, 'start' | 'end'>;

/** A reason is all that a block may hold and still say nothing. */
const EMPTY_BLOCK = String.raw`\{[\s;]*(?:justification\s*:(?:${QUOTED}|[^{};"'])*(?:;[\s;]*)?)?\}`;
const STRUCTURE = new RegExp(`${QUOTED}|(${EMPTY_BLOCK})|([{};])`, 'g');

/** Takes text out of one rule or block, and keeps every comment. */
export class Cutter {
  /** A line break, and the block's indent. */
  readonly newLine: string;
  private readonly text: string;

  constructor(
    { source, start }: Span,
    private readonly comments: readonly Span[],
  ) {
    this.text = source.text;
    const indent = /^[ \t]*/.exec(this.text.slice(this.lineStart(start)))?.[0];
    this.newLine = (this.text.includes('\r\n') ? '\r\n' : '\n') + indent;
  }

  keepingComments(start: number, end: number): TextEdit {
    const comments = this.comments.filter((comment) => start <= comment.start && comment.end <= end);
    return { start, end, text: comments.map((comment) => textOf(comment).trimEnd() + this.newLine).join('') };
  }

  /** Also takes the space, or the line, that would be left over. */
  cut({ start, end }: Range): TextEdit {
    const edit = this.keepingComments(start, end);
    if (edit.text !== '') return edit;
    const [rest = '', lineEnd] = /^[ \t]*(\r?\n|$)?/.exec(this.text.slice(end)) ?? [];
    const from = this.lineStart(start);
    if (lineEnd === undefined) return { ...edit, end: end + rest.length };
    const before = this.text.slice(from, start);
    if (before.trim() !== '') return { ...edit, start: from + before.trimEnd().length };
    // Two blank lines would meet.
    const blank = /(?:^|\n\r?\n)$/.test(this.text.slice(0, from))
      ? /^\r?\n/.exec(this.text.slice(end + rest.length))?.[0]
      : '';
    return { start: from, end: end + rest.length + (blank?.length ?? 0), text: '' };
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }
}

/** Cuts the empty blocks that hold one of these offsets. Any other was written that way. */
function emptiedBlocks(source: Source, edited: readonly number[]): TextEdit[] {
  const { text, comments } = mask(source, new Problems());
  const cuts: TextEdit[] = [];
  let statement = 0;
  for (const { 0: piece, 1: emptyBlock, 2: punctuation, index } of text.matchAll(STRUCTURE)) {
    const end = index + piece.length;
    if (emptyBlock && edited.some((offset) => index < offset && offset < end)) {
      const block = { source, start: statement + text.slice(statement, end).search(/\S/), end };
      cuts.push(new Cutter(block, comments).cut(block));
    }
    if (emptyBlock || punctuation) statement = end;
  }
  return cuts;
}

/** The text after the edits, without the blocks that they leave empty. */
export function applyEdits(source: Source, edits: readonly TextEdit[]): string {
  if (edits.length === 0) return source.text;
  const edited: number[] = [];
  let [text, at] = ['', 0];
  for (const edit of edits.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    // Two cuts may both claim the space between them.
    text += source.text.slice(at, Math.max(at, edit.start));
    edited.push(text.length);
    text += edit.text;
    at = Math.max(at, edit.end);
  }
  const result = { ...source, text: text + source.text.slice(at) };
  return applyEdits(result, emptiedBlocks(result, edited));
}
