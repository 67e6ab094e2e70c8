import { Disk } from '../../src/survey/disk';
import { networkGrants } from '../addresses';
import { enforcementReport } from '../report';
import { networkReach, sandboxContext, waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { staticRights } from '../withheld';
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
  const profile = profileOf(disk, staticRights(disk, context));
  const losses = lossesOf(disk, profile);
  if (networkReach(disk.scope) !== 'all') {
    const grants = networkGrants(disk.scope);
    losses.add(grants, 'a static sandbox cannot filter hosts, so it has no network; `umwelt run` can');
  }
  const report = enforcementReport(disk.scope, (claim, type) =>
    ['file', 'outside', 'network'].includes(type) && claim.property !== 'label'
      ? losses.outcomeOf(claim)
      : { status: 'not-applicable' },
  );
  const notes = [
    ...waitingModes(policy, chosen),
    'a profile does not filter the environment, set limits or give a private temporary folder; `umwelt run` does',
    ...(policy.header.ignoreCase ? [] : ['restrictions by pattern match either letter case, as volumes on macOS do']),
  ];
  return { contents: profileText(profile.sections, HEADING), report, notes };
}
