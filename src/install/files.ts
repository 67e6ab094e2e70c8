// The files that `install` writes and `uninstall` takes away.
import { mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { resolvePath } from '../../world/paths';
import { readFromDisk } from '../load/inputs';
import { Failure, messageOf } from '../system/failure';
import { entryAt, writeAtomically } from '../system/files';

const STALE_DRAFT_MS = 10_000;

/** A write that was killed leaves its draft behind. */
function removeDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    const draft = join(dirname(path), name);
    const isDraft = name.startsWith(basename(path)) && /^\.\d+-\w+\.tmp$/.test(name.slice(basename(path).length));
    if (isDraft && Date.now() - (entryAt(draft)?.mtimeMs ?? 0) > STALE_DRAFT_MS) rmSync(draft, { force: true });
  }
}

/** Keeps the file's permissions, and a symbolic link to it. False if it held that text already. */
export function updateFile(link: string, text: string, mode?: number): boolean {
  const { path } = resolvePath(link, '/');
  try {
    mkdirSync(dirname(path), { recursive: true });
    removeDrafts(path);
    if (readFromDisk(path) === text) return false;
    const old = entryAt(path);
    writeAtomically(path, text, { mode: mode ?? (old && old.mode & 0o777) });
    return true;
  } catch (error) {
    throw new Failure(`cannot write \`${link}\`: ${messageOf(error)}`, 'it is as it was; mend the cause and try again');
  }
}

/** Also removes the folders that this leaves empty, up to the workspace. */
export function removeFile(path: string, workspace: string): void {
  rmSync(path, { force: true });
  for (let folder = dirname(path); folder !== workspace; folder = dirname(folder)) {
    if (!entryAt(folder)?.isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}
