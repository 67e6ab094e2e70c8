import { Disk } from '../../src/survey/disk';
import { Losses } from '../losses';
import { sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { configOf } from './config';

export function compile({ policy, context: chosen, acceptWeaker }: TargetInput): Artifact {
  const context = sandboxContext(chosen);
  const disk = Disk.open(policy, context);
  const losses = new Losses();
  const { config, notes } = configOf(disk, context, losses, { acceptWeaker });
  return {
    contents: `${JSON.stringify(config, null, 2)}\n`,
    json: { config },
    report: losses.report(disk.scope, ['file', 'outside', 'env', 'network']),
    notes: [...waitingModes(policy, chosen), ...notes],
  };
}
