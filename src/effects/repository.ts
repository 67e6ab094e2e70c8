import { spawnSync } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { type GitLayout, gitLayout } from '../../world/git';
import { ancestorsOf, resolvePath } from '../../world/paths';

export const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/usr/local/bin', '/opt/homebrew/bin'];

export interface Repository extends Pick<GitLayout, 'gitDir' | 'commonDir'> {
  readonly root: string;
}

/** The work tree that holds a folder. */
export function repositoryAt(folder: string): Repository | undefined {
  const start = realPath(folder);
  for (const root of start === undefined ? [] : [start, ...ancestorsOf(start)]) {
    const layout = gitLayout(root);
    if (layout) return { root, ...layout };
  }
  return undefined;
}

function realPath(path: string): string | undefined {
  try {
    return resolvePath(path, '/').path;
  } catch {
    // A loop of links leads nowhere.
    return undefined;
  }
}

/**
 * The output of a git command that changes nothing; undefined if it fails. It runs outside any sandbox, so it may start
 * nothing. `bare` leaves out the user's own settings.
 */
export function askGit(repository: Repository, args: readonly string[], { bare = false } = {}): string | undefined {
  // The system's folders come first, because a project's own may be on the `PATH` too.
  const folders = [...SYSTEM_FOLDERS, ...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute)];
  const { HOME, XDG_CONFIG_HOME } = bare ? ({} as NodeJS.ProcessEnv) : process.env;
  const result = spawnSync('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], {
    cwd: repository.root,
    env: { PATH: folders.join(delimiter), HOME, XDG_CONFIG_HOME, GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' },
    encoding: 'utf8',
    timeout: 3000,
    maxBuffer: 256 * 1024 * 1024,
  });
  return result.status === 0 ? result.stdout : undefined;
}
