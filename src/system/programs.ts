import { isAbsolute } from 'node:path';
import { codeOf } from './failure';

/** Where programs live that no workspace has put there. */
export const SYSTEM_FOLDERS: readonly string[] = [
  '/usr/bin',
  '/bin',
  '/usr/sbin',
  '/sbin',
  '/run/current-system/sw/bin',
  '/usr/local/bin',
  '/opt/homebrew/bin',
];

/** A `PATH` for what runs outside any sandbox. The system's folders come first, because a project's own may be on it too. */
export function trustedPath(): string {
  return [...SYSTEM_FOLDERS, ...(process.env.PATH ?? '').split(':').filter(isAbsolute)].join(':');
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
