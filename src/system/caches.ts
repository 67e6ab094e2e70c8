import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { entryAt, writeAtomically } from './files';
import { makePrivateFolder, shortName } from './folders';

// Neither V8 nor SQLite notices all damage to a file. So a cache is sealed with a modification time that follows from
// its key and size: any later write breaks the seal, and checking it costs one `stat`.

function sealOf(key: string, size: number): number {
  return 1e9 + (Number.parseInt(shortName(`${size} ${key}`).slice(0, 6), 36) % 5e8);
}

/** Whether the file is just as `writeCache` left it for this key. */
export function isSealed(path: string, key: string): boolean {
  const entry = entryAt(path);
  return entry !== undefined && entry.mtimeMs === sealOf(key, entry.size) * 1000;
}

export function writeCache(path: string, key: string, contents: string | Uint8Array): void {
  try {
    makePrivateFolder(dirname(path));
    // Text is JSON, which does not parse if a power cut has left a hole in it.
    const durable = typeof contents !== 'string';
    writeAtomically(path, contents, { mode: 0o600, durable, modified: sealOf(key, Buffer.byteLength(contents)) });
  } catch {
    // A cache that cannot be written only costs time.
  }
}

/** What was worked out earlier under this key; undefined if it is missing, damaged or for another key. */
export function readNote<T>(path: string, key: string): T | undefined {
  try {
    const note = isSealed(path, key) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
    return note?.key === key ? note.value : undefined;
  } catch {
    return undefined;
  }
}

export function writeNote(path: string, key: string, value: unknown): void {
  writeCache(path, key, JSON.stringify({ key, value }));
}
