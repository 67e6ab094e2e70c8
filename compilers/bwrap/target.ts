import { compilePlan } from '../mounts/compiled';
import { summarize } from '../report';
import type { Artifact, TargetInput } from '../target';
import { bwrapArgv, bwrapScript } from './script';

export function compile(input: TargetInput): Artifact {
  const { plan, report, notes } = compilePlan(input);
  const heading = [
    `Compiled by umwelt from ${input.policy.header.policies[0]?.file}, for ${plan.workspace} as it stood.`,
    'Compile it again when the policy changes, or files that it restricts come or go.',
    '',
    ...notes,
    ...summarize(report, 'bwrap'),
  ];
  return { contents: bwrapScript(plan, heading), json: { argv: bwrapArgv(plan) }, report, notes };
}
