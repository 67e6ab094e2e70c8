import { listFolder } from '../../world/listing';
import { notePlace } from '../query/notes';
import type { Policy } from '../query/policy';
import { readNote, writeNote } from '../system/caches';
import { entryAt } from '../system/files';
import { observer } from '../system/observer';
import type { Cursor } from './cursor';
import type { Names } from './names';

/** A folder's entries, without the files that no pattern tells apart from any other name there. */
export interface Outline {
  readonly folders: readonly string[];
  readonly links: readonly string[];
  readonly files: readonly string[];
}

/** The folder's change time, then the three lists, each joined by slashes. */
type Stored = readonly [changed: number, folders: string, links: string, files: string];

/** A walk of fewer folders is quicker than reading the stored outlines. */
const SMALL_WALK = 300;
/** A folder that changed this recently could change again without its time doing so. */
export const CLOCK_SLACK_MS = 2000;

const split = (names: string): string[] => (names === '' ? [] : names.split('/'));

function read(folder: string, cursor: Cursor): Outline | undefined {
  const entries = listFolder(folder);
  if (!entries) return undefined;
  const outline = { folders: [] as string[], links: [] as string[], files: [] as string[] };
  const ordinary = cursor.kindOf(cursor.ordinaryName);
  for (const entry of entries) {
    if (entry.isDirectory()) outline.folders.push(entry.name);
    else if (entry.isSymbolicLink()) outline.links.push(entry.name);
    else if (cursor.kindOf(entry.name) !== ordinary) outline.files.push(entry.name);
  }
  return outline;
}

/**
 * In a large tree, outlines outlive the process. A folder's change time moves whenever an entry comes, goes or is
 * renamed, and no program can set it back, so one `stat` stands in for a listing.
 */
export class Outlines {
  private readonly known = new Map<string, Outline | undefined>();
  private stored: Map<string, Stored> | undefined;
  private unsaved = 0;

  constructor(
    private readonly policy: Policy,
    private readonly names: Names,
  ) {}

  /** Undefined if the folder cannot be read. */
  of(folder: string, cursor: Cursor): Outline | undefined {
    // Other names come and go with links.
    if (!cursor.hasOneName) return read(folder, cursor);
    let outline = this.known.get(folder);
    if (!outline) {
      // A policy that was compiled just now may never be used again.
      const isWorthStoring = this.known.size >= SMALL_WALK && !this.policy.connection.memory;
      outline = isWorthStoring ? this.recall(folder, cursor) : read(folder, cursor);
      this.known.set(folder, outline);
    }
    return outline;
  }

  /** Writes the outlines once enough of them are new. */
  save(): void {
    if (!this.stored || this.unsaved < SMALL_WALK / 4) return;
    const current = [...this.stored].filter(
      ([folder]) => this.known.has(folder) || this.known.size < (this.stored?.size ?? 0) / 2,
    );
    writeNote(...this.note(), current);
    this.unsaved = 0;
  }

  private note(): [file: string, key: string] {
    return notePlace(this.policy, 'outlines', this.names.git?.commonDir);
  }

  private recall(folder: string, cursor: Cursor): Outline | undefined {
    this.stored ??= new Map(readNote<[string, Stored][]>(...this.note()));
    const changed = entryAt(folder)?.ctimeMs ?? Number.NaN;
    const last = this.stored.get(folder);
    if (last?.[0] === changed) {
      observer?.unchanged(folder, changed);
      return { folders: split(last[1]), links: split(last[2]), files: split(last[3]) };
    }
    const isSettled = changed < Date.now() - CLOCK_SLACK_MS;
    const outline = read(folder, cursor);
    if (outline && isSettled) {
      observer?.unchanged(folder, changed);
      this.stored.set(folder, [changed, outline.folders.join('/'), outline.links.join('/'), outline.files.join('/')]);
      this.unsaved++;
    }
    return outline;
  }
}
