import { readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { Failure } from '../src/system/failure';
import { entryAt } from '../src/system/files';
import { childOf } from './listing';

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || folder === '/' || path[folder.length] === '/');
}

/** As people are shown it: from the workspace, if it lies there. */
export function shownPath(path: string, workspace: string): string {
  return isWithin(path, workspace) ? relative(workspace, path) || '.' : path;
}

export function expandHome(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
}

export interface ResolvedPath {
  /** Where the kernel would end up. The tail may not exist. */
  readonly path: string;
  /** The same place as it was spelled at each symlink on the way. */
  readonly spellings: readonly string[];
  /** Those symlinks. */
  readonly links: readonly string[];
}

let plainFolders: Set<string> | undefined;

/** For work that takes the disk as it is at one moment, and resolves many paths: it looks at each folder only once. */
export function atOneMoment<Result>(work: () => Result): Result {
  plainFolders = new Set();
  try {
    return work();
  } finally {
    plainFolders = undefined;
  }
}

function isLink(path: string): boolean {
  const entry = plainFolders?.has(path) ? undefined : entryAt(path);
  if (entry?.isDirectory()) plainFolders?.add(path);
  return entry?.isSymbolicLink() === true;
}

/**
 * Follows a path as the kernel does: `..` applies after links, and a dangling link leads to its missing target.
 * With `followLast` false, a final link stands for itself, as it does for `unlink` and `rename`.
 */
export function resolvePath(path: string, from: string, followLast = true): ResolvedPath {
  const pending = (isAbsolute(path) ? path : `${from}/${path}`).split('/').reverse();
  const spellings: string[] = [];
  const links: string[] = [];
  let reached = '/';
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(reached) : childOf(reached, name);
    if (!isLink(next) || (pending.length === 0 && !followLast)) {
      reached = next;
      continue;
    }
    if (links.push(next) > MAX_LINKS) throw new Failure(`\`${path}\` goes through too many symbolic links`);
    if (!pending.includes('..')) spellings.push(join(next, ...pending.toReversed(), '.'));
    const target = readlinkSync(next);
    if (isAbsolute(target)) reached = '/';
    pending.push(...target.split('/').reverse());
  }
  return { path: reached, spellings, links };
}

/** An existing folder's one true name, in the volume's own letter case. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(`${path}/`);
  } catch {
    throw new Failure(`\`${path}\` is not a folder`);
  }
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** Whether the volume that holds this folder takes `A` and `a` for the same name. */
export function ignoresCase(folder: string): boolean {
  const swapped = folder.replace(/[a-z](?=[^a-z]*$)/i, (char) =>
    char === char.toLowerCase() ? char.toUpperCase() : char.toLowerCase(),
  );
  return swapped !== folder && entryAt(swapped)?.ino === entryAt(folder)?.ino;
}
