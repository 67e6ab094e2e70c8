import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ancestorsOf, isWithin, resolvePath } from '../../world/paths';
import { targetAt } from './tree';

export interface Repository {
  readonly root: string;
  readonly gitFolder: string;
}

export function repositoryAt(folder: string): Repository | undefined {
  const start = resolvePath(folder, '/').path;
  for (const root of [start, ...ancestorsOf(start)]) {
    const marker = join(root, '.git');
    const entry = targetAt(marker);
    if (entry?.isDirectory()) return { root, gitFolder: marker };
    const pointer = entry?.isFile() && entry.size < 8192 && /^gitdir: (.*)/.exec(readFileSync(marker, 'utf8'))?.[1];
    if (pointer) return { root, gitFolder: resolve(root, pointer) };
  }
  return undefined;
}

/** The output of a git command that changes nothing; undefined if it fails. */
export function askGit(repository: Repository, args: readonly string[], input?: string): string | undefined {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const options = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];
  const result = spawnSync('git', [...options, ...args], {
    cwd: repository.root,
    input,
    encoding: 'utf8',
    timeout: 3000,
    maxBuffer: 256 * 1024 * 1024,
  });
  return result.status === 0 ? result.stdout : undefined;
}

/** Comparing files runs the filters that a repository configures. Only the workspace's own is out of the agent's reach. */
export function isTrusted(repository: Repository, workspace: string): boolean {
  return isWithin(workspace, repository.root);
}
