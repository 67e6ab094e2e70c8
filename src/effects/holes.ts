import type { Tree } from './effect';

/** A path, or with `tree` the entries at and below it. */
export interface Place {
  readonly path: string;
  readonly tree?: Tree;
  readonly possible?: boolean;
  /** How the program that found it writes `path`. */
  readonly spelled?: string;
}

/** What stands before the first separator, in each line of an output such as that of `grep -n`. */
interface Field {
  readonly value: string;
  readonly separator: string;
}

/** What is known about a piece of text whose value is not. */
type Hole = {
  readonly source: string;
} /** Anything. `variable` is set if it is the value that the agent's own environment gives to that name. */ & (
  | { readonly kind: 'text'; readonly variable?: string; readonly firstField?: Field }
  /** Any number of words: unquoted text. */
  | { readonly kind: 'words' }
  /** One word that is no option, such as a branch's name. */
  | { readonly kind: 'word' }
  /** A number, a date, a commit's hash or the random part of a new name. `several` may follow, one to a line. */
  | { readonly kind: 'name'; readonly several?: boolean }
  /** One of these texts, or with `many` any number of them. */
  | { readonly kind: 'choice'; readonly among: readonly string[]; readonly many?: boolean }
  /** One or `many` of the paths that a search found, as they are spelled from `cwd`. */
  | {
      readonly kind: 'paths';
      readonly places: readonly Place[];
      readonly cwd: string;
      readonly many: boolean;
      /** Each is still on a line of its own, so a filter on lines is a filter on paths. */
      readonly onePerLine?: boolean;
      /** The command that is given them does not run if there are none. */
      readonly isNeverEmpty?: boolean;
    }
);

const MARKS = /\0(\d+)\0/g;
const MAX_CHOICES = 256;

export function isKnown(text: string): boolean {
  return !text.includes('\0');
}

/** The text before its first hole. */
export function knownStart(text: string): string {
  return text.split('\0', 1)[0] as string;
}

/**
 * Values stay plain strings, with a mark for each piece that cannot be known. They can then be joined, split and
 * parsed like any other. A mark is a number between two NULs, which no argument of a real program can hold.
 */
export class Holes {
  private readonly holes: Hole[] = [];

  mark(hole: Hole): string {
    return `\0${this.holes.push(hole) - 1}\0`;
  }

  unknown(source: string, kind: 'text' | 'words' | 'word' | 'name' = 'text'): string {
    return this.mark({ kind, source });
  }

  /** One of several texts. Those that a shell could split, or a program take for an option, are not kept. */
  choice(source: string, texts: readonly string[], many = false): string {
    const flat = texts.flatMap((text) => {
      const hole = this.only(text);
      return hole?.kind === 'choice' && !hole.many ? hole.among : [text];
    });
    const among = [...new Set(flat)];
    if (among.length === 1 && !many) return among[0] as string;
    const plain = among.length <= MAX_CHOICES && among.every((text) => !/^-|[\s*?[]/.test(text) && this.isTame(text));
    return plain ? this.mark({ kind: 'choice', source, among, many }) : this.unknown(source, many ? 'words' : 'text');
  }

  /** The hole that is the whole of this text. */
  only(text: string): Hole | undefined {
    return !isKnown(text) && /^\0\d+\0$/.test(text) ? this.holes[Number(text.slice(1, -1))] : undefined;
  }

  within(text: string): Hole[] {
    return isKnown(text) ? [] : [...text.matchAll(MARKS)].map((match) => this.holes[Number(match[1])] as Hole);
  }

  replace(text: string, fill: (hole: Hole, mark: string) => string): string {
    return isKnown(text) ? text : text.replace(MARKS, (mark, index) => fill(this.holes[Number(index)] as Hole, mark));
  }

  /** The text for people, with each hole as it was written. */
  show(text: string): string {
    return this.replace(text, (hole) => hole.source);
  }

  /** Whether no hole could hold syntax or an option. */
  isTame(text: string): boolean {
    return this.within(text).every((hole) => hole.kind !== 'text' && hole.kind !== 'words');
  }

  /** Whether the word could turn out to be several. */
  isMany(text: string): boolean {
    return this.within(text).some((hole) => hole.kind === 'words' || ('many' in hole && hole.many));
  }

  /** Any one of the words that this one may be. */
  single(text: string): string {
    return this.replace(text, (hole, mark) => {
      if (hole.kind === 'words') return this.unknown(hole.source);
      return 'many' in hole && hole.many ? this.asWords(this.mark({ ...hole, many: false })) : mark;
    });
  }

  neverEmpty(text: string): string {
    return this.replace(text, (hole, mark) =>
      hole.kind === 'paths' ? this.mark({ ...hole, isNeverEmpty: true }) : mark,
    );
  }

  /** An output once the shell has taken it for words, which it may join into one line. */
  asWords(text: string): string {
    return this.replace(text, (hole, mark) =>
      hole.kind === 'paths' && hole.onePerLine ? this.mark({ ...hole, onePerLine: false }) : mark,
    );
  }

  /** Whether a line may end within a hole that otherwise holds only digits. */
  hasSeveralNumbers(text: string): boolean {
    return this.within(text).some((hole) => hole.kind === 'name' && hole.several);
  }

  /** A script with digits for its numbers, in each way that could parse differently; undefined if it has other holes. */
  withDigits(script: string): string[] | undefined {
    const choices = this.choices(script);
    if (!choices?.every((text) => this.within(text).every((hole) => hole.kind === 'name'))) return undefined;
    return choices.flatMap((text) =>
      (this.hasSeveralNumbers(text) ? ['1', '', '1\n1'] : ['1']).map((digits) =>
        this.replace(text, (hole) => ('several' in hole ? digits : '1')),
      ),
    );
  }

  /** The texts that the choices in this one allow; undefined if they are too many. */
  choices(text: string): string[] | undefined {
    const done: string[] = [];
    const pending = [text];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (done.length + pending.length > MAX_CHOICES) return undefined;
      const current = next;
      const mark = isKnown(current) ? undefined : current.match(MARKS)?.find((it) => this.only(it)?.kind === 'choice');
      const hole = mark === undefined ? undefined : this.only(mark);
      if (hole?.kind !== 'choice') done.push(current);
      else for (const one of hole.among) pending.push(current.replace(MARKS, (it) => (it === mark ? one : it)));
    }
    return done.reverse();
  }
}
