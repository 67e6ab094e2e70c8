import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import { Disk } from '../survey/disk';

/** A file on whose account `.git` is hidden, though the policy would show it. */
export function trackedHiddenFile(policy: Policy, context: Context): string | undefined {
  if (policy.ask({ type: 'file', id: '/.git/HEAD' }, context).value('visible') === 'false') return undefined;
  return Disk.open(policy, context, { quick: true }).history.hidden;
}
