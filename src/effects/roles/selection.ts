import { own } from '../catalogue/spec';
import type { Filter } from '../effect';
import { isKnown } from '../holes';
import { EVERYTHING, within } from '../tree';
import { each, type Role, type Use } from '../use';

function include(use: Use, word: string, filter: Filter, exclusive = false): void {
  use.selections.push({ filter: isKnown(word) ? filter : EVERYTHING, includes: true, exclusive });
}

/** An option with the flag `reinclude` may take any exclusion back. */
function exclude(use: Use, word: string, filter: Filter): void {
  if (isKnown(word) && !use.has('reinclude')) use.selections.push({ filter, includes: false });
}

function glob(use: Use, word: string, anyCase = use.has('glob-case-insensitive')): void {
  if (word.startsWith('!')) exclude(use, word, within({ glob: word.slice(1), anyCase }));
  else include(use, word, { glob: word, anyCase }, true);
}

function fileType(use: Use, word: string): void {
  const globs = use.has('type-add') ? undefined : own(use.scene.catalogue.table('file-types'), word);
  include(use, word, globs ? { any: globs.split(' ').map((name) => ({ name })) } : EVERYTHING, true);
}

/** Of several, the last holds. */
function maxDepth(use: Use, word: string): void {
  if (word === use.given('max-depth').at(-1) && /^\d+$/.test(word)) exclude(use, word, { minDepth: Number(word) + 1 });
}

/** These narrow what a recursive program touches. */
export const SELECTION_ROLES = {
  include: each((use, name) => include(use, name, { name })),
  exclude: each((use, name) => exclude(use, name, { name })),
  'exclude-folder': each((use, word) => {
    exclude(use, word, { below: { all: [{ minDepth: 1 }, { name: word.replace(/\/$/, '') }] } });
  }),
  /** Leaves out a file, or a folder with all that it holds. */
  'exclude-tree': each((use, word) => exclude(use, word, within({ glob: word }))),
  'exclude-path': each((use, path) => exclude(use, path, { path: path.replace(/^\.\//, ''), prefix: '' })),
  glob: each((use, word) => glob(use, word)),
  'glob-any-case': each((use, word) => glob(use, word, true)),
  /** The Grep tool takes several in one string. */
  globs: each((use, word) => {
    const globs = word.split(/\s+/).flatMap((part) => (part.includes('{') ? [part] : part.split(',')));
    for (const one of globs.filter(Boolean)) glob(use, one);
  }),
  'file-type': each(fileType),
  'max-depth': each(maxDepth),
} satisfies Record<string, Role>;
