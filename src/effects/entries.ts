import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';

export type EntryType = 'file' | 'folder' | 'link';

export function typeOf(entry: Dirent | Stats): EntryType {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isDirectory() ? 'folder' : 'file';
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // What we cannot list, the agent's programs cannot either.
    return [];
  }
}

/** What a path leads to, through any links. */
export function targetAt(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
