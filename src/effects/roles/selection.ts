import { own } from '../catalogue/spec';
import type { Filter } from '../effect';
import { globsIn, widened } from '../globs';
import { isKnown } from '../holes';
import { EVERYTHING, NOTHING, within } from '../tree';
import { each, type Role, type Selection, type Use } from '../use';

type Manner = Pick<Selection, 'from' | 'last' | 'exclusive'>;

function include(use: Use, word: string, filter: Filter, manner: Manner = {}): void {
  use.selections.push({
    ...manner,
    filter,
    includes: true,
    ...(!isKnown(word) && { filter: EVERYTHING, from: undefined }),
  });
}

/** An option with the flag `reinclude` may take any exclusion back. A void one still counts as grep's first filter. */
function exclude(use: Use, word: string, filter: Filter, manner: Manner = {}): void {
  const isVoid = !isKnown(word) || use.has('reinclude');
  use.selections.push({ ...manner, filter, includes: false, ...(isVoid && { filter: NOTHING, from: undefined }) });
}

const named = (name: string): Filter => ({ all: [{ minDepth: 1 }, { name }] });

/** What ripgrep puts before each path below a root when it tries a glob: the way there from where it runs. */
function wayTo(use: Use, root: string): string | undefined {
  const cwd = use.pathOf('.');
  const start = cwd !== undefined && root.startsWith('/') ? `${use.scene.files.real(cwd)}/` : './';
  const folder = root.replace(/\/?$/, '/');
  const way = folder.startsWith(start) ? folder.slice(start.length) : folder;
  return /(?:^|\/)\.?\//.test(way) ? undefined : way;
}

/** With `eitherWay`, a glob with a slash may also start at the root, as it does for some clients' search tools. */
function glob(
  use: Use,
  written: string,
  { anyCase = use.has('glob-case-insensitive'), last = false, eitherWay = false } = {},
): void {
  const [word] = isKnown(written) ? widened(written) : [written];
  if (word === undefined) return;
  const excludes = word.startsWith('!');
  const glob = word.slice(excludes ? 1 : 0);
  const atRoot = { glob, anyCase };
  const placed = (root: string): Filter | undefined => {
    const prefix = wayTo(use, root);
    if (prefix === undefined) return undefined;
    const ways = [{ ...atRoot, prefix }, ...(eitherWay ? [atRoot] : [])];
    return excludes ? within({ all: ways }) : { any: ways };
  };
  const hasFolder = /\/./.test(glob);
  const manner = { last, ...(hasFolder && { from: placed }) };
  if (!excludes) {
    const name = /\{[^}]*\//.test(glob) ? '*' : glob.replace(/^.*\/(?=.)/s, '');
    include(use, word, { glob: name, anyCase }, { ...manner, exclusive: true });
  } else exclude(use, word, !hasFolder || glob.startsWith('**/') ? within(atRoot) : NOTHING, manner);
}

function fileType(use: Use, word: string): void {
  const globs = use.has('type-add') ? undefined : own(use.scene.catalogue.table('file-types'), word);
  include(use, word, globs ? { any: globs.split(' ').map((name) => ({ name })) } : EVERYTHING, { exclusive: true });
}

/** Of several, the last holds. */
function maxDepth(use: Use, word: string): void {
  if (word === use.given('max-depth').at(-1) && /^\d+$/.test(word)) exclude(use, word, { minDepth: Number(word) + 1 });
}

/** For rsync, a leading slash stands above the source, unless that is spelled as a folder's contents. */
function excludeTree(use: Use, glob: string): void {
  if (/^\.\/|\{/.test(glob)) return;
  const filter = within({ glob });
  if (!glob.startsWith('/')) return void exclude(use, glob, filter);
  const from = (root: string): Filter | undefined =>
    /^\.$|\/$/.test(root) && !use.has('relative') ? filter : undefined;
  exclude(use, glob, NOTHING, { from });
}

/** zip tries a pattern on the whole of the name that it stores. */
function excludePath(use: Use, word: string): void {
  const path = word.replace(/^\.\//, '');
  const from = (root: string): Filter | undefined =>
    root.includes('..') ? undefined : { path, prefix: root.replace(/^(?:\.?\/|\.$)+/, '') };
  exclude(use, word, path.startsWith('*') ? { path, prefix: '' } : NOTHING, { from });
}

/** tar tries a pattern on a member's name as it is spelled, and on what follows each slash in that. */
export function excludeMember(use: Use, word: string): void {
  const from = (root: string): Filter =>
    within({ any: [word, `*/${word}`].map((path) => ({ path, prefix: root.replace(/(?<=.)\/$/, '') })) });
  exclude(use, word, within(named(word)), word.startsWith('/') ? {} : { from });
}

/** These narrow what a recursive program touches. */
export const SELECTION_ROLES = {
  include: each((use, name) => include(use, name, { name })),
  exclude: each((use, name) => exclude(use, name, { name })),
  /** A file of patterns, which may leave out nothing. */
  'exclude-list': each((use, word) => {
    if (word !== '-') use.touch('read', word);
    exclude(use, word, NOTHING);
  }),
  'exclude-folder': each((use, word) => exclude(use, word, { below: named(word.replace(/\/$/, '')) }, { last: true })),
  /** These two leave out a file, or a folder with all that it holds. */
  'exclude-name': each((use, word) => exclude(use, word, within(named(word)))),
  'exclude-tree': each(excludeTree),
  'exclude-path': each(excludePath),
  glob: each((use, word) => glob(use, word)),
  'glob-any-case': each((use, word) => glob(use, word, { anyCase: true, last: true })),
  /** The Grep tool takes several in one string. */
  globs: each((use, word) => {
    for (const one of globsIn(word)) glob(use, one, { eitherWay: true });
  }),
  'file-type': each(fileType),
  'max-depth': each(maxDepth),
} satisfies Record<string, Role>;
