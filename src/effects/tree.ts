// Filters on the entries of a tree.

import { basename, dirname, join } from 'node:path';
import { resolvePath } from '../../world/paths';
import { braceTokens, expandBraces } from './braces';
import type { Filter } from './effect';
import type { EntryType } from './entries';
import { IgnoreFiles } from './ignores';
import { wildcard } from './wildcard';

export interface Entry {
  /** From the tree's root, which is the empty path. */
  readonly path: string;
  readonly type: EntryType;
}

export const EVERYTHING: Filter = { all: [] };
export const NOTHING: Filter = { any: [] };

/** Holds for an entry that passes the filter, and for all below it. */
export function within(filter: Filter): Filter {
  return { any: [filter, { below: filter }] };
}

function depthOf(path: string): number {
  return path === '' ? 0 : path.split('/').length;
}

function globTest(glob: string, anyCase?: boolean, prefix = ''): (entry: Entry) => boolean {
  const tests = expandBraces(braceTokens(glob)).map((pattern) => {
    const bare = pattern.replace(/\/$/, '');
    const matches = wildcard(bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`, { anyCase, paths: true });
    return (entry: Entry): boolean => (bare === pattern || entry.type === 'folder') && matches(prefix + entry.path);
  });
  return (entry) => entry.path !== '' && tests.some((test) => test(entry));
}

function dotfileTest(root: string): (entry: Entry) => boolean {
  let ignores: IgnoreFiles | undefined;
  return ({ path }) => {
    if (!basename(path).startsWith('.')) return false;
    ignores ??= new IgnoreFiles(resolvePath(root, '/').path);
    return !ignores.mayExcept(join(ignores.root, path));
  };
}

/** A filter as a function, for the tree at `root`. */
export function testOf(filter: Filter, root: string): (entry: Entry) => boolean {
  if ('all' in filter || 'any' in filter) {
    const tests = ('all' in filter ? filter.all : filter.any).map((part) => testOf(part, root));
    if ('all' in filter) return (entry) => tests.every((test) => test(entry));
    return (entry) => tests.some((test) => test(entry));
  }
  if ('not' in filter) {
    const test = testOf(filter.not, root);
    return (entry) => !test(entry);
  }
  if ('below' in filter) {
    const test = testOf(filter.below, root);
    const answers = new Map<string, boolean>();
    const isBelow = (path: string): boolean => {
      if (path === '') return false;
      const parent = path.includes('/') ? dirname(path) : '';
      if (!answers.has(parent)) answers.set(parent, test({ path: parent, type: 'folder' }) || isBelow(parent));
      return answers.get(parent) as boolean;
    };
    return (entry) => isBelow(entry.path);
  }
  if ('name' in filter) {
    const matches = wildcard(filter.name, filter);
    return (entry) => matches(basename(entry.path || root));
  }
  if ('path' in filter) {
    const matches = wildcard(filter.path, filter);
    const folder = filter.prefix.endsWith('/') || filter.prefix === '' ? filter.prefix : `${filter.prefix}/`;
    return (entry) => matches(entry.path === '' ? filter.prefix : folder + entry.path);
  }
  if ('glob' in filter) return globTest(filter.glob, filter.anyCase, filter.prefix);
  if ('dotfile' in filter) return dotfileTest(root);
  if ('type' in filter) return (entry) => entry.type === filter.type;
  if ('maxDepth' in filter) return (entry) => depthOf(entry.path) <= filter.maxDepth;
  return (entry) => depthOf(entry.path) >= filter.minDepth;
}

/** Whether a filter says the same of an entry, by whatever way it is reached. */
export function goesByName(filter: Filter): boolean {
  if ('all' in filter || 'any' in filter) return ('all' in filter ? filter.all : filter.any).every(goesByName);
  return 'not' in filter ? goesByName(filter.not) : 'name' in filter || 'type' in filter;
}

/** Holds for a folder if the filter is sure to fail for all that is below it. */
export function barrenFolders(filter: Filter): Filter {
  if ('all' in filter) return { any: filter.all.map(barrenFolders) };
  if ('any' in filter) return { all: filter.any.map(barrenFolders) };
  if ('maxDepth' in filter) return { minDepth: filter.maxDepth };
  if (!('not' in filter)) return NOTHING;
  if ('below' in filter.not) return within(filter.not.below);
  return 'any' in filter.not ? { any: filter.not.any.map((part) => barrenFolders({ not: part })) } : NOTHING;
}
