import type { Dirent, Stats } from 'node:fs';

/** Is told what is read from the disk, so that a result can be reused for as long as the same would be read again. */
export interface Observer {
  entry(path: string, entry: Stats | undefined): void;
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
