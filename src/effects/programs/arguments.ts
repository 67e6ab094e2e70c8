import { type Option, own, type Pattern, type Program } from '../catalogue/spec';
import { isKnown, knownStart } from '../holes';
import type { Scene } from '../scene';
import type { Arguments, Given } from '../use';

export interface Parsed extends Arguments {
  /** The entry of the subcommand, if there is one. */
  readonly program: Program;
  /** The subcommands, by their own names and as they were typed. */
  readonly path: readonly string[];
  readonly typed: readonly string[];
  /** The words after the subcommand, or after the global options. */
  readonly rest: readonly string[];
  /** A word that cannot be known, where it could be an option. */
  readonly doubt?: string;
}

const LOOKAHEAD = 64;

/** Shares words out among a pattern's roles. What stands for several words may spill over into later ones. */
export function bind(scene: Scene, { roles, rest }: Pattern, words: readonly string[]): Given[] {
  // The first role is played even with no words, so that a default can stand in.
  if (words.length === 0 && rest === undefined) return roles.slice(0, 1).map((role) => ({ role, words }));
  const after = rest === undefined ? 0 : roles.length - rest - 1;
  const end = Math.max(words.length - after, rest ?? 0);
  return roles.flatMap((role, index) => {
    if (index === rest) {
      const spilled = words.slice(0, index).filter((word) => scene.holes.isMany(word));
      return [{ role, words: [...spilled, ...words.slice(index, end)] }];
    }
    const word = words[rest === undefined || index < rest ? index : end + index - rest - 1];
    if (word === undefined && rest === undefined)
      return words.filter((it) => scene.holes.isMany(it)).map((it) => ({ role, words: [it] }));
    return word === undefined ? [] : [{ role, words: [word] }];
  });
}

/** `tar czf x` is `tar -c -z -f x`. */
function withDashes(program: Program, [first, ...words]: readonly string[]): string[] {
  if (first === undefined) return [];
  if (!/^[A-Za-z]+$/.test(first)) return [first, ...words];
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...(own(program.options, `-${letter}`)?.takes ? words.splice(0, 1) : []),
  ]);
  return [...options, ...words];
}

/** A subcommand with what it takes over from its parent. */
function below(parent: Program, command: Program): Program {
  const { style, always, opaque, options, when = [] } = parent;
  const program = { style, always, opaque, ...command };
  if (parent.ownOptions) return program;
  return { ...program, options: { ...options, ...command.options }, when: [...when, ...(command.when ?? [])] };
}

class Reader implements Parsed {
  readonly flags = new Set<string>();
  readonly given: Given[] = [];
  readonly operands: string[] = [];
  readonly path: string[] = [];
  readonly typed: string[] = [];
  rest: readonly string[];
  separator?: number;
  doubt?: string;
  areListed = true;
  private position = 0;
  /** The last word was an option that the catalogue does not list, so this one may be its value. */
  private afterUnlisted = false;

  constructor(
    private readonly scene: Scene,
    public program: Program,
    private readonly words: readonly string[],
  ) {
    this.rest = words;
    this.doubt = words.find((word) => scene.holes.within(word).some((hole) => hole.kind === 'words'));
    while (this.position < words.length) this.read(words[this.position++] as string);
    if (this.doubt !== undefined) this.areListed = false;
  }

  private read(word: string): void {
    const { style, ordered, options, commands } = this.program;
    const afterUnlisted = this.afterUnlisted;
    this.afterUnlisted = false;
    const ended = style === 'none' || this.separator !== undefined || (ordered && this.operands.length > 0);
    const keyed = word.includes('=') ? /^\w+=/.exec(word)?.[0] : undefined;
    const isDashed = word.length > 1 && word.startsWith('-');
    if (ended) {
      if (!this.subcommandAfterSeparator(word)) this.operands.push(word);
    } else if (word === '--') this.separator = this.operands.length;
    else if (keyed && own(options, keyed)) this.take(own(options, keyed) as Option, word.slice(keyed.length));
    else if (word.startsWith('--') || (style === 'words' && isDashed)) this.long(word);
    else if (isDashed || (word[0] === '+' && own(options, word))) this.bundle(word);
    else if (ordered && afterUnlisted && this.hidesOptions()) this.given.push({ role: 'mention', words: [word] });
    else if (!commands || this.operands.length > 0 || !this.subcommand(word, afterUnlisted)) {
      if (word.startsWith('\0') && !this.scene.holes.isTame(word.replace(/(?<=^\0\d+\0).*/s, ''))) this.doubt ??= word;
      this.operands.push(word);
    }
  }

  /** Whether code follows that the program would run, if the word just read is only an option's value. */
  private hidesOptions(): boolean {
    const rest = this.words.slice(this.position, this.position + LOOKAHEAD);
    const isCode = (word: string): boolean =>
      own(this.program.options, word.startsWith('--') ? (word.split('=')[0] as string) : word.slice(0, 2))?.takes
        ?.roles[0] === 'code';
    return Boolean(rest[0]?.startsWith('-')) && rest.some(isCode);
  }

  /** `umwelt -- approve` is `umwelt approve`. Where operands have a role of their own, as git's do, the word is one. */
  private subcommandAfterSeparator(word: string): boolean {
    const { commands, operands } = this.program;
    const isCandidate = this.operands.length === 0 && operands?.roles[0] === 'mention';
    return isCandidate && own(commands, word) !== undefined && this.subcommand(word, false);
  }

  /** Whether the word was taken. */
  private subcommand(word: string, afterUnlisted: boolean): boolean {
    const { commands } = this.program;
    const name = own(commands, word);
    if (name === undefined) {
      const next = this.words.slice(this.position, this.position + LOOKAHEAD).find((it) => !it.startsWith('-'));
      const isValue =
        (afterUnlisted || word.startsWith('+')) && next !== undefined && own(commands, next) !== undefined;
      if (isValue) this.given.push({ role: 'mention', words: [word] });
      else this.rest = this.words.slice(this.position - 1);
      return isValue;
    }
    this.path.push(name.slice(name.lastIndexOf(' ') + 1));
    this.typed.push(word);
    this.program = below(this.program, this.scene.catalogue.program(name) as Program);
    this.rest = this.words.slice(this.position);
    return true;
  }

  private long(word: string): void {
    const { options = {}, style = 'gnu' } = this.program;
    const split = word.indexOf('=');
    const spelling = split < 0 ? word : word.slice(0, split);
    const value = split < 0 ? undefined : word.slice(split + 1);
    if (!isKnown(spelling)) this.doubt ??= word;
    const exact = own(options, spelling) ?? (style === 'words' ? own(options, spelling.slice(1)) : undefined);
    if (exact) return void this.take(exact, value);
    this.areListed = false;
    const abbreviates = (style === 'gnu' || style === 'tar') && spelling.length > 2;
    const meant = abbreviates ? Object.entries(options).filter(([known]) => known.startsWith(spelling)) : [];
    // A program refuses an ambiguous abbreviation, but it may know fewer options than we do.
    for (const [, option] of meant) this.flags.add(option.flag);
    if (meant[0] && meant.every(([, option]) => option.takes)) return void this.take(meant[0][1], value);
    if (meant.length === 0) this.flags.add(knownStart(spelling).replace(/^-+/, ''));
    if (value !== undefined) this.given.push({ role: 'mention', words: [value] });
    else this.afterUnlisted = meant.length === 0;
  }

  private bundle(word: string): void {
    const whole = own(this.program.options, word);
    if (whole) return void this.take(whole, undefined);
    for (let index = 1; index < word.length; index++) {
      const letter = word[index] as string;
      if (letter === '\0') {
        if (!this.scene.holes.within(word).every((hole) => hole.kind === 'name')) this.doubt ??= word;
        return;
      }
      const option = own(this.program.options, `-${letter}`);
      this.afterUnlisted = !option;
      if (!option) this.areListed = false;
      if (!option?.takes) this.flags.add(option?.flag ?? letter);
      else
        return void this.take(
          option,
          word.slice(index + 1).replace(/^=(?=.)/, this.program.style === 'exact' ? '' : '=') || undefined,
        );
    }
  }

  private take({ flag, takes, optional }: Option, attached: string | undefined): void {
    this.flags.add(flag);
    if (!takes || (optional && attached === undefined)) return;
    const values = attached === undefined ? [] : [attached];
    const wanted = takes.rest === undefined ? takes.roles.length : Number.POSITIVE_INFINITY;
    while (values.length < wanted && this.position < this.words.length)
      values.push(this.words[this.position++] as string);
    for (const given of bind(this.scene, takes, values)) this.given.push({ ...given, flag, at: this.operands.length });
  }
}

/** Sorts a program's arguments into subcommands, options and operands, as the program would. */
export function parseArguments(scene: Scene, program: Program, words: readonly string[]): Parsed {
  return new Reader(scene, program, program.style === 'tar' ? withDashes(program, words) : words);
}
