import { basename, dirname } from 'node:path';
import { childOf, isPlaceholder } from '../../world/listing';
import { ancestorsOf } from '../../world/paths';
import type { Answer } from '../query/answer';
import type { Entry } from '../system/entry';
import { entryAt } from '../system/files';
import { Cursor, type Kind } from './cursor';
import type { Disk } from './disk';
import { BARE, type Outline } from './outlines';

interface Place<Value> {
  readonly path: string;
  /** For a folder: about anything else in it. For a link: about the link itself, not its target. */
  readonly answer: Answer;
  readonly value: Value;
}

export interface Folder<Value> extends Place<Value> {
  readonly kind: 'folder';
  /** Entries left out, folders among them, are like anything else here throughout. */
  readonly children: readonly Region<Value>[];
  /** Whether all that exists below it has its value. */
  readonly isUniform: boolean;
  /** Whether a rule spells it out, so that new files in it may fare differently from those in its parent. */
  readonly isNamed: boolean;
  /** False if it could not be listed, so that nothing is known about what it holds. */
  readonly isReadable: boolean;
}

/** A rule spells it out, but it is not there. It could become a file, with its own value, or a folder. */
export interface Missing<Value> extends Place<Value> {
  readonly kind: 'missing';
  readonly asFolder: Folder<Value>;
}

export type Region<Value> = Folder<Value> | Missing<Value> | (Place<Value> & { readonly kind: 'file' | 'link' });

export interface SurveyOptions<Value> {
  /** What matters about an answer. It is called once for each kind of path, except at and below `marks`. */
  readonly valueOf: (answer: Answer, mark: string | undefined) => Value;
  /** Absolute paths to treat apart. `valueOf` is given the nearest one at or above the path in question. */
  readonly marks?: readonly string[];
  /** A folder that does not matter is taken to be alike throughout. `breadth` is the number of folders in it. */
  readonly matters?: (folder: string, breadth: number) => boolean;
}

const NOTHING: ReadonlySet<string> = new Set();

function realEntryAt(path: string): Entry | undefined {
  const entry = entryAt(path);
  return entry && isPlaceholder(path, entry) ? undefined : entry;
}

/** What rules spell out below a missing path is surveyed only for those who ask. */
function missing<Value>(place: Place<Value>, survey: () => Folder<Value>): Missing<Value> {
  let folder: Folder<Value> | undefined;
  return {
    ...place,
    kind: 'missing',
    get asFolder() {
      folder ??= survey();
      return folder;
    },
  };
}

/** Finds the places where the answer changes. It lists only folders in which some rule could tell entries apart. */
export class Survey<Value> {
  /** By folder: the entries on the way to a path that has a new name or a mark. */
  private readonly waypoints = new Map<string, Set<string>>();
  private readonly marks: ReadonlySet<string>;
  private readonly known = new Map<string | undefined, Map<Kind, Omit<Place<Value>, 'path'>>>();

  constructor(
    private readonly disk: Disk,
    private readonly options: SurveyOptions<Value>,
  ) {
    this.marks = new Set(options.marks);
    for (const point of [...disk.names.turningPoints, ...disk.restrictedLinks, ...this.marks]) {
      for (const path of [point, ...ancestorsOf(point)].slice(0, -1)) {
        this.waypoints.set(dirname(path), (this.waypoints.get(dirname(path)) ?? new Set()).add(basename(path)));
      }
    }
  }

  /** `path` is real, except perhaps for its last name. */
  of(path: string): Region<Value> {
    const mark = [path, ...ancestorsOf(path)].find((each) => this.marks.has(each));
    const entry = realEntryAt(path);
    if (entry?.isDirectory()) return this.folder(path, this.cursorAt(path), mark, true, true);
    const answer = this.disk.answerAt(path, entry !== undefined);
    const place = { path, answer, value: this.options.valueOf(answer, mark) };
    if (entry) return { ...place, kind: entry.isSymbolicLink() ? 'link' : 'file' };
    return missing(place, () => this.folder(path, this.cursorAt(path), mark, true, false));
  }

  private cursorAt(path: string): Cursor {
    return Cursor.at(this.disk.policy, this.disk.names.all(path));
  }

  private judge(
    folder: string,
    name: string,
    cursor: Cursor,
    mark: string | undefined,
    exists: boolean,
  ): Omit<Place<Value>, 'path'> {
    let known = this.known.get(mark);
    if (!known) {
      known = new Map();
      this.known.set(mark, known);
    }
    const own = name === cursor.ordinaryName ? cursor.ordinaryKind : cursor.kindOf(name);
    const kind = exists ? own : typeof own === 'number' ? -1 - own : `new ${own}`;
    let judged = known.get(kind);
    if (!judged) {
      const answer = this.disk.answerAt(childOf(folder, name), exists);
      judged = { answer, value: this.options.valueOf(answer, mark) };
      known.set(kind, judged);
    }
    return judged;
  }

  private outlineOf(folder: string, cursor: Cursor, mark: string | undefined, value: Value): Outline | undefined {
    const outline = this.disk.outlines.of(folder, cursor);
    if (!outline || this.judge(folder, cursor.ordinaryName, cursor, mark, true).value === value) return outline;
    // A rule on files that exist singles out every one of them.
    return {
      ...outline,
      files: (this.disk.list(folder) ?? [])
        .filter((entry) => !entry.isDirectory() && !entry.isSymbolicLink())
        .map(({ name }) => name),
    };
  }

  private spelledEntry(
    folder: string,
    name: string,
    cursor: Cursor,
    mark: string | undefined,
    mayExist: boolean,
  ): Region<Value> {
    const path = childOf(folder, name);
    const entry = mayExist ? realEntryAt(path) : undefined;
    if (entry?.isDirectory()) return this.folder(path, cursor.enter(name), mark, true, true);
    const place = { path, ...this.judge(folder, name, cursor, mark, entry !== undefined) };
    if (entry) return { ...place, kind: entry.isSymbolicLink() ? 'link' : 'file' };
    return missing(place, () => this.folder(path, cursor.enter(name), mark, true, false));
  }

  private folder(
    path: string,
    cursor: Cursor,
    mark: string | undefined,
    isNamed: boolean,
    exists: boolean,
  ): Folder<Value> {
    const { answer, value } = this.judge(path, cursor.ordinaryName, cursor, mark, false);
    const waypoints = this.waypoints.get(path);
    const named = waypoints ? [...cursor.namedEntries, ...waypoints] : cursor.namedEntries;
    const spelled =
      named.length === 0
        ? NOTHING
        : new Set(exists ? named.flatMap((name) => this.disk.entriesSpelled(path, name)) : named);
    const outline = exists && cursor.hasWildcards ? this.outlineOf(path, cursor, mark, value) : BARE;
    if (outline && this.options.matters?.(path, outline.folders.length) === false)
      return { kind: 'folder', path, answer, value, children: [], isUniform: true, isNamed, isReadable: true };
    const children: Region<Value>[] = [];
    for (const name of outline?.folders ?? []) {
      const child = spelled.has(name)
        ? undefined
        : this.folder(childOf(path, name), cursor.enter(name), mark, false, true);
      if (child && (child.value !== value || child.children.length > 0 || !child.isReadable)) children.push(child);
    }
    for (const name of outline?.links ?? []) {
      if (!spelled.has(name))
        children.push({ kind: 'link', path: childOf(path, name), ...this.judge(path, name, cursor, mark, true) });
    }
    for (const name of outline?.files ?? []) {
      const judged = this.judge(path, name, cursor, mark, true);
      if (judged.value !== value && !spelled.has(name))
        children.push({ kind: 'file', path: childOf(path, name), ...judged });
    }
    for (const name of spelled) {
      children.push(
        waypoints?.has(name) ? this.of(childOf(path, name)) : this.spelledEntry(path, name, cursor, mark, exists),
      );
    }
    const isReadable = outline !== undefined;
    const isUniform =
      isReadable &&
      children.every(
        (child) => child.kind === 'missing' || (child.value === value && (child.kind !== 'folder' || child.isUniform)),
      );
    return { kind: 'folder', path, answer, value, children, isUniform, isNamed, isReadable };
  }
}

/** The existing files, links and folders whose value is wanted. A folder stands for its entries that are not listed apart. */
export function* placesWhere<Value>(
  region: Region<Value>,
  isWanted: (value: Value) => boolean,
): Generator<Region<Value>> {
  if (region.kind === 'missing') return;
  if (isWanted(region.value)) yield region;
  if (region.kind === 'folder' && !region.isUniform)
    for (const child of region.children) yield* placesWhere(child, isWanted);
}
