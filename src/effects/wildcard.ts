interface WildcardOptions {
  readonly anyCase?: boolean;
  /** `*` and `?` stop at a slash, and `**` does not. */
  readonly paths?: boolean;
}

interface Token {
  readonly accepts: (char: string) => boolean;
  readonly repeats?: boolean;
  /** How many tokens may be passed over from here, for `**` before a slash. */
  readonly skips?: number;
}

const CLASSES: Readonly<Record<string, string>> = {
  alpha: '\\p{L}',
  alnum: '\\p{L}\\d',
  digit: '\\d',
  lower: '\\p{Ll}',
  upper: '\\p{Lu}',
  space: '\\s',
  blank: ' \\t',
  xdigit: '\\da-fA-F',
  punct: '\\p{P}\\p{S}',
};
const PIECES = /\*\*\/|\*+|\[[!^]?\]?(?:\[[:=.][^\]]{1,16}[:=.]\]|[^\]\\]|\\.){0,256}\]|\\.|./gsu;

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern) && (pattern.match(PIECES) ?? []).some((piece) => /^(?:[*?]|\[.)/s.test(piece));
}

export function escapeWildcards(text: string): string {
  return text.replace(/[\\*?[\]]/g, '\\$&');
}

export function unescapeWildcards(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

function bracketTest(piece: string, anyCase: boolean): Token['accepts'] {
  // Equivalence classes and collating symbols depend on the locale.
  if (/.\[[=.]/.test(piece)) return () => true;
  const body = piece.slice(1, -1).replace(/\[:(\w+):\]|^[!^]|\\?(.)/gsu, (whole, name?: string, char?: string) => {
    if (name !== undefined) return CLASSES[name] ?? '\\s\\S';
    if (char === undefined) return '^';
    return whole === '-' ? '-' : `\\u{${char.codePointAt(0)?.toString(16)}}`;
  });
  try {
    const expression = new RegExp(`[${body}]`, anyCase ? 'iu' : 'u');
    return (char) => expression.test(char);
  } catch {
    // A backward range means different things to different programs.
    return () => true;
  }
}

function tokensOf(pattern: string, { anyCase = false, paths = false }: WildcardOptions): Token[] {
  const anything = (): boolean => true;
  const inName = paths ? (char: string): boolean => char !== '/' : anything;
  const literal = (wanted: string): Token => ({
    accepts: (char) => char === wanted || (anyCase && char.toLowerCase() === wanted.toLowerCase()),
  });
  return (pattern.match(PIECES) ?? []).flatMap((piece): Token[] => {
    if (piece === '**/') {
      const folders = [{ accepts: anything, repeats: true }, literal('/')];
      return paths ? [{ accepts: () => false, repeats: true, skips: 3 }, ...folders] : folders;
    }
    if (piece[0] === '*') return [{ accepts: piece === '*' ? inName : anything, repeats: true }];
    if (piece === '?') return [{ accepts: inName }];
    if (piece[0] === '[' && piece.length > 1) return [{ accepts: bracketTest(piece, anyCase) }];
    return [literal(unescapeWildcards(piece))];
  });
}

/** Other programs' patterns, as `fnmatch` reads them. It tracks all positions at once, so no pattern is slow. */
export function wildcard(pattern: string, options: WildcardOptions = {}): (text: string) => boolean {
  const tokens = tokensOf(pattern, options);
  const closed = (positions: Set<number>): Set<number> => {
    for (const position of positions) {
      const token = tokens[position];
      if (token?.repeats) positions.add(position + 1);
      if (token?.skips) positions.add(position + token.skips);
    }
    return positions;
  };
  return (text) => {
    let positions = closed(new Set([0]));
    for (const char of text) {
      const next = new Set<number>();
      for (const position of positions) {
        const token = tokens[position];
        if (token?.accepts(char)) next.add(token.repeats ? position : position + 1);
      }
      if (next.size === 0) return false;
      positions = closed(next);
    }
    return positions.has(tokens.length);
  };
}
