import { type Dirent, type Stats, statSync } from 'node:fs';
import { listUnobserved } from '../../world/listing';

export type EntryType = 'file' | 'folder' | 'link';

export function typeOf(entry: Dirent | Stats): EntryType {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isDirectory() ? 'folder' : 'file';
}

/** What we cannot list, the agent's programs cannot either. */
export function entriesOf(folder: string): Dirent[] {
  return listUnobserved(folder) ?? [];
}

/** What a path leads to, through any links. */
export function targetAt(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
