import { type Dirent, readdirSync } from 'node:fs';
import { codeOf } from '../src/system/failure';
import { entryAt } from '../src/system/files';
import { observer } from '../src/system/observer';

/** Each live run keeps one entry with this prefix in each placeholder that it relies on. */
export const RUN_MARKER = '.umwelt-run-';
const STICKY = 0o1000;

/** A name that is not UTF-8 comes back changed from a listing, and then leads nowhere. */
export function isMangled(path: string): boolean {
  return path.includes('\ufffd') && !entryAt(path);
}

/** `listFolder`, for a caller that keeps its own record of what it read. */
export function listUnobserved(path: string): Dirent[] | undefined {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    return (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') && !isMangled(path) ? [] : undefined;
  }
}

/** A folder's entries; none if it is missing, and undefined if it cannot be read. */
export function listFolder(path: string): Dirent[] | undefined {
  const entries = listUnobserved(path);
  observer?.listing(path, entries);
  return entries;
}

/** A folder that a sandbox made only to have something to mount on. It counts as missing. */
export function isPlaceholder(path: string, entry = entryAt(path)): boolean {
  if (!entry?.isDirectory() || !(entry.mode & STICKY) || entry.mode & 0o002) return false;
  return listFolder(path)?.every(({ name }) => name.startsWith(RUN_MARKER)) ?? false;
}

export function childOf(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`;
}
