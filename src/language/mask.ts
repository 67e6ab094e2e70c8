import type { Problems, Source, Span } from './diagnostic';

const MAX_NESTING = 32;
const MAX_TOKEN_LENGTH = 4096;

const STRING = String.raw`"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'`;
const BARE_ID = String.raw`\[[\da-fA-F.]*:[\da-fA-F:.]+\](?::\d+)?|(?:[^\s{},;[\]()>:"'\\\x00-\x1f‘’“”]|\\.|:\d)+`;
const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|(?<!:)//[^\r\n]*`;
const STRAY = String.raw`["'‘’“”\\\x00-\x08\x0b\x0e-\x1f\x7f-\xa0\u2000-\u200f\u2028-\u202f\u2060-\u2069\u3000\ufeff]`;
const PIECE = new RegExp(`${COMMENT}|${STRING}|#(?:${STRING}|${BARE_ID})|#[^\\r\\n]*|[{}()[\\]]|${STRAY}`, 'g');

const WHOLE_ID = new RegExp(`^#(?:${STRING}|${BARE_ID})$`);

export interface Masked {
  /** As long as the source, so that every offset holds for both. */
  readonly text: string;
  readonly comments: readonly Span[];
  /** False if the structure is too broken to be worth parsing. */
  readonly isSound: boolean;
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

function describeStray(char: string): [message: string, help: string] {
  if (`"'`.includes(char)) return ['this string is never closed', `add the closing ${char} on the same line`];
  if ('‘’“”'.includes(char)) return [`\`${char}\` is a curly quote`, 'use straight quotes: `"`'];
  if (char === '\\') return ['unexpected `\\`', 'separate folders with `/`, and put other backslashes in a string'];
  if (char === '\0') return ['the file holds NUL bytes', 'save it as UTF-8'];
  const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return [`invisible character U+${code}`, 'delete it, or replace it with a plain space'];
}

/**
 * Hides from PostCSS what it would misread: comments become spaces, and ids, which here hold dots and slashes, become
 * `#xxx`. What would silently change the meaning of a rule is reported.
 */
export function mask(source: Source, problems: Problems, start = 0, end = source.text.length): Masked {
  const comments: Span[] = [];
  const open: string[] = [];
  const original = source.text.slice(start, end);
  let isSound = true;
  const text = original.replace(PIECE, (piece: string, offset: number) => {
    const span = { source, start: start + offset, end: start + offset + piece.length };
    const refuse = (message: string, help: string, code = 'syntax'): string => {
      if (isSound) problems.report(code, span, message, help);
      isSound = false;
      return blank(piece);
    };
    if (piece.startsWith('/')) {
      if (
        piece.startsWith('/*') &&
        open.length > 0 &&
        open.at(-1) !== '{' &&
        /[^\s,"'()]/.test(original[offset - 1] ?? '')
      ) {
        return refuse('`/*` here opens a comment', 'put the pattern in quotes');
      }
      if (piece.startsWith('/*') && !piece.slice(2).endsWith('*/'))
        return refuse('this comment is never closed', 'add `*/`');
      comments.push(span);
      return blank(piece);
    }
    if (piece.length > MAX_TOKEN_LENGTH) {
      return refuse(`this is longer than ${MAX_TOKEN_LENGTH} characters`, 'shorten or split it', 'limit-exceeded');
    }
    if (/^#(?:\s|$)/.test(piece) && /^$|\s|[;{}]/.test(original[offset - 1] ?? '')) {
      problems.report('syntax', span, '`#` does not start a comment', 'write `// …` or `/* … */`');
      return blank(piece);
    }
    if (piece.startsWith('#')) {
      if (/^#[‘’“”]/.test(piece)) return refuse(...describeStray(piece[1] as string));
      if (!WHOLE_ID.test(piece)) {
        return refuse('expected an id after `#`', 'quote an id that holds spaces, colons or brackets: `#"my file"`');
      }
      if (original.startsWith('://', offset + piece.length))
        return refuse('an id cannot be a URL', 'write `#host` or `#host:port`, without a scheme or path', 'invalid-id');
      return `#${'x'.repeat(piece.length - 1)}`;
    }
    if (piece.length > 1) return piece;
    if ('})]'.includes(piece)) open.pop();
    else if (!'{(['.includes(piece)) return refuse(...describeStray(piece));
    else if (open.push(piece) > MAX_NESTING) {
      return refuse(`nesting is deeper than ${MAX_NESTING} levels`, 'flatten the rules', 'limit-exceeded');
    }
    return piece;
  });
  return { text, comments, isSound };
}
