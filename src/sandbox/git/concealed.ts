import { join } from 'node:path';
import type { Plan } from '../../../compilers/mounts/plan';
import { holdsMounts } from '../../../compilers/mounts/table';
import { withheldLabel } from '../../../compilers/withheld';
import { trackedFiles } from '../../../world/git';
import { ancestorsOf, isWithin } from '../../../world/paths';
import { readNote, writeNote } from '../../system/caches';
import { stampOf } from '../../system/files';
import { workspaceState } from '../../system/folders';
import type { Terms } from '../terms';

/** The paths of which the sandbox shows nothing, though it shows their surroundings. */
export function concealedPaths({ mounts }: Plan): string[] {
  return mounts.flatMap((mount, index) => {
    if (mount.kind === 'staged') return mount.hidden;
    return mount.kind === 'masked' || (mount.kind === 'empty' && !holdsMounts(mounts, index)) ? [mount.path] : [];
  });
}

/** The files in git's index that the sandbox hides, from the workspace root. None if it hides git too. */
export function trackedButHidden(plan: Plan, terms: Terms): readonly string[] {
  const { workspace, git } = terms.disk.names;
  if (!git || terms.refusal('read', join(git.gitDir, 'index'))) return [];
  if (!terms.hidesMore && !plan.narrowed.some(({ cause }) => cause === 'hard-link')) {
    return terms.disk.history.accepted.filter((file) => terms.refusal('read', join(workspace, file)));
  }
  const concealed = new Set(concealedPaths(plan).filter((path) => isWithin(path, workspace)));
  const known = terms.disk.history.accepted;
  if (concealed.size === 0) return known;
  const note = join(workspaceState(workspace), 'tracked-but-hidden.json');
  const key = JSON.stringify([stampOf(join(git.gitDir, 'index')), ...concealed]);
  let found = readNote<string[]>(note, key);
  if (!found) {
    const isConcealed = (path: string): boolean => [path, ...ancestorsOf(path)].some((each) => concealed.has(each));
    found = (trackedFiles(workspace, git) ?? []).filter((file) => isConcealed(`${workspace}/${file}`));
    writeNote(note, key, found);
  }
  return [...new Set([...known, ...found])];
}

/** Git's folder, and why it must be withheld, if its history holds a file that is. */
export function historyLeak(tracked: readonly string[], { disk, withheld }: Terms): [string, string] | undefined {
  const { workspace, git } = disk.names;
  for (const file of withheld.labels.length > 0 ? tracked : []) {
    const answer = disk.answerAt(join(workspace, file), true);
    const label = answer.allows('visible-in-git') ? undefined : withheldLabel(answer, withheld);
    if (!git || !label) continue;
    const fact = `git tracks \`${file}\`, which is labelled \`${label}\` and so withheld from this command`;
    return [git.commonDir, `${fact}; untrack it, or give it \`visible-in-git: true\``];
  }
  return undefined;
}
