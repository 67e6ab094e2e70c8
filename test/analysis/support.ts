import { diffPolicies } from '../../src/analysis/diff/diff';
import { compilePolicy } from '../../src/load/compile';
import { readFromDisk } from '../../src/load/inputs';
import { planOf } from '../../src/load/load';
import { scratchFolder } from '../support/scratch';

let shared: string | undefined;

/** Compiles a policy, or `{ 'policy.umw': …, 'world.yml': … }`, without writing it anywhere. */
export function compiled(files, workspace = undefined) {
  shared ??= scratchFolder();
  const root = workspace ?? shared;
  const texts = typeof files === 'string' ? { 'policy.umw': files } : files;
  const plan = planOf({ cwd: root, policy: 'policy.umw' });
  return compilePolicy(plan, (path) => texts[path.slice(root.length + 1)] ?? readFromDisk(path));
}

export const diffOf = (before, after, options = {}) => diffPolicies(compiled(before), compiled(after), options);
