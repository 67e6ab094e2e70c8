import { relative } from 'node:path';
import type { Disk } from '../../src/survey/disk';
import type { SurveyOptions } from '../../src/survey/survey';
import { Failure } from '../../src/system/failure';
import { isWithin } from '../../world/paths';
import { type Enforcement, enforcementReport, type Outcome } from '../report';
import { allowedVariables, networkReach, resourcesOf } from '../sandbox';
import { type Access, accessOf } from './access';
import { Crowded, Layout, type LayoutOptions } from './layout';
import type { Mount, Narrowing, Plan } from './plan';

export interface PlanOptions {
  /** Paths to judge apart, such as those that a person has approved. */
  readonly marks?: readonly string[];
  /** By default `accessOf`. It is given the nearest mark at or above the path. */
  readonly judge?: SurveyOptions<Access>['valueOf'];
  /** bubblewrap's start-up is quadratic in binds: a second at 500, ten at 2,000. */
  readonly maxMounts?: number;
  readonly acceptWeaker?: boolean;
}

function crowdedFailure(mounts: readonly Mount[], maxMounts: number): Failure {
  const counts = new Map<string | undefined, number>();
  for (const { reason } of mounts) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const [[rule]] = [...counts].sort((left, right) => right[1] - left[1]) as [[string, number]];
  const help =
    'write the rule for whole folders, use `umwelt run`, or pass `--accept-weaker` to leave single files unprotected';
  return new Failure(`${rule}: this rule singles out more files than ${maxMounts} mounts can hold`, help);
}

function layOut(
  disk: Disk,
  { maxMounts = 1000, acceptWeaker = false, judge = (answer) => accessOf(answer), marks }: PlanOptions,
): Layout {
  const root = disk.survey('/', { valueOf: judge, marks });
  const attempts: LayoutOptions['without'][] = acceptWeaker
    ? ['nothing', 'grants', 'restrictions too']
    : ['nothing', 'grants'];
  let mounts: readonly Mount[] = [];
  for (const without of attempts) {
    const layout = new Layout(disk, { maxMounts, acceptWeaker, without });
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

/** A sandbox for the tree as it stands. Throws if even a stricter one would need too many mounts. */
export function planSandbox(disk: Disk, options: PlanOptions = {}): Plan {
  const { mounts, pins, placeholders, narrowed } = layOut(disk, options);
  const { scope } = disk;
  return {
    workspace: disk.names.workspace,
    mounts,
    pins,
    placeholders,
    narrowed,
    environment: allowedVariables(scope),
    network: networkReach(scope) === 'all',
    resources: resourcesOf(scope),
  };
}

/** For stderr: what would surprise someone who starts this sandbox. */
export function planNotes({ mounts, workspace }: Plan, disk: Disk): string[] {
  const covering = mounts.findLast(({ path }) => isWithin(workspace, path));
  const showsSomething =
    covering?.kind !== 'empty' || mounts.some(({ path, kind }) => isWithin(path, workspace) && kind !== 'empty');
  const gitAccess = disk.names.git && disk.judge('.git/HEAD').answer.winner('visible');
  const revealed = gitAccess?.policy.role === 'protection' ? (disk.history.hidden ?? disk.history.gated) : undefined;
  return [
    ...(showsSomething ? [] : ['nothing in the workspace is visible; grant it with `file { visible: true; }`']),
    ...(revealed && showsSomething
      ? [`\`.git\` is hidden, because git tracks the hidden \`${revealed}\`; see \`umwelt why .git/HEAD\``]
      : []),
  ];
}

/** How a mount table treats each rule. `others` judges what is not about paths, variables or the network. */
export function planReport(plan: Plan, disk: Disk, others: (type: string, property: string) => Outcome): Enforcement[] {
  const byClaim = new Map<number, Narrowing>();
  for (const each of plan.narrowed)
    for (const id of each.claims)
      if (!byClaim.get(id)?.isWeaker && (each.isWeaker || !byClaim.has(id))) byClaim.set(id, each);
  return enforcementReport(disk.scope, ({ id, property, value, policy }, type): Outcome => {
    const isPath = (type === 'file' || type === 'outside') && property !== 'label';
    if (!isPath && !(property === 'allow' && (type === 'env' || type === 'network'))) return others(type, property);
    const narrowing = byClaim.get(id);
    if (narrowing) {
      const shown = isWithin(narrowing.path, plan.workspace)
        ? relative(plan.workspace, narrowing.path) || '.'
        : narrowing.path;
      return { status: narrowing.isWeaker ? 'weaker' : 'stricter', detail: `at \`${shown}\`, ${narrowing.loss}` };
    }
    if (value === 'ask' && policy.role !== 'protection')
      return { status: 'stricter', detail: 'a sandbox cannot ask, so it refuses' };
    if (type === 'network' && value === 'true' && !plan.network) {
      return {
        status: 'stricter',
        detail: 'a static sandbox cannot filter hosts, so it has no network; `umwelt run` can',
      };
    }
    return { status: 'exact' };
  });
}
