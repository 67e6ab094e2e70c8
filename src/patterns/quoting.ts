import { Failure } from '../system/failure';

/** The source of a regular expression for one string. */
export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;

const ESCAPE = /\\(?:([0-9a-f]{6} ?|[0-9a-f]{1,5} )|(.?))/gis;

function character(hex: string): string {
  const code = Number.parseInt(hex, 16);
  if (code === 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw new Failure(`\`\\${hex.trim()}\` is not a character`, 'write the character itself');
  }
  return String.fromCodePoint(code);
}

/**
 * Resolves CSS escapes. A backslash before a letter is refused unless it plainly starts a code point (`\e9 `): CSS would
 * read `src\build` as `src`, a control character and `uild`. With `keep`, escaped punctuation stays escaped.
 */
function unescapeText(text: string, keep = false): string {
  return text.replace(ESCAPE, (whole, hex?: string, char?: string) => {
    if (hex) return (keep ? '\\' : '') + character(hex);
    if (!char || /[\p{L}\p{N}]/u.test(char)) {
      throw new Failure(`\`${whole}\` is not an escape`, 'separate folders with `/`; write `\\\\` for a backslash');
    }
    return keep && !`"'`.includes(char) ? whole : char;
  });
}

export function isQuoted(text: string): boolean {
  return /^["']/.test(text);
}

/** The value of a string or bare word as written. */
export function unquote(text: string, keep = false): string {
  return unescapeText(isQuoted(text) ? text.slice(1, -1) : text, keep);
}

/** Any text as a string of the language. */
export function quote(text: string): string {
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(/[\x00-\x1f\x7f-\x9f\u2028\u2029]/g, (char) => `\\${char.charCodeAt(0).toString(16)} `);
  return `"${escaped}"`;
}

const BARE_IDS = { name: /^[\w-]+$/, place: /^[\w./~@+-]+(?::\d+)?$/ };

/** An id, in quotes if it needs them. In a name, a dot would start a class; a place is a path or an address. */
export function idText(id: string, kind: keyof typeof BARE_IDS = 'name'): string {
  return BARE_IDS[kind].test(id) ? id : quote(id);
}
