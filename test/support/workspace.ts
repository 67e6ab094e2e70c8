import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder, writeTree } from './scratch';

export const PROJECT = join(__dirname, '../..');
export const UMWELT = join(PROJECT, 'dist/umwelt.cjs');

/** A scratch workspace with its own home folder and a cleared environment. */
export function workspaceWith(tree = {}) {
  const top = writeTree(scratchFolder(), { 'work/': '', 'home/': '' });
  const root = writeTree(join(top, 'work'), tree);
  const home = join(top, 'home');
  const env = { PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`, HOME: home, LANG: 'C.UTF-8' };
  const spawn = (program, args, options: Record<string, object | string | number> = {}) =>
    spawnSync(program, args, { cwd: root, ...options, encoding: 'utf8', env: { ...env, ...(options.env as object) } });
  const git = (...args) => spawn('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...args]);
  return {
    top,
    root,
    home,
    env,
    spawn,
    git,
    /** Runs the built command line. */
    umwelt: (args, options = {}) => spawn(process.execPath, [UMWELT, ...args], options),
    write: (more) => writeTree(root, more),
    read: (name) => readFileSync(join(root, name), 'utf8'),
    has: (name) => existsSync(join(root, name)),
    /** Makes it a git repository that tracks these paths. */
    commit: (...paths) => {
      git('init', '-q', '-b', 'main');
      git('add', '--', ...paths);
      git('commit', '-q', '--allow-empty', '-m', 'Start');
    },
  };
}
