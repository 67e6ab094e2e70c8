import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeAtomically } from './files';
import { makePrivateFolder } from './folders';

/** What was worked out earlier under this key; undefined if it is missing, damaged or for another key. */
export function readNote<T>(path: string, key: string): T | undefined {
  try {
    const note = JSON.parse(readFileSync(path, 'utf8'));
    return note.key === key ? note.value : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(path: string, contents: string | Uint8Array): void {
  try {
    makePrivateFolder(dirname(path));
    writeAtomically(path, contents, { mode: 0o600, durable: false });
  } catch {
    // A cache that cannot be written only costs time.
  }
}

export function writeNote(path: string, key: string, value: unknown): void {
  writeCache(path, JSON.stringify({ key, value }));
}
