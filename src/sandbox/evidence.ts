import type { Dirent } from 'node:fs';
import { listFolder } from '../../world/listing';
import type { Policy } from '../query/policy';
import type { Names } from '../survey/names';
import { type OutlineRecord, outlinesHold } from '../survey/outlines';
import type { Entry } from '../system/entry';
import { entryAt } from '../system/files';
import { stateFolder } from '../system/folders';
import type { Observer } from '../system/observer';

/** All that a plan depends on in the tree. While the tree agrees with it, the plan would come out the same. */
export interface Evidence {
  readonly entries: readonly (readonly [path: string, shape: string])[];
  readonly listings: readonly (readonly [folder: string, names: string | null])[];
  /** Of most folders a plan knows only the outline, so ordinary files may come and go there. */
  readonly outlines: readonly OutlineRecord[];
}

/** A plan never depends on what a file holds, so editing one changes nothing here. */
function shapeOf(entry: Entry | undefined): string {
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

/** Gathers evidence while a plan is made. */
export class Recorder implements Observer {
  private readonly entries = new Map<string, string>();
  private readonly listings = new Map<string, string | null>();
  private readonly caches = `${stateFolder()}/`;
  private isConsistent = true;

  /** Undefined if the tree changed while it was being read. */
  evidence(outlines: readonly OutlineRecord[]): Evidence | undefined {
    return this.isConsistent ? { entries: [...this.entries], listings: [...this.listings], outlines } : undefined;
  }

  entry(path: string, entry: Entry | undefined): void {
    // Our own caches come and go as the plan is made, and all of their folder is hidden.
    if (!path.startsWith(this.caches)) this.note(this.entries, path, shapeOf(entry));
  }

  listing(folder: string, entries: readonly Dirent[] | undefined): void {
    this.note(this.listings, folder, namesOf(entries));
  }

  private note<Value>(known: Map<string, Value>, path: string, value: Value): void {
    if (known.has(path) && known.get(path) !== value) this.isConsistent = false;
    known.set(path, value);
  }
}

export function stillHolds({ entries, listings, outlines }: Evidence, policy: Policy, names: Names): boolean {
  return (
    listings.every(([folder, listed]) => namesOf(listFolder(folder)) === listed) &&
    entries.every(([path, shape]) => shapeOf(entryAt(path)) === shape) &&
    outlinesHold(outlines, policy, names)
  );
}
