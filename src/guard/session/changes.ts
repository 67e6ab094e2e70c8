import { dirname } from 'node:path';
import { isWithin } from '../../../world/paths';
import type { Step } from '../../effects/effect';
import { entryAt } from '../../system/files';
import { changedSince, filesBelow } from './contents';
import { unignoredFiles } from './git';
import type { Setting } from './setting';
import { effectsOf, programsOf, realPathOf, writesUnseen } from './steps';

/** Whether a path is git's own, and not a file that anyone works on. */
export function isGitData(path: string): boolean {
  return /\/\.git(?:\/|$)/.test(path);
}

/** The real paths that a step is known to write or delete, in the workspace or in a repository's data. */
export function changedPaths({ policy }: Setting, step: Step): string[] {
  const written = effectsOf(step, 'write').filter(({ folder }) => !folder);
  return [...written, ...effectsOf(step, 'delete')]
    .flatMap((effect) => realPathOf(effect) ?? [])
    .filter((path) => isWithin(path, policy.workspace) || isGitData(path));
}

/** Whether what a scan has seen may be out of date after this step. A commit counts; a push's own bookkeeping does not. */
export function mayChange(setting: Setting, step: Step): boolean {
  const publishes = programsOf(step).some(({ classes }) => classes.includes('publish'));
  return writesUnseen(step) || changedPaths(setting, step).some((path) => !(publishes && isGitData(path)));
}

/** Asks the disk, leaving out what git ignores: builds and servers write there all the time. */
export function workspaceChangedSince({ policy: { workspace }, isReal }: Setting, time: number): boolean {
  if (!isReal) return false;
  for (const path of unignoredFiles(workspace) ?? filesBelow(workspace)) {
    // A deletion shows only on the folder.
    if (changedSince(entryAt(path) ? path : dirname(path), time)) return true;
  }
  return false;
}
