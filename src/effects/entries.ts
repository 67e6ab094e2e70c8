import { type Dirent, statSync } from 'node:fs';
import { listUnobserved } from '../../world/listing';
import { type Entry, unobservedEntryAt } from '../system/entry';

export type EntryType = 'file' | 'folder' | 'link';

export function typeOf(entry: Dirent | Entry): EntryType {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isDirectory() ? 'folder' : 'file';
}

/** What we cannot list, the agent's programs cannot either. */
export function entriesOf(folder: string): Dirent[] {
  return listUnobserved(folder) ?? [];
}

/** What a path leads to, through any links. */
export function targetAt(path: string): Entry | undefined {
  const entry = unobservedEntryAt(path);
  if (!entry?.isSymbolicLink()) return entry;
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
