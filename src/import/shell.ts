import { MASK, redactCommand, redactWord } from '../journal/redact';

/** One word of a `Bash(…)` rule, without its quotes. */
export interface Word {
  /** With `*` for each wildcard. */
  readonly text: string;
  /** It cannot go into a policy as it is: it may hold a credential or free text, or a quote, or the shell would expand it. */
  readonly flaw?: 'credential' | 'expansion';
}

export interface ShellPattern {
  /** The simple commands, without their redirects. */
  readonly commands: readonly (readonly Word[])[];
  readonly hasRedirect: boolean;
  /** Safe to print. */
  readonly shown: string;
}

const PIECE = /\d*[<>]+&?|[|&;\n]+|(?:\\.?|"(?:[^"\\]|\\.)*"|'[^']*'|[^\s|&;<>])+/gs;
const isRedirect = (piece: string): boolean => /^\d*[<>]+&?$/.test(piece);
const isSeparator = (piece: string): boolean => /^[|&;\n]+$/.test(piece);

function readWord(piece: string, home: string): Word {
  const spelled = piece.replace(/^(?:~|"?\$HOME\b"?|"?\$\{HOME\}"?)(?=\/|\*|$)/, () => home);
  const text = spelled.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
  const isPlain = !/[$`"'\\(){}\x00-\x1f]/.test(text);
  return isPlain ? { text } : { text, flaw: 'expansion' };
}

/** The words as the journal would keep them, with wildcards spared. Assignments may come before the program. */
function masked(texts: readonly string[]): string[] {
  const start = Math.max(
    0,
    texts.findIndex((text) => !/^\w+=/.test(text)),
  );
  const kept = [...texts.slice(0, start).map(redactWord), ...redactCommand(texts.slice(start))];
  return texts.map((text, index) => (text.replace(/\*+$/, MASK) === kept[index] ? text : (kept[index] ?? MASK)));
}

function readCommand(pieces: readonly string[], home: string): { words: Word[]; shown: string } {
  const words = pieces.map((piece) => readWord(piece, home));
  const texts = words.map(({ text }) => text);
  const kept = masked(texts);
  // Every argument of `echo` or `sed` is masked, even an option.
  const masksAll = masked([texts[0] ?? '', 'x'])[1] !== 'x';
  const isSecret = (text: string, index: number): boolean =>
    kept[index] !== text && !(masksAll && /^-[a-z*-]+$/i.test(text));
  return {
    words: words.map((word, index) =>
      isSecret(word.text, index) ? { ...word, flaw: word.flaw ?? 'credential' } : word,
    ),
    shown: pieces.map((piece, index) => (kept[index] === texts[index] ? piece : kept[index])).join(' '),
  };
}

/** Reads the inside of `Bash(…)`. The old ending `:*` means ` *`. */
export function readShellPattern(pattern: string, home: string): ShellPattern {
  const pieces: string[] = pattern.replace(/(?<=\S):\*$/, ' *').match(PIECE) ?? [];
  const commands: Word[][] = [];
  const shown: string[] = [];
  for (let start = 0; start <= pieces.length; ) {
    const length = [...pieces.slice(start), ';'].findIndex((piece) => isSeparator(piece) || isRedirect(piece));
    const command = readCommand(pieces.slice(start, start + length), home);
    // What follows a heredoc's operator is data.
    if (pieces[start - 1]?.includes('<<')) return { commands, hasRedirect: true, shown: [...shown, MASK].join(' ') };
    if (!isRedirect(pieces[start - 1] ?? '')) commands.push(command.words);
    shown.push(command.shown, pieces[start + length] ?? '');
    start += length + 1;
  }
  return {
    commands: commands.filter((words) => words.length > 0),
    hasRedirect: pieces.some(isRedirect),
    shown: shown.filter(Boolean).join(' '),
  };
}
