import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../system/failure';
import { removeTree } from './entries';
import type { Layer, Tools } from './stage';

/**
 * Which of these folders (relative to the layer, parents first) the command removed and made again. Only an extended
 * attribute says so, which Node cannot read. So each gets a marker in a lower layer, and the kernel is asked which
 * markers show through.
 */
export function remadeFolders({ upper }: Layer, folders: readonly string[], { bwrap, find }: Tools): Set<string> {
  if (folders.length === 0) return new Set();
  const probe = `${upper}.probe`;
  const marker = `umwelt-${Math.random().toString(36).slice(2)}`;
  removeTree(probe);
  for (const folder of folders) {
    mkdirSync(join(probe, folder), { recursive: true });
    writeFileSync(join(probe, folder, marker), '');
  }
  const view = ['--overlay-src', probe, '--overlay-src', upper, '--ro-overlay', probe];
  const list = ['--chdir', probe, find, '.', '-name', marker, '-print0'];
  const { status, stdout, stderr } = spawnSync(bwrap, ['--unshare-user', '--ro-bind', '/', '/', ...view, ...list], {
    env: {},
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Failure(`the staged changes cannot be read: ${stderr?.trim()}`);
  const seen = new Set(stdout.split('\0'));
  return new Set(folders.filter((folder) => !seen.has(`.${folder}/${marker}`)));
}
