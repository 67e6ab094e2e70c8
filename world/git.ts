import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryAt } from '../src/system/files';
import { outputOf } from '../src/system/internals';
import { trustedPath } from '../src/system/programs';
import { isWithin, resolvePath } from './paths';

const GIT_TIMEOUT_MS = 5000;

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

/**
 * The output of a git command that changes nothing; undefined if it fails. It runs outside any sandbox, so it may start
 * nothing. `bare` leaves out the user's own settings.
 */
export function askGit(cwd: string, args: readonly string[], { bare = false } = {}): string | undefined {
  const { HOME, XDG_CONFIG_HOME } = bare ? ({} as NodeJS.ProcessEnv) : process.env;
  return outputOf('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], {
    cwd,
    env: { PATH: trustedPath(), HOME, XDG_CONFIG_HOME, GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' },
    timeout: GIT_TIMEOUT_MS,
    maxBuffer: 2 ** 28,
  });
}

/** The paths in git's index, from the workspace root; undefined if git cannot say. */
export function trackedFiles(workspace: string, { gitDir }: GitLayout): string[] | undefined {
  if (!entryAt(join(gitDir, 'index'))) return [];
  const submodules = entryAt(join(workspace, '.gitmodules')) ? ['--recurse-submodules'] : [];
  const args = [`--git-dir=${gitDir}`, `--work-tree=${workspace}`, 'ls-files', '-z', ...submodules];
  return askGit(workspace, args, { bare: true })?.split('\0').slice(0, -1);
}
