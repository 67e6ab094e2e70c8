import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readNote, writeNote } from '../system/caches';
import { workspaceState } from '../system/folders';

const RETRY_MS = 60_000;

const noteOf = (workspace: string): string => join(workspaceState(workspace), 'sandbox-probe.json');

/** Trying a sandbox costs as much as the rest of the hook, so a yes is remembered until a sandbox fails to start. */
export function canSandbox(workspace: string): boolean {
  const key = process.env.PATH ?? '';
  const known = readNote<{ works: boolean; at: number }>(noteOf(workspace), key);
  if (known && (known.works || Date.now() - known.at < RETRY_MS)) return known.works;
  const { sandboxProblem } = require('../sandbox/probe') as typeof import('../sandbox/probe');
  const works = sandboxProblem(workspace) === undefined;
  writeNote(noteOf(workspace), key, { works, at: Date.now() });
  return works;
}

export function forgetProbe(workspace: string): void {
  rmSync(noteOf(workspace), { force: true });
}
