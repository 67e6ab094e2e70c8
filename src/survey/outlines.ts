import type { Dirent } from 'node:fs';
import { listFolder, listUnobserved } from '../../world/listing';
import { notePlace } from '../query/notes';
import type { Policy } from '../query/policy';
import { readNote, writeNote } from '../system/caches';
import { type Entry, unobservedEntryAt } from '../system/entry';
import { Cursor } from './cursor';
import type { Names } from './names';

/** A folder's entries, without the files that no pattern tells apart from any other name there. */
export interface Outline {
  readonly folders: readonly string[];
  readonly links: readonly string[];
  readonly files: readonly string[];
}

/**
 * An outline as text, or null if the folder cannot be read. A folder's change time moves whenever an entry comes, goes
 * or is renamed, and no program can set it back, so where a record has one, a `stat` stands in for a listing. Folders
 * that were made together share a time, and only the inode shows that one has taken another's place.
 */
export type OutlineRecord = readonly [folder: string, text: string | null, inode?: number, changed?: number];

/** Most folders have this outline. */
export const BARE: Outline = { folders: [], links: [], files: [] };
/** A folder that changed this recently could change again without its time doing so. */
export const CLOCK_SLACK_MS = 2000;
/** A walk of fewer folders is quicker than reading the stored outlines. */
const SMALL_WALK = 300;

function outlineOf(entries: readonly Dirent[] | undefined, cursor: Cursor): Outline | undefined {
  if (!entries) return undefined;
  let outline: Record<keyof Outline, string[]> | undefined;
  for (const entry of entries) {
    const list = entry.isDirectory() ? 'folders' : entry.isSymbolicLink() ? 'links' : 'files';
    if (list === 'files' && cursor.kindOf(entry.name) === cursor.ordinaryKind) continue;
    outline ??= { folders: [], links: [], files: [] };
    outline[list].push(entry.name);
  }
  return outline ?? BARE;
}

function toText(outline: Outline | undefined): string | null {
  if (outline === BARE) return '';
  return outline ? [outline.folders, outline.links, outline.files].map((names) => names.join('/')).join('\0') : null;
}

function fromText(text: string): Outline {
  if (text === '') return BARE;
  const [folders = [], links = [], files = []] = text.split('\0').map((names) => (names ? names.split('/') : []));
  return { folders, links, files };
}

function isUntouched(record: OutlineRecord, entry: Entry | undefined): boolean {
  return entry !== undefined && entry.ino === record[2] && entry.ctimeMs === record[3];
}

/** Whether each folder still has its outline. False too if so many must be listed that new records would pay. */
export function outlinesHold(records: readonly OutlineRecord[], policy: Policy, names: Names): boolean {
  let listed = 0;
  return records.every((record) => {
    if (record[2] !== undefined && isUntouched(record, unobservedEntryAt(record[0]))) return true;
    const [folder, text] = record;
    const cursor = Cursor.at(policy, [names.own(folder)]);
    return ++listed <= 2 * SMALL_WALK && toText(outlineOf(listUnobserved(folder), cursor)) === text;
  });
}

/** The outlines of one walk. In a large tree they outlive the process. */
export class Outlines {
  private readonly known = new Map<string, Outline | undefined>();
  /** A policy that was compiled just now may never be used again. */
  private readonly isWorthStoring: boolean;
  private stored: Map<string, OutlineRecord> | undefined;
  private unsaved = 0;

  constructor(
    private readonly policy: Policy,
    private readonly names: Names,
  ) {
    this.isWorthStoring = !policy.connection.memory;
  }

  /** What has been read here that no observer was told of. */
  get records(): OutlineRecord[] {
    const records: OutlineRecord[] = [];
    this.known.forEach((outline, folder) => void records.push(this.stored?.get(folder) ?? [folder, toText(outline)]));
    return records;
  }

  /** Undefined if the folder cannot be read. */
  of(folder: string, cursor: Cursor): Outline | undefined {
    // Other names come and go with links.
    if (!cursor.hasOneName) return outlineOf(listFolder(folder), cursor);
    let outline = this.known.get(folder);
    if (!outline && !this.known.has(folder)) {
      const isLarge = this.isWorthStoring && this.known.size >= SMALL_WALK;
      outline = isLarge ? this.recall(folder, cursor) : outlineOf(listUnobserved(folder), cursor);
      this.known.set(folder, outline);
    }
    return outline;
  }

  /** Writes the outlines once enough of them are new. */
  save(): void {
    const { stored, known } = this;
    if (!stored || this.unsaved < SMALL_WALK / 4) return;
    // A walk of a part of the tree says nothing about which other folders have gone.
    const isPartial = known.size < stored.size / 2;
    const current = [...stored.values()].filter((record) => isPartial || known.has(record[0]));
    writeNote(...this.note(), current);
    this.unsaved = 0;
  }

  private note(): [file: string, key: string] {
    return notePlace(this.policy, 'outlines', this.names.git?.commonDir);
  }

  private load(): Map<string, OutlineRecord> {
    const stored = new Map<string, OutlineRecord>();
    for (const record of readNote<OutlineRecord[]>(...this.note()) ?? []) {
      // What was listed before now has not been checked against its record.
      if (!this.known.has(record[0])) stored.set(record[0], record);
    }
    return stored;
  }

  private recall(folder: string, cursor: Cursor): Outline | undefined {
    this.stored ??= this.load();
    const entry = unobservedEntryAt(folder);
    const last = this.stored.get(folder);
    if (last && isUntouched(last, entry)) return fromText(last[1] as string);
    const isStill = entry !== undefined && entry.ctimeMs < Date.now() - CLOCK_SLACK_MS;
    const outline = outlineOf(listUnobserved(folder), cursor);
    if (outline && isStill) {
      this.stored.set(folder, [folder, toText(outline), entry.ino, entry.ctimeMs]);
      this.unsaved++;
    } else this.stored.delete(folder);
    return outline;
  }
}
