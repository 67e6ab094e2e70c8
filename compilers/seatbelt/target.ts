import { Disk } from '../../src/survey/disk';
import { loseFilteredHosts } from '../addresses';
import { sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { compiledRights } from '../withheld';
import { lossesOf } from './losses';
import { profileOf } from './profile';
import { profileText } from './syntax';

const HEADING = [
  'Runs a command in a macOS sandbox: sandbox-exec -f THIS-FILE COMMAND [ARGUMENT...]',
  'Made by umwelt. Patterns hold for new files too; compile it again when the policy or the symlinks change.',
];

export function compile({ policy, context: chosen }: TargetInput): Artifact {
  const context = sandboxContext(chosen);
  const disk = Disk.open(policy, context);
  const profile = profileOf(disk, compiledRights(disk, context));
  const losses = lossesOf(disk, profile);
  loseFilteredHosts(disk.scope, losses);
  const report = losses.report(disk.scope, ['file', 'outside', 'network']);
  const notes = [
    ...waitingModes(policy, chosen),
    'a profile does not filter the environment, set limits or give a private temporary folder; `umwelt run` does',
    ...(policy.header.ignoreCase ? [] : ['restrictions by pattern match either letter case, as volumes on macOS do']),
  ];
  return { contents: profileText(profile.sections, HEADING), report, notes };
}
