import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryAt } from '../src/system/files';
import { isWithin, resolvePath } from './paths';

export interface GitLayout {
  /** Holds this work tree's index and `HEAD`. */
  readonly gitDir: string;
  /** Holds the objects, hooks and configuration. The same as `gitDir`, except in a linked worktree. */
  readonly commonDir: string;
  /** Other worktrees of the repository that lie inside the workspace. */
  readonly nestedWorktrees: readonly string[];
}

/** The path that one of git's one-line files names. */
function pointerIn(file: string): string | undefined {
  if (!entryAt(file)?.isFile()) return undefined;
  const target = readFileSync(file, 'utf8')
    .replace(/^gitdir: /, '')
    .trimEnd();
  return target === '' ? undefined : resolvePath(target, dirname(file)).path;
}

/** Undefined unless the workspace is the top of a work tree. */
export function gitLayout(workspace: string): GitLayout | undefined {
  const dotGit = resolvePath('.git', workspace).path;
  const gitDir = pointerIn(dotGit) ?? dotGit;
  if (!entryAt(join(gitDir, 'HEAD'))) return undefined;
  // Only a linked worktree has a `commondir`. One found elsewhere may be planted, to turn any folder into `.git`.
  const pointed = gitDir === dotGit ? undefined : pointerIn(join(gitDir, 'commondir'));
  const commonDir = pointed !== undefined && isWithin(gitDir, pointed) ? pointed : gitDir;
  const registry = join(commonDir, 'worktrees');
  const names = entryAt(registry)?.isDirectory() ? readdirSync(registry) : [];
  const worktrees = names.flatMap((name) => pointerIn(join(registry, name, 'gitdir')) ?? []).map(dirname);
  return {
    gitDir,
    commonDir,
    nestedWorktrees: worktrees.filter((path) => path !== workspace && isWithin(path, workspace)),
  };
}

/** The paths in git's index, from the workspace root; undefined if git cannot say. */
export function trackedFiles(workspace: string, { gitDir }: GitLayout): string[] | undefined {
  if (!entryAt(join(gitDir, 'index'))) return [];
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const submodules = entryAt(join(workspace, '.gitmodules')) ? ['--recurse-submodules'] : [];
  // A file system monitor is a program that the repository names.
  const args = [
    '-c',
    'core.fsmonitor=false',
    `--git-dir=${gitDir}`,
    `--work-tree=${workspace}`,
    'ls-files',
    '-z',
    ...submodules,
  ];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' };
  const { status, stdout } = spawnSync('git', args, {
    cwd: workspace,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return status === 0 ? stdout.split('\0').slice(0, -1) : undefined;
}
