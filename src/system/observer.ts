import type { Dirent } from 'node:fs';
import type { Entry } from './entry';

/** Is told what is read from the disk, so that a result can be reused for as long as the same would be read again. */
export interface Observer {
  entry(path: string, entry: Entry | undefined): void;
  listing(folder: string, entries: readonly Dirent[] | undefined): void;
}

export let observer: Observer | undefined;

export function observing<Result>(watcher: Observer, work: () => Result): Result {
  observer = watcher;
  try {
    return work();
  } finally {
    observer = undefined;
  }
}
