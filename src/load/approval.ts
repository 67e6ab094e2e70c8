import type { Difference } from '../analysis/diff/change';
import { diffPolicies } from '../analysis/diff/diff';
import { Failure } from '../system/failure';
import { approvedFile, isSameSnapshot, parseApproved, saveApproved } from './approved';
import { type Compiled, compilePolicy } from './compile';
import { readFromDisk } from './inputs';
import { type LoadOptions, type Plan, planOf } from './load';
import { compileSnapshot } from './versions';

interface Approval {
  /** The approved policy is the present one, to the letter. */
  readonly isCurrent: boolean;
  /** Nothing has been approved yet, or the record cannot be used for this reason. The difference is then from an empty policy. */
  readonly lack?: string;
  readonly difference: Difference;
  /** Records the very texts that were compared, whatever has become of the files since. */
  readonly record: () => void;
}

const NO_DIFFERENCE: Difference = { verdict: 'same', changes: [], doubts: [] };

/** Undefined if it is the present policy. */
function baseline(plan: Plan, present: Compiled): { compiled: Compiled; lack?: string } | undefined {
  const file = approvedFile(plan.location.workspace);
  let lack = 'no policy has been approved here yet';
  try {
    const text = readFromDisk(file);
    const snapshot = text === undefined ? undefined : parseApproved(text, file);
    if (snapshot)
      return isSameSnapshot(snapshot, present.snapshot) ? undefined : { compiled: compileSnapshot(plan, snapshot) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    lack = `the approved policy cannot be used (${error.message})`;
  }
  const { policy, world } = plan.location;
  return { compiled: compileSnapshot(plan, { policy, world, files: { [policy]: '' } }), lack };
}

/** What approving the present policy would change. Throws if that policy does not load. */
export function pendingApproval(options: LoadOptions): Approval {
  const plan = planOf({ ...options, approved: false, within: [] });
  const present = compilePolicy(plan);
  const earlier = baseline(plan, present);
  return {
    isCurrent: !earlier,
    lack: earlier?.lack,
    difference: earlier ? diffPolicies(earlier.compiled, present) : NO_DIFFERENCE,
    record: () => saveApproved(plan.location.workspace, present.snapshot),
  };
}
