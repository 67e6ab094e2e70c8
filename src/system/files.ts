import {
  closeSync,
  fchmodSync,
  fsyncSync,
  futimesSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Entry, unobservedEntryAt } from './entry';
import { observer } from './observer';
import { isRunning } from './programs';

/** The text of a UTF-8 file, without its byte order mark. Other encodings throw. */
export function readText(path: string | number): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
}

/** What is at a path, without following a final link; undefined if nothing can be reached there. */
export function entryAt(path: string): Entry | undefined {
  const entry = unobservedEntryAt(path);
  observer?.entry(path, entry);
  return entry;
}

/** Changes whenever the entry at a path does. */
export function stampOf(path: string): string {
  const entry = entryAt(path);
  return entry ? `${entry.ino}:${entry.size}:${entry.ctimeMs}` : 'absent';
}

export interface WriteOptions {
  readonly mode?: number;
  /** False for caches, which can be rebuilt after a power cut and so need not wait for the disk. */
  readonly durable?: boolean;
  /** The modification time, in seconds. */
  readonly modified?: number;
}

/** Removes the drafts of writers that were killed. */
function sweepDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const [, target, pid] = /^(.*)\.umwelt-(\d+)-\w+\.tmp$/s.exec(name) ?? [];
    if (target === basename(path) && !isRunning(Number(pid))) rmSync(join(dirname(path), name), { force: true });
  }
}

/** Readers see the old contents or the new, whenever the process dies. */
export function writeAtomically(path: string, contents: string | Uint8Array, options: WriteOptions = {}): void {
  sweepDrafts(path);
  const draft = `${path}.umwelt-${process.pid}-${Math.random().toString(36).slice(2, 8)}.tmp`;
  const descriptor = openSync(draft, 'wx', options.mode);
  try {
    if (options.mode !== undefined) fchmodSync(descriptor, options.mode);
    writeFileSync(descriptor, contents);
    if (options.modified !== undefined) futimesSync(descriptor, options.modified, options.modified);
    if (options.durable ?? true) fsyncSync(descriptor);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
