import { basename } from 'node:path';
import { shippedEntry } from '../effects/catalogue/shipped';
import { Catalogue } from '../effects/catalogue/spec';
import { parseArguments } from '../effects/programs/arguments';
import { Scene } from '../effects/scene';
import { product } from '../patterns/limits';
import { idText, quote } from '../patterns/quoting';
import type { Places } from './paths';

/** A test of one parsed command. */
export interface CommandTest {
  readonly words: readonly string[];
  /** Further simple selectors. */
  readonly extra: string;
}

/** A command as `:command()` sees it: no folder, no global options, and subcommands under their own names. */
interface Parsed {
  readonly words: readonly string[];
  readonly globalFlags: readonly string[];
  /** It has a subcommand, before which its options could stand, and no wildcard or flag of its own. */
  readonly isFlagless?: boolean;
  /** Where a subcommand could still follow: the words up to there. */
  readonly openPrefix?: readonly string[];
}

const MAX_INNER_WILDCARDS = 4;
const isOption = (word: string): boolean => /^-./.test(word);

/** The words hold no quotes or backslashes. */
export const patternOf = (words: readonly string[]): string =>
  words.map((word) => word.replace(/[^*]+/g, (text) => (text.includes(' ') ? `'${text}'` : text)) || "''").join(' ');
const commandTest = (words: readonly string[]): string => `:command(${quote(patternOf(words))})`;
export const squeezed = (words: readonly string[]): string[] =>
  words.filter((word, index) => word !== '*' || words[index - 1] !== '*');

export function selectorOf({ words, extra }: CommandTest): string {
  const [name = '*', second] = words;
  if (words.length === 1 && name === '*') return `exec${extra}`;
  return `exec${words.length === 2 && second === '*' && !name.includes('*') ? `#${idText(name)}` : commandTest(words)}${extra}`;
}

/** In the source a wildcard crosses spaces, so one inside a word has a form for each way in which it could. */
function spanningForms(word: string): string[][] {
  const parts = word.split('*');
  const inner = parts.slice(1, -1).length + 1 - Number(parts[0] === '') - Number(parts.at(-1) === '');
  if (word === '*' || inner > MAX_INNER_WILDCARDS) return [['*']];
  const forms = parts.slice(1).reduce(
    (starts, part, index) => {
      const isOuter = (index === 0 && parts[0] === '') || (index === parts.length - 2 && part === '');
      return product(
        starts,
        isOuter ? [`*\0*\0*${part}`] : [`*${part}`, `*\0*\0*${part}`],
        (start, end) => start + end,
      );
    },
    [parts[0] as string],
  );
  return forms.map((form) => form.split('\0'));
}

/**
 * The words, and each way in which some of them could lie in one quoted argument. Its quotes are no part of the
 * pattern, so that needs a wildcard on either side.
 */
function quotedForms(words: readonly string[]): (readonly string[])[] {
  const all = words.join('\0').split('*');
  // The forms double with each part, so a very long pattern is known by its start.
  const parts = all.length > MAX_INNER_WILDCARDS + 2 ? [...all.slice(0, MAX_INNER_WILDCARDS + 1), ''] : all;
  const options = parts.map((part, index) =>
    index > 0 && index < parts.length - 1 && part.includes('\0') ? [part, part.replaceAll('\0', ' ')] : [part],
  );
  return options
    .reduce((starts, ends) => product(starts, ends, (start, end) => `${start}*${end}`))
    .map((form) => form.split('\0'));
}

const anyFlagOf = (flags: readonly string[]): string =>
  `:is(${flags.map((flag) => `[flags~=${quote(flag)}]`).join(', ')})`;

/** The source matches a command's text, and a policy its parsed words. These tests err to one side or the other. */
export class CommandTests {
  private readonly scene: Scene;

  constructor(places: Places) {
    this.scene = new Scene({ ...places, env: {}, catalogue: new Catalogue(shippedEntry) });
  }

  parse([first = '', ...args]: readonly string[]): Parsed {
    const name = basename(first);
    const program = this.scene.catalogue.program(name);
    if (!program?.commands) return { words: [program?.name ?? name, ...args], globalFlags: [] };
    const { path, rest, program: reached } = parseArguments(this.scene, program, args);
    const { flags } = parseArguments(
      this.scene,
      program,
      args.slice(0, args.length - rest.length).filter((word) => word !== '--'),
    );
    const prefix = [program.name ?? name, ...path];
    const hasGlobals = args.length > path.length + rest.length;
    return {
      words: [...prefix, ...rest],
      globalFlags: hasGlobals ? [...flags] : [],
      isFlagless:
        path.length > 0 && !program.ownOptions && !reached.implies && !args.some((word) => /^[-+]|\*/.test(word)),
      openPrefix: reached.commands && prefix,
    };
  }

  /** For the options with a value that a program takes only before its subcommand, as `git -C` is. */
  withLeadingOption(name: string): CommandTest | undefined {
    const { ownOptions, options = {} } = this.scene.catalogue.program(name) ?? {};
    const flags = new Set(Object.values(options).flatMap(({ flag, takes }) => (takes ? flag : [])));
    return ownOptions && flags.size > 0 ? { words: [name, '*'], extra: anyFlagOf([...flags]) } : undefined;
  }

  /**
   * A word after a wildcard could be what `--context` is given in `kubectl --context prod get`, which no rule can see.
   * This tests for such options. Where they may also follow the subcommand, it tells only if none does.
   */
  hidingWords(typed: readonly string[]): { test: CommandTest; isComplete: boolean } | undefined {
    const { words, openPrefix } = this.parse(typed);
    const open = openPrefix ? words.slice(openPrefix.length) : [];
    const mayStartWithOption = open[0]?.startsWith('*') || isOption(open[0] ?? '');
    if (!openPrefix || !mayStartWithOption || open.every((word) => word === '*' || isOption(word))) return undefined;
    const leading = openPrefix.length === 1 ? this.withLeadingOption(openPrefix[0] as string) : undefined;
    const extra = `[flags]:not(${commandTest([...openPrefix, '*', '-*', '*'])})`;
    return { test: leading ?? { words: [...openPrefix, '*'], extra }, isComplete: leading !== undefined };
  }

  /** A test that passes only commands that the words match as text. */
  within(typed: readonly string[]): CommandTest {
    const { words, isFlagless } = this.parse(typed);
    // Otherwise `npm test` would allow `npm --prefix elsewhere test`.
    if (isFlagless) return { words, extra: ':not([flags])' };
    // Our `*` may stand for no word at all. Theirs may only if it is last and alone.
    const isPrefix = words.join('').indexOf('*') === words.join('').length - 1;
    const gaps = isPrefix ? [] : words.flatMap((word, index) => (word === '*' ? [words.toSpliced(index, 1)] : []));
    const tail = /.\*$/.test(words.at(-1) as string) ? ['*'] : [];
    const extra = gaps.length > 0 ? `:not(${gaps.map((gap) => commandTest([...gap, ...tail])).join(', ')})` : '';
    return { words: [...words, ...tail], extra };
  }

  /** Tests that between them pass every command that the words match as text. */
  covering(typed: readonly string[]): CommandTest[] {
    const { words, globalFlags, openPrefix } = this.parse(typed);
    const flagTests = (flags: readonly string[]): string =>
      flags
        .map((flag) => flag.replace(/\*.*/, ''))
        .map((stem, index) => (stem === '' ? '' : `[flags${stem === flags[index] ? '~' : '*'}=${quote(stem)}]`))
        .join('');
    const extra = flagTests(globalFlags);
    const forms = quotedForms(words).flatMap((form) =>
      form.map(spanningForms).reduce((starts, ends) => product(starts, ends, (start, end) => [...start, ...end])),
    );
    const tests = forms.map((form) => ({ words: squeezed(form), extra }));
    const options = openPrefix && words.join('').includes('*') ? words.slice(openPrefix.length).filter(isOption) : [];
    if (!openPrefix || options.length === 0) return tests;
    // These options could come before a subcommand, where `:command()` does not see them.
    const flags = options.flatMap((option) =>
      option.includes('*') && option.startsWith('--')
        ? option.slice(2)
        : this.parse([...openPrefix, option.replace(/\*.*/, ''), '*', '*']).globalFlags,
    );
    return [...tests, { words: [...openPrefix, '*'], extra: extra + flagTests(flags) }];
  }
}
