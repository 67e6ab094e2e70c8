// The files that `install` writes and `uninstall` takes away.
import { mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { resolvePath } from '../../world/paths';
import { readFromDisk } from '../load/inputs';
import { Failure, messageOf } from '../system/failure';
import { entryAt, writeAtomically } from '../system/files';

/** Keeps the file's permissions, and a symbolic link to it. False if it held that text already. */
export function updateFile(link: string, text: string, mode?: number): boolean {
  const { path } = resolvePath(link, '/');
  try {
    mkdirSync(dirname(path), { recursive: true });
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
