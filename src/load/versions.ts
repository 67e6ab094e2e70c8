import { dirname, join } from 'node:path';
import type { Snapshot } from './approved';
import { type Compiled, compilePolicy } from './compile';
import { readFromDisk, type TextReader } from './inputs';
import type { Plan } from './load';
import { POLICY_NAMES } from './locate';

// Other versions of the policy that a plan names, to compare it with.

/** With new texts for some of its files, by absolute path. */
export function compileEdited(plan: Plan, texts: ReadonlyMap<string, string>): Compiled {
  return compilePolicy(plan, (path) => texts.get(path) ?? readFromDisk(path));
}

export function compileSnapshot(plan: Plan, { policy, world, files }: Snapshot): Compiled {
  const location = { ...plan.location, policy, world, needsWorld: false };
  return compilePolicy(
    { ...plan, location },
    (path) => files[path] ?? (path === world ? undefined : readFromDisk(path)),
  );
}

/** As another reader sees it. It may have been in the workspace's other usual place; if it is in neither, it is empty. */
export function compileEarlier(plan: Plan, read: TextReader): { compiled: Compiled; existed: boolean } {
  const { workspace, policy: present } = plan.location;
  const usual = POLICY_NAMES.map((name) => join(workspace, name));
  const found = [present, ...(usual.includes(present) ? usual : [])].find((path) => read(path) !== undefined);
  const policy = found ?? present;
  const world = plan.location.needsWorld ? plan.location.world : join(dirname(policy), 'world.yml');
  const compiled = compilePolicy({ ...plan, location: { workspace, policy, world, needsWorld: false } }, (path) =>
    path === policy && !found ? '' : read(path),
  );
  return { compiled, existed: found !== undefined };
}
