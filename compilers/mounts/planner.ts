import { join } from 'node:path';
import type { Disk } from '../../src/survey/disk';
import type { Region } from '../../src/survey/survey';
import { Failure } from '../../src/system/failure';
import { entryAt } from '../../src/system/files';
import { ancestorsOf, shownPath } from '../../world/paths';
import { allowedVariables, networkReach, resourcesOf } from '../sandbox';
import { ACCESS, type Access, AS_WRITTEN, capped, type Rights } from './access';
import { hardLinksIn } from './hard-links';
import { SCAFFOLD_MODE } from './host';
import { Crowded, Layout, type LayoutOptions } from './layout';
import type { Mount, Narrowing, Plan } from './plan';
import { Stager } from './staged';
import { holdsMounts, MountTable } from './table';

export interface PlanOptions extends Partial<Rights> {
  /** bubblewrap's start-up is quadratic in binds: a second at 500, ten at 2,000. */
  readonly maxMounts?: number;
  readonly acceptWeaker?: boolean;
  /** False where no launcher can make folders on the host and remove them again. */
  readonly placeholders?: boolean;
  /** Whether overlays may stand in where mounts cannot say what the policy does. */
  readonly staging?: boolean;
  /** Editable folders that the command will make or remove, which it could not if they were mount points. */
  readonly remade?: readonly string[];
}

function crowdedFailure(mounts: readonly Mount[], maxMounts: number): Failure {
  const counts = new Map<string | undefined, number>();
  for (const { reason } of mounts) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const [[rule]] = [...counts].sort((left, right) => right[1] - left[1]) as [[string, number]];
  const help =
    'write the rule for whole folders, use `umwelt run`, or pass `--accept-weaker` to leave single files unprotected';
  return new Failure(`${rule}: this rule singles out more files than ${maxMounts} mounts can hold`, help);
}

function layOut(disk: Disk, root: Region<Access>, options: PlanOptions): Layout {
  const { maxMounts = 1000, acceptWeaker = false, placeholders = true, staging = false } = options;
  const stager = staging ? new Stager(disk, options.remade ?? []) : undefined;
  const attempts: LayoutOptions['without'][] = acceptWeaker
    ? ['nothing', 'grants', 'restrictions too']
    : ['nothing', 'grants'];
  let mounts: readonly Mount[] = [];
  for (const without of attempts) {
    const layout = new Layout(disk, { maxMounts, acceptWeaker, without, placeholders, stager });
    try {
      layout.place(root, 'absent');
      return layout;
    } catch (error) {
      if (!(error instanceof Crowded)) throw error;
      mounts = layout.mounts;
    }
  }
  throw crowdedFailure(mounts, maxMounts);
}

function surveyWithLinks(disk: Disk, rights: Rights): { root: Region<Access>; linked: Narrowing[] } {
  const survey = ({ judge, marks }: Rights): Region<Access> => disk.survey('/', { valueOf: judge, marks });
  const root = survey(rights);
  const links = hardLinksIn(disk, root);
  if (links.length === 0) return { root, linked: [] };
  const cappedAt = (level: Access): string[] => links.filter(({ most }) => most === level).map(({ path }) => path);
  const linked = links.map(({ path, original, most }): Narrowing => {
    const state = most === ACCESS.hidden ? 'hidden' : 'read-only';
    const loss = `it is ${state}, being a hard link to \`${shownPath(original, disk.names.workspace)}\``;
    const grant = disk.answerAt(path, true).winner(most === ACCESS.hidden ? 'visible' : 'editable');
    return { path, cause: 'hard-link', loss, claims: [grant.id] };
  });
  const readOnly = capped(rights, cappedAt(ACCESS.readOnly), ACCESS.readOnly);
  return { root: survey(capped(readOnly, cappedAt(ACCESS.hidden), ACCESS.hidden)), linked };
}

/** Git takes a file in an empty folder for deleted, but not one that it may not look up. */
export function shutWhereTracked(mounts: readonly Mount[], workspace: string, tracked: readonly string[]): Mount[] {
  const holders = new Set(tracked.flatMap((file) => ancestorsOf(join(workspace, file))));
  return mounts.map((mount, index) =>
    mount.kind === 'empty' ? { ...mount, isShut: holders.has(mount.path) && !holdsMounts(mounts, index) } : mount,
  );
}

/** With the folders that another run made and we build on, even if it has since removed them. */
function allScaffolds({ scaffolds, placeholders }: Layout): string[] {
  const above = new Set([...scaffolds, ...placeholders.map(({ path }) => path)].flatMap(ancestorsOf));
  const isAnothers = (path: string): boolean => ((entryAt(path)?.mode ?? SCAFFOLD_MODE) & 0o7777) === SCAFFOLD_MODE;
  return [...new Set([...scaffolds, ...[...above].filter(isAnothers)])].sort();
}

/** A `commondir` would make git read another configuration, and run what that names. */
function trapsIn({ names: { git } }: Disk, { mounts }: Layout): string[] {
  if (!git) return [];
  const path = join(git.commonDir, 'commondir');
  const isWritable = new MountTable(mounts).holding(path)?.kind === 'writable';
  return isWritable && !entryAt(path) ? [path] : [];
}

/** A sandbox for the tree as it stands. Throws if even a stricter one would need too many mounts. */
export function planSandbox(disk: Disk, options: PlanOptions = {}): Plan {
  const { marks = AS_WRITTEN.marks, judge = AS_WRITTEN.judge } = options;
  const { root, linked } = surveyWithLinks(disk, { marks, judge });
  const layout = layOut(disk, root, options);
  const { scope } = disk;
  return {
    workspace: disk.names.workspace,
    mounts: shutWhereTracked(layout.mounts, disk.names.workspace, disk.history.accepted),
    pins: layout.pins,
    placeholders: layout.placeholders,
    scaffolds: allScaffolds(layout),
    traps: trapsIn(disk, layout),
    narrowed: [...linked, ...layout.narrowings.all],
    environment: allowedVariables(scope),
    network: networkReach(scope) === 'all',
    resources: resourcesOf(scope),
  };
}
