// What the programs print that search, count and cut lines.
import type { Filter } from '../effect';
import { isKnown, type Place } from '../holes';
import { wildcardsFor } from '../regexp';
import { EVERYTHING } from '../tree';
import type { Use } from '../use';
import { firstFields, found, foundFiles, hole, line, numbers, type Printer, records, sourceOf } from './output';

/** Past these, a list of paths is not narrowed, so that a long pipeline stays quick. */
const MAX_PLACES = 64;
const MAX_PATTERNS = 32;
const MAX_FILTER_LENGTH = 10_000;

const FILTER_FLAGS = ['regexp', 'invert-match', 'ignore-case', 'extended-regexp', 'fixed-strings'];

/** Some of the lines of its input, whole. */
function someLines(use: Use, narrow = (place: Place): Place => place): string | undefined {
  const { holes } = use.scene;
  const input = use.stdin?.trimEnd();
  if (input === undefined || use.effects.length > 0) return undefined;
  const only = holes.only(input);
  if (only?.kind === 'paths') {
    const places = only.onePerLine && only.places.length <= MAX_PLACES ? only.places.map(narrow) : only.places;
    return only.cwd === use.cwd ? found(use, places, only.onePerLine) : undefined;
  }
  if (only?.kind === 'name' || (only?.kind === 'text' && only.firstField)) return use.stdin;
  return line(holes.choice(sourceOf(use), [...input.split('\n'), ''], true));
}

/** What is left of a place once a search has gone through the list of its paths. */
function matching(use: Use, place: Place): Place {
  const { tree, spelled: prefix } = place;
  if (!tree || prefix === undefined || [...use.args.flags].some((flag) => !FILTER_FLAGS.includes(flag))) return place;
  const syntax = use.has('fixed-strings') ? 'fixed' : use.has('extended-regexp') ? 'extended' : 'basic';
  const patterns = use.has('regexp') ? use.values('regexp') : use.args.operands.slice(0, 1);
  if (patterns.length > MAX_PATTERNS) return place;
  const wildcards = patterns.flatMap((pattern) => wildcardsFor(pattern, syntax) ?? [undefined]);
  if (wildcards.includes(undefined)) return place;
  const anyCase = use.has('ignore-case');
  const test: Filter = { any: (wildcards as string[]).map((path) => ({ path, prefix, anyCase })) };
  const filter = { all: [tree.filter ?? EVERYTHING, use.has('invert-match') ? { not: test } : test] };
  if (JSON.stringify(filter).length > MAX_FILTER_LENGTH) return { ...place, spelled: undefined };
  return { ...place, tree: { ...tree, filter } };
}

function searchedWords(use: Use): readonly string[] {
  return use.args.operands.slice(use.has('regexp', 'file') ? 0 : 1);
}

/** How a search will write each path that it was given, where that is sure. */
function spellings(use: Use): Map<string | undefined, string | undefined> {
  const byPath = new Map<string | undefined, string | undefined>();
  const words = searchedWords(use);
  for (const word of words.every(isKnown) && !use.has('null') ? words : []) {
    const path = use.pathOf(word);
    byPath.set(path, byPath.has(path) || word.endsWith('//') ? undefined : word);
  }
  return byPath;
}

/** Whether a search puts the file's name before each line; undefined if that depends on how many files there are. */
function namesFiles(use: Use): boolean | undefined {
  if (!use.args.areListed) return undefined;
  const [always, never] = [use.has('with-filename'), use.has('no-filename')];
  if (always || never) return always && never ? undefined : always;
  const { holes, files } = use.scene;
  if (use.args.operands.some((word) => holes.isMany(word))) return undefined;
  const [first, second] = searchedWords(use);
  if (second !== undefined) return true;
  if (!use.behaviour.recursive || !use.effects.some((effect) => effect.kind !== 'read' || effect.tree)) return false;
  const path = use.pathOf(first ?? '.');
  return (path !== undefined && files.isFolder(path) === true) || undefined;
}

/** The names of some of the files that it reads. */
function paths(use: Use): string | undefined {
  const reads = use.effects.filter((effect) => effect.kind === 'read');
  if (reads.length === 0 || reads.length < use.effects.length) return undefined;
  const spelled = spellings(use);
  return foundFiles(
    use,
    reads.map(({ path, tree }) => ({ path, tree, spelled: spelled.get(path) })),
  );
}

const matches: Printer = (use) => {
  const isNamed = namesFiles(use);
  if (isNamed === undefined) return undefined;
  if (isNamed) return records(use, paths(use), ':');
  if (use.has('line-number')) return records(use, numbers(use), ':');
  return use.has('only-matching', 'byte-offset') ? undefined : someLines(use, (place) => matching(use, place));
};

export const LINE_PRINTERS = {
  lines: (use) => someLines(use),
  matches,
  paths,
  count: (use) => (namesFiles(use) === false ? line(hole(use, 'name')) : undefined),
  totals: (use, operands) =>
    operands.length + use.effects.length === 0 ? line(hole(use, 'name')) : records(use, numbers(use), ' '),
  field: (use, operands) =>
    operands.length === 0 && use.values('fields').join() === '1'
      ? firstFields(use, use.values('delimiter').at(-1))
      : undefined,
} satisfies Record<string, Printer>;
