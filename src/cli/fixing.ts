import { diffPolicies } from '../analysis/diff/diff';
import { type Revision, rewritten } from '../analysis/rewrite';
import type { Compiled } from '../load/compile';
import type { Plan } from '../load/load';
import { compileEdited, saveEdited } from '../load/versions';
import type { Policy } from '../query/policy';
import { Failure } from '../system/failure';

/** A mode that nothing mentions can no longer be chosen, and a hook that chose it would deny every call. */
function requireSameChoices(policy: Policy, fixed: Policy): void {
  for (const [type, { isClosed }] of Object.entries(policy.header.types)) {
    const lost = isClosed ? policy.knownIds(type).find((id) => !fixed.knownIds(type).includes(id)) : undefined;
    if (lost !== undefined)
      throw new Failure(
        `the fixes would remove the last mention of the ${type} \`${lost}\`, so nothing was written`,
        'declare it in the world file, or remove its rules by hand',
      );
  }
}

/** Writes the fixes, once they are proved to keep the meaning. Gives the fixed policy. */
export function applyFixes(plan: Plan, compiled: Compiled, fixes: readonly Revision[]): Compiled {
  const texts = rewritten(fixes);
  const fixed = compileEdited(plan, texts);
  if (diffPolicies(compiled, fixed).verdict !== 'same')
    throw new Failure('the fixes could not be proved to keep the meaning, so nothing was written', 'make them by hand');
  requireSameChoices(compiled.policy, fixed.policy);
  saveEdited(compiled, texts);
  return fixed;
}
