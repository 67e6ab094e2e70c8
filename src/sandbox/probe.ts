import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { sectionsFor, wordsOf } from '../../compilers/bwrap/options';
import { seccompFilter } from '../../compilers/bwrap/seccomp';
import type { Plan } from '../../compilers/mounts/plan';
import { Failure } from '../system/failure';
import { findBubblewrap, startFailure } from './backends/bwrap';

const LOOK_ONLY: Plan = {
  workspace: '/',
  mounts: [{ kind: 'read-only', path: '/' }],
  pins: [],
  placeholders: [],
  narrowed: [],
  environment: [],
  network: false,
  resources: {},
};

function tryBubblewrap(workspace: string): void {
  const args = ['--seccomp', '0', ...wordsOf(sectionsFor(LOOK_ONLY)), '/bin/sh', '-c', ':'];
  const { status, stderr } = spawnSync(findBubblewrap([workspace]), args, { input: seccompFilter(), env: {} });
  if (status !== 0) throw startFailure(String(stderr));
}

/** Why no sandbox can start on this machine, and what to do about it. Version numbers say little, so it tries one. */
export function sandboxProblem(workspace: string = process.cwd()): string | undefined {
  if (process.platform === 'darwin')
    return existsSync('/usr/bin/sandbox-exec') ? undefined : '`sandbox-exec` is missing';
  if (process.platform !== 'linux') return 'sandboxes need Linux or macOS';
  try {
    tryBubblewrap(workspace);
    return undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return error.help ? `${error.message}; ${error.help}` : error.message;
  }
}
