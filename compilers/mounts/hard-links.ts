import type { Disk } from '../../src/survey/disk';
import type { Folder, Region } from '../../src/survey/survey';
import { entryAt } from '../../src/system/files';
import { isWithin } from '../../world/paths';
import { ACCESS, type Access } from './access';
import { everyEntry } from './obstacles';

/** A file in the workspace that shares its contents with a more restricted one. */
export interface HardLink {
  readonly path: string;
  readonly original: string;
  readonly most: Access;
}

/** Most policies restrict so few files that the rest of the tree is never looked at. */
const HEAD_START = 1000;
/** Hidden files in the workspace are all examined; of other restricted files, this many. */
const MOST_EXAMINED = 2000;

type Test = (region: Region<Access>) => boolean;

function* filesIn(disk: Disk, region: Region<Access>, isWanted: Test): Generator<string> {
  if (region.kind === 'file' && isWanted(region)) yield region.path;
  if (region.kind !== 'folder') return;
  const children = isWanted(region) ? everyEntry(disk, region) : region.isUniform ? [] : region.children;
  for (const child of children) if (child.kind !== 'link') yield* filesIn(disk, child, isWanted);
}

function* atMost(limit: number, ...sources: Iterable<string>[]): Generator<string> {
  let count = 0;
  for (const source of sources) {
    for (const path of source) {
      if (count++ === limit) return;
      yield path;
    }
  }
}

/** Collects the files that have several names, one `lstat` at a time. */
class Scan {
  readonly linked: [path: string, inode: string][] = [];
  isDone = false;

  constructor(private readonly paths: Iterator<string>) {}

  get foundNothing(): boolean {
    return this.isDone && this.linked.length === 0;
  }

  advance(): void {
    const { done, value: path } = this.paths.next();
    this.isDone = done === true;
    const entry = done ? undefined : entryAt(path);
    if (entry && entry.nlink > 1) this.linked.push([path, `${entry.dev}:${entry.ino}`]);
  }
}

/** Only `lstat` shows a hard link. Either side having none settles it, so they take turns and the smaller sets the cost. */
function linksBetween(restricted: Iterator<string>, open: Iterator<string>, most: Access): HardLink[] {
  const [guarded, exposed] = [new Scan(restricted), new Scan(open)];
  for (let step = 0; !guarded.isDone || !exposed.isDone; step++) {
    guarded.advance();
    if (guarded.foundNothing) return [];
    if (guarded.isDone || step > HEAD_START) exposed.advance();
    if (exposed.foundNothing) return [];
  }
  const originals = new Map(guarded.linked.map(([path, inode]) => [inode, path]));
  return exposed.linked.flatMap(([path, inode]) => {
    const original = originals.get(inode);
    return original === undefined ? [] : [{ path, original, most }];
  });
}

/** The outside paths that a rule hides or labels, as against all that merely goes unmentioned. */
function* secretsOutside(disk: Disk, region: Region<Access>): Generator<string> {
  if (region.kind === 'missing' || region.answer.type !== 'outside') return;
  const { rule, policy } = region.answer.winner('visible');
  const isNamed = (rule && policy.role !== 'protection') || region.answer.items('label').length > 0;
  if (region.value === ACCESS.hidden && isNamed) yield* filesIn(disk, region, isHidden);
  else if (region.kind === 'folder') for (const child of region.children) yield* secretsOutside(disk, child);
}

function regionAt(path: string, folder: Folder<Access>): Region<Access> | undefined {
  if (folder.path === path) return folder;
  const next = folder.children.find((child) => isWithin(path, child.path));
  return next?.kind === 'folder' ? regionAt(path, next) : undefined;
}

const isHidden: Test = ({ value }) => value === ACCESS.hidden;

/** A mount guards a name, not a file. These are the other names through which the workspace would give one away. */
export function hardLinksIn(disk: Disk, root: Region<Access>): HardLink[] {
  const workspace = root.kind === 'folder' ? regionAt(disk.names.workspace, root) : undefined;
  if (!workspace) return [];
  const files = (isWanted: Test): Generator<string> => filesIn(disk, workspace, isWanted);
  const readOnlyBy = (isOurs: boolean): Generator<string> =>
    files(({ value, answer }) => {
      const claim = value === ACCESS.readOnly ? answer.winner('editable') : undefined;
      return claim?.rule !== undefined && (claim.policy.role === 'protection') === isOurs;
    });
  const hidden = atMost(Infinity, atMost(MOST_EXAMINED, secretsOutside(disk, root)), files(isHidden));
  const readOnly = atMost(MOST_EXAMINED, readOnlyBy(true), readOnlyBy(false));
  return [
    ...linksBetween(
      hidden,
      files((region) => !isHidden(region)),
      ACCESS.hidden,
    ),
    ...linksBetween(
      readOnly,
      files(({ value }) => value >= ACCESS.kept),
      ACCESS.readOnly,
    ),
  ];
}
