import type { Dirent, Stats } from 'node:fs';
import { listFolder } from '../../world/listing';
import { entryAt } from '../system/files';
import { stateFolder } from '../system/folders';
import type { Observer } from '../system/observer';

/** All that a plan depends on in the tree. While the tree agrees with it, the plan would come out the same. */
export interface Evidence {
  readonly entries: readonly (readonly [path: string, shape: string])[];
  readonly listings: readonly (readonly [folder: string, names: string | null])[];
  readonly unchanged: readonly (readonly [folder: string, changed: number])[];
}

/** A plan never depends on what a file holds, so editing one changes nothing here. */
function shapeOf(entry: Stats | undefined): string {
  if (entry === undefined) return '';
  if (entry.isSymbolicLink()) return `link ${entry.ino} ${entry.ctimeMs}`;
  if (entry.isDirectory()) return `folder ${entry.mode} ${entry.uid}`;
  return entry.nlink > 1 ? `file ${entry.ino}` : 'file';
}

function namesOf(entries: readonly Dirent[] | undefined): string | null {
  const marked = entries?.map(
    (entry) => `${entry.isDirectory() ? 'd' : entry.isSymbolicLink() ? 'l' : 'f'}${entry.name}`,
  );
  return marked?.join('/') ?? null;
}

export class Witness implements Observer {
  private readonly entries = new Map<string, string>();
  private readonly listings = new Map<string, string | null>();
  private readonly times = new Map<string, number>();
  private readonly caches = `${stateFolder()}/`;
  private isConsistent = true;

  /** Undefined if the tree changed while it was being read. */
  get evidence(): Evidence | undefined {
    // A folder's change time vouches for its mode, its owner and its entries.
    const isUntimed = ([path]: readonly [string, unknown]): boolean => !this.times.has(path);
    const [entries, listings] = [[...this.entries].filter(isUntimed), [...this.listings].filter(isUntimed)];
    return this.isConsistent ? { entries, listings, unchanged: [...this.times] } : undefined;
  }

  entry(path: string, entry: Stats | undefined): void {
    // Our own caches come and go as the plan is made, and all of their folder is hidden.
    if (!path.startsWith(this.caches)) this.note(this.entries, path, shapeOf(entry));
  }

  listing(folder: string, entries: readonly Dirent[] | undefined): void {
    this.note(this.listings, folder, namesOf(entries));
  }

  unchanged(folder: string, changed: number): void {
    this.note(this.times, folder, changed);
  }

  private note<Value>(known: Map<string, Value>, path: string, value: Value): void {
    if (known.has(path) && known.get(path) !== value) this.isConsistent = false;
    known.set(path, value);
  }
}

export function stillHolds({ entries, listings, unchanged }: Evidence): boolean {
  return (
    listings.every(([folder, names]) => namesOf(listFolder(folder)) === names) &&
    entries.every(([path, shape]) => shapeOf(entryAt(path)) === shape) &&
    unchanged.every(([folder, changed]) => entryAt(folder)?.ctimeMs === changed)
  );
}
