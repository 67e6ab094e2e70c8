import type { Plan } from '../../compilers/mounts/plan';
import { isWithin, shownPath } from '../../world/paths';
import type { Change } from '../staging/changes';
import { overlayOptions, stagedPath } from '../staging/overlay';
import type { Refusal } from '../staging/review';
import type { Subtree, Tools } from '../staging/stage';
import { beginStaging, recover, type WriteBack } from '../staging/staging';
import { workspaceState } from '../system/folders';
import { counted } from '../system/text';
import { findBubblewrap } from './backends/bwrap';
import { editableOnPath, systemProgram } from './programs';
import type { Terms } from './terms';

/** The overlays of one run. */
export interface Overlays {
  /** By path: what to mount there. */
  readonly options: ReadonlyMap<string, readonly string[]>;
  /** Variables that keep programs from writing what would only be refused. */
  readonly env: Readonly<Record<string, string>>;
  /** Judges and applies what the command wrote; nothing if it never started. */
  finish(started: boolean): WriteBack | undefined;
}

const MOST_LISTED = 10;
const PARTICIPLES: Record<Change['action'], string> = {
  create: 'created',
  modify: 'changed',
  touch: 'changed',
  delete: 'deleted',
  'make-folder': 'created',
  'set-mode': 'changed',
  'remove-folder': 'removed',
};

function toolsFor({ scope }: Terms): Tools {
  const standard = (name: string): string => systemProgram(name) ?? `/usr/bin/${name}`;
  return {
    bwrap: findBubblewrap([scope.policy.workspace, ...editableOnPath(scope)]),
    cp: standard('cp'),
    find: standard('find'),
    mknod: standard('mknod'),
  };
}

/** In a dry run, every writable mount is staged too. */
export function prepareOverlays(plan: Plan, terms: Terms, dryRun: boolean): Overlays {
  const staged = plan.mounts.flatMap((mount): (Subtree & { takesWrites: boolean })[] => {
    if (mount.kind === 'staged') return [mount];
    const isHeld = dryRun && mount.kind === 'writable' && !mount.path.startsWith('/dev/');
    return isHeld ? [{ path: mount.path, hidden: [], takesWrites: true }] : [];
  });
  // Approved paths must be resolved before the command can put a link in their way.
  terms.settle();
  const staging = beginStaging(workspaceState(plan.workspace), staged, toolsFor(terms), dryRun);
  const options = staging.layers.map(
    (layer, index) => [stagedPath(layer), overlayOptions(layer, staged[index]?.takesWrites ?? false)] as const,
  );
  const linked = new Map(
    plan.narrowed.filter(({ cause }) => cause === 'hard-link').map(({ path, loss }) => [path, loss]),
  );
  // Python shrugs off a cache that it cannot write, but a staged one would be refused later and fail the run.
  const refusesBytecode = staged.some(
    ({ path, takesWrites }) =>
      takesWrites && isWithin(path, plan.workspace) && terms.refusal('write', `${path}/__pycache__/any.pyc`),
  );
  return {
    options: new Map(options),
    env: refusesBytecode ? { PYTHONDONTWRITEBYTECODE: '1' } : {},
    finish(started): WriteBack | undefined {
      if (started) return staging.finish((attempt, path) => terms.refusal(attempt, path) ?? linked.get(path));
      staging.discard();
      return undefined;
    },
  };
}

/** Why a change was not applied, as a clause. */
export function refusalCause({ cause }: Refusal, workspace: string): string {
  return typeof cause === 'string'
    ? cause
    : `it goes with the refused change to \`${shownPath(cause.path, workspace)}\``;
}

export function describeRefusals({ refused, kept }: WriteBack, workspace: string): string[] {
  const lines = refused.slice(0, MOST_LISTED).map((refusal) => {
    const { path, action } = refusal.change;
    return `\`${shownPath(path, workspace)}\` was not ${PARTICIPLES[action]}: ${refusalCause(refusal, workspace)}`;
  });
  if (refused.length > MOST_LISTED) lines.push(`${counted(refused.length - MOST_LISTED, 'more change')} refused`);
  return kept === undefined ? lines : [...lines, `the refused files are kept in \`${kept}\``];
}

/** Finishes or sets aside what killed runs left staged, and says so. */
export function recoverStages(terms: Terms): string[] {
  const { workspace } = terms.scope.policy;
  return recover(workspaceState(workspace), toolsFor(terms)).flatMap((recovery) =>
    recovery.resumed
      ? ['finished applying the changes of a run that was killed', ...describeRefusals(recovery, workspace)]
      : [`an earlier command was killed before its changes were applied; its files are kept in \`${recovery.kept}\``],
  );
}
