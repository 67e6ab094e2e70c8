import { Mistake, type Source, type Span } from './diagnostic';
import { STRING } from './mask';

const MAX_LIST_LENGTH = 65_536;
const MAX_SELECTORS = 100_000;
const MAX_DECLARATIONS = 500_000;

export function checkListLength(span: Span): void {
  if (span.end - span.start <= MAX_LIST_LENGTH) return;
  throw new Mistake(
    'limit-exceeded',
    span,
    `this selector is longer than ${MAX_LIST_LENGTH} characters`,
    'split the rule',
  );
}

/** Counts what one file asks to be compiled. A declaration counts once for each selector of its rule. */
export class Size {
  private selectors = 0;
  private declarations = 0;

  get isExceeded(): boolean {
    return this.selectors > MAX_SELECTORS || this.declarations > MAX_DECLARATIONS;
  }

  add(selectors: number, declarations: number, span: Span): void {
    this.selectors += selectors;
    this.declarations += declarations;
    if (!this.isExceeded) return;
    const excess =
      this.selectors > MAX_SELECTORS
        ? `${MAX_SELECTORS} selectors`
        : `${MAX_DECLARATIONS} declarations, counting each once for every selector`;
    throw new Mistake('limit-exceeded', span, `the file has more than ${excess}`, 'merge or remove some');
  }
}

/** Refuses a file that is too large even as written, before PostCSS builds a tree a hundred times its size. */
export function checkWrittenSize(source: Source, masked: string): void {
  if (masked.length <= MAX_SELECTORS) return;
  const size = new Size();
  let [start, depth, commas] = [0, 0, 0];
  for (const { 0: piece, index } of masked.matchAll(new RegExp(`${STRING}|[{};,()]`, 'g'))) {
    if (piece === '(') depth++;
    else if (piece === ')') depth--;
    else if (piece === ',' && depth === 0) commas++;
    else if ('{};'.includes(piece)) {
      const text = masked.slice(start, index).trimStart();
      const span = { source, start: index - text.length, end: index - text.length + text.trimEnd().length };
      if (piece === '{') checkListLength(span);
      if (/^[^@]/.test(text)) size.add(piece === '{' ? commas + 1 : 0, piece === '{' ? 0 : 1, span);
      [start, commas] = [index + 1, 0];
    }
  }
}
