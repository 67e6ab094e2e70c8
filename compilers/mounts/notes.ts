import type { Disk } from '../../src/survey/disk';
import { isWithin, shownPath } from '../../world/paths';
import type { Losses } from '../losses';
import type { Narrowing, Plan } from './plan';
import { MountTable } from './table';

/** For stderr: what would surprise someone who starts this sandbox. */
export function planNotes({ mounts, workspace }: Plan, disk: Disk): string[] {
  const showsSomething =
    new MountTable(mounts).holding(workspace)?.kind !== 'empty' ||
    mounts.some(({ path, kind }) => isWithin(path, workspace) && kind !== 'empty');
  if (!showsSomething) return ['nothing in the workspace is visible; grant it with `file { visible: true; }`'];
  const gitAccess = disk.names.git && disk.judge('.git/HEAD').answer.winner('visible');
  const revealed = gitAccess?.policy.role === 'protection' ? (disk.history.hidden ?? disk.history.gated) : undefined;
  return revealed
    ? [`\`.git\` is hidden, because git tracks the hidden \`${revealed}\`; see \`umwelt why .git/HEAD\``]
    : [];
}

export function describeNarrowing({ path, loss }: Narrowing, workspace: string): string {
  return `at \`${shownPath(path, workspace)}\`, ${loss}`;
}

/** Charges each of a plan's narrowings to the claims that it leaves unmet. */
export function addNarrowings({ narrowed, workspace }: Plan, losses: Losses): void {
  for (const narrowing of narrowed) {
    const claims = narrowing.claims.map((id) => ({ id }));
    losses.add(claims, describeNarrowing(narrowing, workspace), narrowing.isWeaker ? 'weaker' : 'stricter');
  }
}
