import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../../compilers/mounts/plan';
import { shutWhereTracked } from '../../compilers/mounts/planner';
import { MountTable } from '../../compilers/mounts/table';
import { gitLayout } from '../../world/git';
import { isWithin, shownPath } from '../../world/paths';
import type { WriteBack } from '../staging/staging';
import { Failure, messageOf } from '../system/failure';
import { workspaceState } from '../system/folders';
import type { Job, Launch } from './backend';
import { bwrapLaunch, startFailure } from './backends/bwrap';
import { excludeFiles } from './git/excludes';
import { type IndexMarks, markHidden } from './git/index-marks';
import type { Overlays } from './overlays';
import { type Preparation, prepare } from './preparation';
import { ReplacementWatch } from './replacement';
import { type Outcome, type Supervision, supervise } from './supervise';
import type { Terms } from './terms';

interface MountedRun extends Supervision {
  readonly backend: 'bwrap' | 'nsjail';
  readonly terms: Terms;
  /** Awaited as late as possible: the network starts up while the mounts are planned. */
  job(variables: readonly string[]): Promise<Job>;
  readonly dryRun: boolean;
  /** The folders that the command says it will make or remove. */
  readonly remade: readonly string[];
  say(line: string): void;
  onPrepared?(preparation: Preparation): void;
}

export interface Ending extends Outcome {
  readonly plan?: Plan;
  readonly writeBack?: WriteBack;
}

/** The sandbox could not start, but might without overlays. */
class NoOverlay extends Failure {}

const overlaysModule = (): typeof import('./overlays') => require('./overlays');

function hasEntries(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).length > 0;
}

function markIndex(workspace: string, tracked: readonly string[]): IndexMarks | undefined {
  const record = join(workspaceState(workspace), 'index-marks');
  const git = tracked.length > 0 || existsSync(record) ? gitLayout(workspace) : undefined;
  return git && markHidden(workspace, git, tracked, record);
}

function checkFolder(cwd: string, { mounts, workspace }: Plan): void {
  const around = new MountTable(mounts).holding(cwd);
  const leadsToMount = cwd === '/tmp' || mounts.some(({ path }) => isWithin(path, cwd));
  if (leadsToMount || (around && around.kind !== 'empty')) return;
  const help = 'change to a folder that the policy makes visible';
  throw new Failure(`the current folder, \`${shownPath(cwd, workspace)}\`, is hidden in the sandbox`, help);
}

function overlaysFor(plan: Plan, { terms, dryRun }: MountedRun): Overlays | undefined {
  if (!dryRun && !plan.mounts.some(({ kind }) => kind === 'staged')) return undefined;
  try {
    return overlaysModule().prepareOverlays(plan, terms, dryRun);
  } catch (error) {
    throw error instanceof Failure ? error : new NoOverlay(messageOf(error).split('\n')[0] as string);
  }
}

function launchFor(plan: Plan, job: Job, { backend }: MountedRun, overlays: Overlays | undefined): Launch {
  if (backend === 'bwrap') return bwrapLaunch(plan, job, overlays?.options);
  return (require('./backends/nsjail') as typeof import('./backends/nsjail')).nsjailLaunch(plan, job);
}

async function launch({ plan, exclusions }: Preparation, run: MountedRun): Promise<Ending> {
  const excludes = excludeFiles(exclusions, plan.workspace);
  const given = await run.job(plan.environment);
  checkFolder(given.cwd, plan);
  const overlays = overlaysFor(plan, run);
  const job = { ...given, env: { ...overlays?.env, ...given.env }, supplied: [...given.supplied, ...excludes] };
  let writeBack: WriteBack | undefined;
  const unfinished: string[] = [];
  const watch = new ReplacementWatch(plan);
  const outcome = await supervise(launchFor(plan, job, run, overlays), job, {
    ...run,
    onStart(stop): void {
      watch.start((path) => {
        const shown = `\`${shownPath(path, plan.workspace)}\``;
        const replaced = `${shown} was replaced from outside, which lifts its protection; run it again`;
        stop(plan.traps?.includes(path) ? `${shown} must not be made` : replaced);
      });
    },
    onEnd(started): void {
      watch.stop();
      try {
        writeBack = overlays?.finish(started);
      } catch (error) {
        unfinished.push(`the command's changes are still staged, for the next run to recover: ${messageOf(error)}`);
      }
    },
  }).finally(() => watch.stop());
  if (outcome.started) return { ...outcome, plan, writeBack, undone: [...outcome.undone, ...unfinished] };
  const failure = startFailure(outcome.report);
  throw overlays && /overlay/i.test(failure.message) ? new NoOverlay(failure.message) : failure;
}

async function attempt(run: MountedRun, staging: boolean): Promise<Ending> {
  const preparation = prepare(run.terms, staging, run.remade);
  const { plan, tracked } = preparation;
  const marks = markIndex(plan.workspace, tracked);
  try {
    const isMarked = marks?.areComplete ?? true;
    if (!isMarked && plan.mounts.some((mount) => mount.kind === 'staged' && mount.hidden.length > 0)) {
      throw new NoOverlay('git could not be told which of its files are hidden');
    }
    run.onPrepared?.(preparation);
    // A shut folder upsets programs that walk the tree, so it is only for when git could not be told.
    const mounts = shutWhereTracked(plan.mounts, plan.workspace, isMarked ? [] : tracked);
    return await launch({ ...preparation, plan: { ...plan, mounts } }, run);
  } finally {
    marks?.release();
  }
}

/** Runs a command under bubblewrap or nsjail, with overlays where mounts alone would be stricter than the policy. */
export async function runMounted(run: MountedRun): Promise<Ending> {
  const { workspace } = run.terms.scope.policy;
  if (run.backend === 'nsjail') return attempt(run, false);
  if (!run.dryRun && hasEntries(join(workspaceState(workspace), 'stages'))) {
    for (const line of overlaysModule().recoverStages(run.terms)) run.say(line);
  }
  try {
    return await attempt(run, true);
  } catch (error) {
    if (!(error instanceof NoOverlay)) throw error;
    const cause = error.message.replace('the sandbox could not start: ', '');
    if (run.dryRun)
      throw new Failure(`a dry run needs an overlay: ${cause}`, 'overlays need bubblewrap 0.11 and Linux 5.11');
    run.say(`writes cannot be staged here, so stricter mounts stand in: ${cause}`);
    return attempt(run, false);
  }
}
