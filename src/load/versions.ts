import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../system/failure';
import { writeAtomically } from '../system/files';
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

/** Writes new texts over the files that a policy was compiled from, unless someone has changed one since. */
export function saveEdited({ snapshot }: Compiled, texts: ReadonlyMap<string, string>): void {
  const changed = [...texts.keys()].find((path) => readFromDisk(path) !== snapshot.files[path]);
  if (changed)
    throw new Failure(`\`${changed}\` has changed meanwhile, so nothing was written`, 'run the command again');
  for (const [path, text] of texts) replaceText(path, text);
}

/** Keeps the file's mode, its byte order mark, and any link to it. */
export function replaceText(path: string, text: string): void {
  try {
    const mark = readFileSync(path, 'utf8').startsWith('\ufeff') ? '\ufeff' : '';
    writeAtomically(realpathSync(path), mark + text, { mode: statSync(path).mode & 0o777 });
  } catch (error) {
    throw new Failure(
      `cannot write \`${path}\`: ${messageOf(error)}`,
      'check the free space and the permissions of its folder',
    );
  }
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
