import { linkSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../world/paths';
import { compilePolicy } from '../load/compile';
import { planOf } from '../load/load';
import { locate, POLICY_NAMES } from '../load/locate';
import { Disk } from '../survey/disk';
import { Failure } from '../system/failure';
import { entryAt, writeAtomically } from '../system/files';
import { homeFolder } from '../system/folders';
import { detect, type Findings } from './detect';
import { isTestData, policyText } from './write';

const FILE = POLICY_NAMES[0] as string;

export interface Draft {
  readonly text: string;
  readonly findings: Findings;
  /** The secrets that git tracks, on whose account it hides `.git`. */
  readonly tracked: readonly string[];
}

function policyAbove(workspace: string): string | undefined {
  try {
    // At the top of a work tree, a policy further up belongs to another project.
    return entryAt(join(workspace, '.git')) ? undefined : locate({ cwd: workspace }).policy;
  } catch {
    return undefined;
  }
}

export function refuseIfPresent(workspace: string): void {
  const present = POLICY_NAMES.find((name) => entryAt(join(workspace, name))) ?? policyAbove(workspace);
  if (present)
    throw new Failure(
      `there is a policy already: \`${present}\``,
      'see what `init` would write with `umwelt init --print`',
    );
}

/** Compiling the draft also runs its examples. */
function trackedAndHidden(text: string, workspace: string): readonly string[] {
  const policy = join(workspace, FILE);
  const accepting = `${text}\nfile { visible-in-git: true; }`;
  const compiled = compilePolicy(planOf({ workspace, policy }), (path) => (path === policy ? accepting : undefined));
  return Disk.open(compiled.policy, {}, { quick: true }).history.accepted;
}

export function draftPolicy(workspace: string): Draft {
  if (isWithin(homeFolder(), workspace)) {
    throw new Failure(
      `\`${workspace}\` holds your home folder, and this policy grants all of a project`,
      "run `umwelt init` in a project's folder",
    );
  }
  const findings = detect(workspace);
  const tracked = trackedAndHidden(policyText(findings), workspace);
  return { text: policyText(findings, tracked), findings, tracked: tracked.filter((path) => !isTestData(path)) };
}

/** The file appears whole, and never in place of another. Gives its name. */
export function savePolicy(workspace: string, text: string): string {
  const path = join(workspace, FILE);
  const draft = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(draft, text);
  try {
    linkSync(draft, path);
  } finally {
    rmSync(draft);
  }
  return FILE;
}
