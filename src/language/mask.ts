import { isQuoted } from '../patterns/quoting';
import type { Problems, Source, Span } from './diagnostic';

const MAX_NESTING = 32;
const MAX_TOKEN_LENGTH = 4096;

export const STRING = String.raw`"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'`;
const BARE_ID = String.raw`\[[\da-fA-F.]*:[\da-fA-F:.]+\](?::\d+)?|(?:[^\s{},;[\]()>:"'\\\x00-\x1f‘’“”]|\\.|:\d)+`;
const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|(?<!:)//[^\r\n]*`;
const STRAY = String.raw`["'‘’“”\\\x00-\x08\x0b\x0e-\x1f\x7f-\xa0\u2000-\u200f\u2028-\u202f\u2060-\u2069\u3000\ufeff]`;
const PIECE = new RegExp(`${COMMENT}|${STRING}|#(?:${STRING}|${BARE_ID})|#[^\\r\\n]*|[{}()[\\]]|${STRAY}`, 'g');

const WHOLE_ID = new RegExp(`^#(?:${STRING}|${BARE_ID})$`);

type Fault = readonly [message: string, help: string, code?: string];

const TOO_DEEP: Fault = [`nesting is deeper than ${MAX_NESTING} levels`, 'flatten the rules', 'limit-exceeded'];

interface Masked {
  /** As long as the source, so that every offset holds for both. */
  readonly text: string;
  readonly comments: readonly Span[];
  /** False if the structure is too broken to be worth parsing. */
  readonly isSound: boolean;
}

const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));

function describeStray(char: string): Fault {
  if (`"'`.includes(char)) return ['this string is never closed', `add the closing ${char} on the same line`];
  if ('‘’“”'.includes(char)) return [`\`${char}\` is a curly quote`, 'use straight quotes: `"`'];
  if (char === '\\') return ['unexpected `\\`', 'separate folders with `/`, and put other backslashes in a string'];
  if (char === '\0') return ['the file holds NUL bytes', 'save it as UTF-8'];
  const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return [`invisible character U+${code}`, 'delete it, or replace it with a plain space'];
}

/** Why a comment, string, id or stray character would be misread. `open` holds the brackets around it. */
function faultOf(piece: string, before: string, after: string, open: readonly string[]): Fault | undefined {
  if (piece.startsWith('//')) return undefined;
  if (piece.startsWith('/*')) {
    if (open.length > 0 && open.at(-1) !== '{' && /[^\s,"'()]/.test(before))
      return ['`/*` here opens a comment', 'put the pattern in quotes'];
    return piece.slice(2).endsWith('*/') ? undefined : ['this comment is never closed', 'add `*/`'];
  }
  if (piece.length > MAX_TOKEN_LENGTH)
    return [`this is longer than ${MAX_TOKEN_LENGTH} characters`, 'shorten or split it', 'limit-exceeded'];
  if (!piece.startsWith('#')) return piece.length > 1 ? undefined : describeStray(piece);
  if (/^#[‘’“”]/.test(piece)) return describeStray(piece[1] as string);
  if (!WHOLE_ID.test(piece))
    return ['expected an id after `#`', 'quote an id that holds spaces, colons or brackets: `#"my file"`'];
  if (after !== '://') return undefined;
  return ['an id cannot be a URL', 'write `#host` or `#host:port`, without a scheme or path', 'invalid-id'];
}

/**
 * Hides from PostCSS what it would misread: comments become spaces, and ids, which here hold dots and slashes, become
 * `#xxx`. What would silently change the meaning of a rule is reported.
 */
export function mask(source: Source, problems: Problems, start = 0, end = source.text.length): Masked {
  const comments: Span[] = [];
  const open: string[] = [];
  const original = source.text.slice(start, end);
  let [text, isSound] = ['', true];
  for (const { 0: piece, index } of original.matchAll(PIECE)) {
    if ('})]'.includes(piece)) {
      open.pop();
      continue;
    }
    const isOpening = '{(['.includes(piece);
    if (isOpening && open.push(piece) <= MAX_NESTING) continue;
    const next = index + piece.length;
    const span = { source, start: start + index, end: start + next };
    const before = original[index - 1] ?? '';
    const fault = isOpening ? TOO_DEEP : faultOf(piece, before, original.slice(next, next + 3), open);
    if (/^#(?:\s|$)/.test(piece) && /^$|\s|[;{}]/.test(before)) {
      problems.report('syntax', span, '`#` does not start a comment', 'write `// …` or `/* … */`');
    } else if (fault) {
      if (isSound) problems.report(fault[2] ?? 'syntax', span, fault[0], fault[1]);
      isSound = false;
      if (isOpening)
        return { text: (text + original.slice(text.length, index)).padEnd(original.length), comments, isSound };
    } else if (isQuoted(piece)) continue;
    else if (piece.startsWith('/')) comments.push(span);
    const isId = !fault && piece.startsWith('#');
    text += original.slice(text.length, index) + (isId ? '#'.padEnd(piece.length, 'x') : blank(piece));
  }
  return { text: text + original.slice(text.length), comments, isSound };
}
