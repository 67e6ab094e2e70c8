import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf, Failure, messageOf } from '../system/failure';
import { type Action, CHANGED_OUTSIDE, type Change } from './changes';
import { inspect, modeOf, sameContents, versionOf } from './entries';
import type { Accepted, Refusal } from './review';

/** Write-backs in a workspace take turns, so one name serves, and a draft left by a kill is found again. */
const DRAFT = '.umwelt-draft';
/** `O_PATH`, which needs no permission on what it opens. */
const LOCATE_ONLY = 0o10000000;

/** Works through a descriptor, so that nobody can swap a link into the path between our check and our write. */
function through(path: string, work: (handle: string) => void): void {
  const descriptor = openSync(path, LOCATE_ONLY | constants.O_NOFOLLOW);
  try {
    const handle = `/proc/self/fd/${descriptor}`;
    if (readlinkSync(handle) !== path) throw new Failure(CHANGED_OUTSIDE);
    work(handle);
  } finally {
    closeSync(descriptor);
  }
}

function expectVersion(target: string, { before }: Change): void {
  if (versionOf(inspect(target)) !== before) throw new Failure(CHANGED_OUTSIDE);
}

function copyTimes(source: string, target: string): void {
  const { atimeMs, mtimeMs } = lstatSync(source);
  lutimesSync(target, atimeMs / 1000, mtimeMs / 1000);
}

/** Copies a file or a link, never what a link points at. */
export function copyEntry(source: string, target: string): void {
  if (lstatSync(source).isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target);
  else copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  copyTimes(source, target);
}

function put(change: Change, target: string): void {
  const [source, draft] = [change.source as string, `${dirname(target)}/${DRAFT}`];
  const real = inspect(target);
  if (real && modeOf(real) === change.mode && sameContents(source, target)) return;
  const { isLink } = change;
  try {
    rmSync(draft, { force: true });
    // A copy takes its source's mode, and must never be set-id even for a moment.
    if (!isLink) chmodSync(source, (change.mode as number) | 0o400);
    copyEntry(source, draft);
    if (!isLink && !((change.mode as number) & 0o400)) setMode(change, `${dirname(change.path)}/${DRAFT}`);
    expectVersion(target, change);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function setMode({ mode }: Change, path: string, extra = 0): void {
  through(path, (handle) => chmodSync(handle, (mode as number) | extra));
}

function remove(change: Change, target: string): void {
  const real = inspect(target);
  const isFolder = change.action === 'remove-folder';
  if (real === undefined || (change.makesWay && real.isDirectory() !== isFolder)) return;
  expectVersion(target, change);
  (isFolder ? rmdirSync : unlinkSync)(target);
}

function touch({ source, before }: Change, target: string): void {
  const real = inspect(target);
  const isStale = versionOf(real) === before && real?.mtimeNs !== inspect(source as string)?.mtimeNs;
  if (isStale) copyTimes(source as string, target);
}

function makeFolder({ mode }: Change, target: string): void {
  if (!inspect(target)?.isDirectory()) mkdirSync(target, (mode as number) | 0o700);
}

/** Each step first looks whether it is already done, so that a write-back can be repeated after a kill. */
const STEPS: Record<Action, (change: Change, target: string) => void> = {
  create: put,
  modify: put,
  touch,
  delete: remove,
  'remove-folder': remove,
  'make-folder': makeFolder,
  'set-mode': (change) => setMode(change, change.path, 0o700),
};

/** Contents reach their new place before they leave the old one. */
function turnOf({ action, makesWay }: Change): number {
  const turns = { 'make-folder': 1, 'set-mode': 1, create: 2, modify: 3, touch: 3, delete: 4, 'remove-folder': 4 };
  return makesWay ? 0 : turns[action];
}

function isGone(change: Change, error: unknown): boolean {
  return change.source === undefined && ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '');
}

/** Applies changes to the real tree, and returns those that could not be applied after all. */
export function apply(accepted: readonly Accepted[]): Refusal[] {
  const refused: Refusal[] = [];
  const failedGroups = new Map<number, Change>();
  const attempt = (change: Accepted, work: () => void): void => {
    const failed = failedGroups.get(change.group);
    if (failed !== undefined) {
      if (failed !== change) refused.push({ change, cause: failed });
      return;
    }
    try {
      work();
    } catch (error) {
      if (isGone(change, error)) return;
      failedGroups.set(change.group, change);
      refused.push({ change, cause: messageOf(error).replace(/^E[A-Z]+: ([^,]*),.*$/s, '$1') });
    }
  };
  for (const change of accepted.toSorted((left, right) => turnOf(left) - turnOf(right))) {
    attempt(change, () =>
      through(dirname(change.path), (folder) => STEPS[change.action](change, `${folder}/${basename(change.path)}`)),
    );
  }
  // Last, since a folder's own mode may forbid filling it.
  const folders = accepted.filter(({ action }) => action === 'make-folder' || action === 'set-mode');
  for (const change of folders.reverse()) attempt(change, () => setMode(change, change.path));
  return refused;
}
