import type { Context } from '../../src/query/entity';
import type { Disk } from '../../src/survey/disk';
import type { Losses } from '../losses';
import { AS_WRITTEN } from '../mounts/access';
import { addNarrowings, planNotes } from '../mounts/notes';
import { planSandbox } from '../mounts/planner';
import { withheldFrom, withheldNotes, withholding } from '../withheld';
import { type Filesystem, FilesystemLists, type FilesystemOptions } from './filesystem';
import { type HostLists, hostLists } from './hosts';
import { deniedVariables, VARIABLES_NOTE } from './variables';

/** The settings of sandbox-runtime, which is also what Claude Code runs its commands in. */
interface Config {
  readonly network: HostLists;
  readonly filesystem: Filesystem;
  readonly credentials: { readonly envVars: readonly { readonly name: string; readonly mode: 'deny' }[] };
}

export function configOf(
  disk: Disk,
  context: Context,
  losses: Losses,
  options: FilesystemOptions,
): { config: Config; notes: string[] } {
  const { policy, scope } = disk;
  const network = hostLists(scope, losses);
  const hasNetwork = network.allowedDomains.length > 0;
  const withheld = withheldFrom(policy, context, hasNetwork);
  const plan = planSandbox(disk, { ...withholding(AS_WRITTEN, withheld), acceptWeaker: options.acceptWeaker });
  addNarrowings(plan, losses);
  const filesystem = new FilesystemLists(plan, disk, losses, options).filesystem(hasNetwork);
  const denied = deniedVariables(scope, withheld, losses, options.acceptWeaker);
  return {
    config: { network, filesystem, credentials: { envVars: denied.map((name) => ({ name, mode: 'deny' })) } },
    notes: [...planNotes(plan, disk), ...withheldNotes(withheld), VARIABLES_NOTE],
  };
}
