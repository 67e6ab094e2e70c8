import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { GitLayout } from '../../../world/git';
import { writeAtomically } from '../../system/files';
import { makePrivateFolder } from '../../system/folders';
import { sharedLock, tryLock, whileLocked } from '../../system/lock';
import { trustedPath } from '../../system/programs';

export interface IndexMarks {
  /** Whether every file is marked. If not, the mounts must keep git from taking the others for deleted. */
  readonly areComplete: boolean;
  release(): void;
}

/** This git runs outside the sandbox, in a repository that the sandbox can write, so it may start no program. */
const HARMLESS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null'].flatMap((setting) => ['-c', setting]);
/** Another git may hold the index for a moment. */
const ATTEMPTS = 20;

class Index {
  constructor(
    private readonly workspace: string,
    private readonly layout: GitLayout,
  ) {}

  /** By path: whether the entry is marked. */
  entries(): Map<string, boolean> {
    const listed = this.git(['ls-files', '-t', '-z'])?.split('\0').slice(0, -1) ?? [];
    return new Map(listed.map((line) => [line.slice(2), line.startsWith('S')]));
  }

  update(flag: string, files: readonly string[]): boolean {
    const input = files.map((file) => `${file}\0`).join('');
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (files.length === 0 || this.git(['update-index', flag, '-z', '--stdin'], input) !== undefined) return true;
    }
    return false;
  }

  private git(args: readonly string[], input = ''): string | undefined {
    const { workspace, layout } = this;
    const place = [`--git-dir=${layout.gitDir}`, `--work-tree=${workspace}`];
    const { status, stdout } = spawnSync('git', [...HARMLESS, ...place, ...args], {
      cwd: workspace,
      env: { PATH: trustedPath(), GIT_CONFIG_NOSYSTEM: '1', GIT_COMMON_DIR: layout.commonDir },
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return status === 0 ? stdout : undefined;
  }
}

/**
 * Tells git that tracked files which the sandbox hides are absent on purpose (`skip-worktree`), so that it neither
 * stumbles on them nor records them as deleted. The last run to end takes the marks off;
 * `record` lists them, so that the next run can after a kill.
 */
export function markHidden(workspace: string, layout: GitLayout, files: readonly string[], record: string): IndexMarks {
  const index = new Index(workspace, layout);
  const [turn, users] = [`${record}.turn`, `${record}.users`];
  const recorded = (): string[] => (existsSync(record) ? readFileSync(record, 'utf8').split('\0') : []);
  makePrivateFolder(dirname(record));
  return whileLocked(turn, () => {
    const inUse = sharedLock(users);
    const entries = index.entries();
    const unmarked = files.filter((file) => entries.get(file) === false);
    if (unmarked.length > 0) writeAtomically(record, [...new Set([...recorded(), ...unmarked])].join('\0'));
    const areComplete = index.update('--skip-worktree', unmarked) && files.every((file) => entries.has(file));
    const release = (): void => {
      inUse.release();
      const alone = tryLock(users);
      if (alone === undefined) return;
      alone.release();
      const now = index.entries();
      const ours = recorded().filter((file) => now.get(file));
      if (index.update('--no-skip-worktree', ours)) rmSync(record, { force: true });
    };
    return { areComplete, release: () => whileLocked(turn, release) };
  });
}
