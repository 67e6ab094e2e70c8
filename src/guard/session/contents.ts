import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../effects/entries';
import { entryAt } from '../../system/files';

/** The start of a regular file; nothing for any other entry, so that a pipe or device cannot stall the hook. */
export function headOf(path: string, limit: number): Buffer | undefined {
  if (limit <= 0 || !entryAt(path)?.isFile()) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const bytes = Buffer.allocUnsafe(Math.min(fstatSync(descriptor).size, limit));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The regular files below a folder, without git's own. */
export function* filesBelow(folder: string): Generator<string> {
  const pending = [folder];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    for (const entry of entriesOf(next)) {
      if (entry.isFile()) yield join(next, entry.name);
      else if (entry.isDirectory() && entry.name !== '.git') pending.push(join(next, entry.name));
    }
  }
}

/** Goes by the time of the last change of state, which a program cannot set back. */
export function changedSince(path: string, time: number): boolean {
  return (entryAt(path)?.ctimeMs ?? 0) > time + 1;
}
