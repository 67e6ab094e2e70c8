import { dirname } from 'node:path';
import type { Tree } from '../effect';
import { targetAt } from '../entries';
import { mayFindNothing } from '../found';
import { isKnown, type Place } from '../holes';
import { foundFiles } from '../programs/output';
import { URL_START, visit } from '../urls';
import { each, type Role, type Use } from '../use';
import { hasWildcard } from '../wildcard';

/** For most programs `-` is a standard stream, and no file. */
function eachFile(play: (use: Use, word: string) => void): Role {
  return each((use, word) => word === '-' || play(use, word));
}

/** A role whose words mean nothing alone: another role asks for them. */
export const setting: Role = () => {};

export function read(use: Use, word: string): void {
  use.touch('read', word, { tree: use.tree(word) });
}

export function edit(use: Use, word: string): void {
  read(use, word);
  const path = use.pathOf(word);
  if (use.tree() || path === undefined || use.scene.files.isFolder(path) !== true)
    use.touch('write', word, { tree: use.tree() });
}

/** An argument of a program that we do not see into: it counts if it names a file that is there, or a URL. */
export function mention(use: Use, word: string): void {
  const value = word.replace(/^(?:[\w.-]*=)?@?/, '').replace(/::.*/s, '');
  if (URL_START.test(value)) return void visit(use, value, { possible: true });
  for (const text of new Set([word, value])) {
    for (const place of text.length > 1024 ? [] : (use.locate(text) ?? [])) {
      const path = use.scene.files.detour(place.path, true) ?? place.path;
      if (place.tree || targetAt(path)?.isFile()) use.touchPlace('read', place);
    }
  }
}

function makeFolder(use: Use, word: string): void {
  for (const place of use.locate(word) ?? [undefined]) {
    if (!place) use.touch('write', word);
    else if (use.scene.files.isFolder(place.path) !== true) use.touchPlace('write', place, { folder: true });
  }
}

function removeEmptyFolder(use: Use, word: string): void {
  const tree = { filter: { maxDepth: 0 } };
  use.touch('delete', word, { tree });
  if (!use.has('parents')) return;
  for (let above = dirname(word); above !== dirname(above); above = dirname(above))
    use.touch('delete', above, { tree });
}

export function changeFolder(use: Use, word: string): void {
  if (word !== '') use.cwd = use.pathOf(word) ?? use.scene.holes.unknown(use.scene.holes.show(word));
}

/** The pattern's matches, as a tree below its last literal folder. */
function touchGlob(use: Use, kind: 'read' | 'write', word: string): void {
  const start = word.search(/[*?[{]/);
  if (start < 0) return void use.touch(kind, word, { tree: {} });
  const cut = word.lastIndexOf('/', start) + 1;
  if (word.includes('..', cut)) use.unknown(kind, `what ${use.quote(word)} matches cannot be known`);
  const tree: Tree = { filter: { glob: `/${word.slice(cut)}` }, links: 'open' };
  // A formatter has its own list of files to leave alone.
  use.touch(kind, word.slice(0, cut) || '.', { tree, ...(kind === 'write' && { possible: true }) });
}

function numbered(use: Use, prefix: string): void {
  use.touch('write', prefix + use.scene.holes.unknown('*', 'name'));
}

/** A search that is handed an empty list of paths goes through the folder that it runs in. */
function readInstead(use: Use, words: readonly string[]): void {
  if (words.length > 0 && words.every((word) => !isKnown(word) && mayFindNothing(use.scene, word)))
    use.touch('read', '.', { tree: use.tree('.'), possible: true });
}

/** With no path, a search tool takes its input if that is a pipe, and else the folder that it runs in. */
function searched(use: Use, words: readonly string[]): readonly string[] {
  const isPiped = use.stdin && !/^[<>](?:&|\/dev\/)/.test(use.scene.holes.only(use.stdin)?.source ?? '');
  return words.length > 0 || isPiped ? words.filter((word) => word !== '-') : ['.'];
}

/** The same tree below each folder, or with none below the one that it runs in. Undefined if one cannot be known. */
export function treesAt(use: Use, folders: readonly string[], tree: Tree | undefined): Place[] | undefined {
  const places = (folders.length > 0 ? folders : ['']).map((word) => {
    const starts = use.locate(word || '.');
    if (starts?.some((start) => start.tree)) return undefined;
    return starts?.map((start) => ({ ...start, tree, ...(isKnown(word) && { spelled: word }) }));
  });
  return places.includes(undefined) ? undefined : (places.flat() as Place[]);
}

export const FILE_ROLES = {
  text: setting,
  read: (use, words) => {
    for (const word of words) if (word !== '-') read(use, word);
    if (use.behaviour.recursive && use.behaviour.default === '.') readInstead(use, words);
  },
  'read-glob': each((use, word) => touchGlob(use, 'read', word)),
  search: (use, words) => {
    for (const word of searched(use, words)) read(use, word);
    readInstead(use, words);
  },
  /** As `search`, but it only lists what it would read. */
  names: (use, words) => {
    const lists =
      words.length > 0 ? words.map((word) => treesAt(use, [word], use.tree(word))) : [treesAt(use, [], use.tree('.'))];
    if (!lists.includes(undefined)) use.output = foundFiles(use, lists.flat() as Place[]);
  },
  /** Comparing folders reads the files in them, even without recursion. */
  compare: eachFile((use, word) =>
    use.touch('read', word, { tree: use.tree() ?? { filter: { maxDepth: 1 }, links: 'open' } }),
  ),
  /** A file of options, which may say anything. */
  config: each((use, word) => {
    if (word !== '-') use.touch('read', word);
    use.unknown('operation', `what ${use.quote(word)} tells ${use.quote(use.name)} to do cannot be known`);
  }),
  /** An option's file, which is read even if the operands are searched in some other way. */
  load: eachFile((use, word) => use.touch('read', word)),
  /** A file that lists other files. */
  list: each((use, word) => {
    if (word !== '-') use.touch('read', word);
    use.unknown('read', `the files that ${use.quote(word)} lists cannot be known`);
  }),
  write: eachFile((use, word) => use.touch('write', word, { whole: true })),
  change: each((use, word) => use.touch('write', word, { tree: use.tree() })),
  edit: each(edit),
  /** A formatter's operand. Which files of a folder it rewrites is its own business. */
  rewrite: eachFile((use, word) => {
    const path = use.pathOf(word);
    if (path === undefined || targetAt(path)?.isFile()) edit(use, word);
    else if (word.includes('{') || hasWildcard(word)) touchGlob(use, 'write', word);
    else if (use.scene.files.isFolder(path) && !/^\.\/?$/.test(word)) use.touch('write', word, { folder: true });
  }),
  delete: each((use, word) => use.touch('delete', word, { tree: use.tree() })),
  /** It is overwritten, then removed. */
  consume: each((use, word) => {
    use.touch('write', word);
    use.touch('delete', word);
  }),
  /** A folder that it empties. */
  clear: each((use, word) => {
    use.touch('delete', word, { tree: {} });
  }),
  /** Where it logs: a file, or a word for a standard stream. */
  log: each((use, word) => /^(?:\d?|true|false|stdout|stderr)$/.test(word) || use.touch('write', word)),
  /** `split`'s input and the prefix of its outputs. */
  split: (use, [input = '-', prefix = 'x']) => {
    if (input !== '-') read(use, input);
    if (use.scene.holes.isMany(input)) numbered(use, input);
    if (!use.has('prefix', 'filter')) numbered(use, use.name === 'csplit' ? 'xx' : prefix);
  },
  folder: each(makeFolder),
  'empty-folder': each(removeEmptyFolder),
  /** The start of the names of files that it makes. */
  prefix: each(numbered),
  chdir: each(changeFolder),
  mention: each(mention),
  variable: each((use, word) => use.step.variables.push(isKnown(word) ? word : '*')),
} satisfies Record<string, Role>;
