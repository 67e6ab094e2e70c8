import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { overlayOptions } from '../../src/staging/overlay';
import { beginStaging } from '../../src/staging/staging';
import { pathOf } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';

export const TOOLS = { bwrap: pathOf('bwrap'), cp: pathOf('cp'), find: pathOf('find'), mknod: pathOf('mknod') };

/** A tree in `writeTree`'s form, with every folder listed. */
export function readTree(root, prefix = '') {
  const tree = {};
  for (const name of readdirSync(join(root, prefix))) {
    const path = join(root, prefix, name);
    const entry = lstatSync(path);
    if (entry.isDirectory()) Object.assign(tree, { [`${prefix}${name}/`]: '' }, readTree(root, `${prefix}${name}/`));
    else tree[prefix + name] = entry.isSymbolicLink() ? { link: readlinkSync(path) } : readFileSync(path, 'utf8');
  }
  return tree;
}

/** `*.lock` cannot be written, `*.keep` cannot be deleted and `*.pem` is hidden. */
export function judge(access, path) {
  if (path.endsWith('.pem')) return 'hidden';
  if (path.endsWith('.lock') && access !== 'read') return 'not editable';
  return path.endsWith('.keep') && access === 'delete' ? 'not deletable' : undefined;
}

export function stagedTree(tree, { hidden = [], dryRun = false } = {}) {
  const top = writeTree(scratchFolder(), { 'tree/': '' });
  const root = writeTree(join(top, 'tree'), tree);
  const state = join(top, 'state');
  const subtree = { path: root, hidden: hidden.map((name) => join(root, name)) };
  const staging = beginStaging(state, [subtree], TOOLS, dryRun);
  const sandbox = ['--unshare-user', '--cap-drop', 'ALL', '--ro-bind', '/', '/', '--dev', '/dev'];
  const overlay = [...overlayOptions(staging.layers[0], true), '--chdir', root];
  const run = (script) => spawnSync('bwrap', [...sandbox, ...overlay, 'sh', '-c', script], { encoding: 'utf8' });
  return { top, root, state, staging, run };
}
