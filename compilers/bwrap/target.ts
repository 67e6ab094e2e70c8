import { Disk } from '../../src/survey/disk';
import { planNotes, planReport, planSandbox } from '../mounts/planner';
import { type Outcome, summarize } from '../report';
import { sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { passingVariables, staticRights } from '../withheld';
import { bwrapArgv, bwrapScript } from './script';

function outcomeOf(type: string): Outcome {
  return { status: type === 'resource' ? 'exact' : 'not-applicable' };
}

export function compile({ policy, context: chosen, acceptWeaker }: TargetInput): Artifact {
  const context = sandboxContext(chosen);
  const disk = Disk.open(policy, context);
  const { withheld, ...rights } = staticRights(disk, context);
  const planned = planSandbox(disk, { ...rights, acceptWeaker });
  const plan = { ...planned, environment: passingVariables(disk.scope, planned.environment, withheld) };
  const report = planReport(plan, disk, outcomeOf);
  const notes = [
    ...waitingModes(policy, chosen),
    ...planNotes(plan, disk),
    ...withheld.labels.map((label) => `what is labelled \`${label}\` is hidden, since a command could send it on`),
  ];
  const heading = [
    `Compiled by umwelt from ${policy.header.policies[0]?.file}, for ${plan.workspace} as it stood.`,
    'Compile it again when the policy changes, or files that it restricts come or go.',
    '',
    ...notes,
    ...summarize(report, 'bwrap'),
  ];
  return { contents: bwrapScript(plan, heading), json: { argv: bwrapArgv(plan) }, report, notes };
}
