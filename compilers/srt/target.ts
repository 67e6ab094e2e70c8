import { Disk } from '../../src/survey/disk';
import { Losses } from '../losses';
import { enforcementReport } from '../report';
import { sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { configOf } from './config';

export function compile({ policy, context: chosen, acceptWeaker }: TargetInput): Artifact {
  const context = sandboxContext(chosen);
  const disk = Disk.open(policy, context);
  const losses = new Losses();
  const { config, notes } = configOf(disk, context, losses, { acceptWeaker });
  const report = enforcementReport(disk.scope, (claim, type) =>
    ['file', 'outside', 'network'].includes(type) && claim.property !== 'label'
      ? losses.outcomeOf(claim)
      : { status: 'not-applicable' },
  );
  return {
    contents: `${JSON.stringify(config, null, 2)}\n`,
    json: { config },
    report,
    notes: [...waitingModes(policy, chosen), ...notes],
  };
}
