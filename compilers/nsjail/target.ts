import { Disk } from '../../src/survey/disk';
import { planNotes, planReport, planSandbox } from '../mounts/planner';
import type { Outcome } from '../report';
import { sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { passingVariables, staticRights } from '../withheld';
import { nsjailConfig } from './config';
import { thisMachine } from './machine';

/** nsjail starts in a third of a second with this many. */
const MAX_MOUNTS = 5000;

function judgeOthers(type: string, property: string): Outcome {
  if (type !== 'resource') return { status: 'not-applicable' };
  if (property !== 'memory') return { status: 'exact' };
  const detail =
    'nsjail bounds address space, of which Node and the JVM reserve gigabytes; `umwelt run` bounds only data';
  return { status: 'stricter', detail };
}

export function compile({ policy, context: chosen, acceptWeaker }: TargetInput): Artifact {
  const context = sandboxContext(chosen);
  const disk = Disk.open(policy, context);
  const { withheld, ...rights } = staticRights(disk, context);
  const planned = planSandbox(disk, { ...rights, acceptWeaker, maxMounts: MAX_MOUNTS, placeholders: false });
  const plan = { ...planned, environment: passingVariables(disk.scope, planned.environment, withheld) };
  const heading = [
    'Compiled by umwelt for the tree as it stood. Compile it again when files that the policy restricts come or go.',
  ];
  return {
    contents: nsjailConfig(plan, thisMachine(), heading),
    report: planReport(plan, disk, judgeOthers),
    notes: [...waitingModes(policy, chosen), ...planNotes(plan, disk)],
  };
}
