import type { Context } from '../../src/query/entity';
import type { Scope } from '../../src/query/scope';
import type { Disk } from '../../src/survey/disk';
import { shownPath } from '../../world/paths';
import type { Losses } from '../losses';
import { AS_WRITTEN } from '../mounts/access';
import { planNotes, planSandbox } from '../mounts/planner';
import { knownVariables } from '../sandbox';
import { withheldFrom, withholding } from '../withheld';
import { type Filesystem, type FilesystemOptions, Lists } from './filesystem';
import { type HostLists, hostLists } from './hosts';

/** The settings of sandbox-runtime, which is also what Claude Code runs its commands in. */
export interface Config {
  readonly network: HostLists;
  readonly filesystem: Filesystem;
  readonly credentials: { readonly envVars: readonly { readonly name: string; readonly mode: 'deny' }[] };
}

const ENVIRONMENT_NOTE =
  'variables are denied by name, so one that is not set now will pass; compile where you start it';
/** Every shell sets these afresh. */
const SHELL_VARIABLE = /^(?:_|PWD|OLDPWD|SHLVL)$/;

function deniedVariables(scope: Scope): string[] {
  const names = knownVariables(scope).filter((name) => /^[A-Za-z_]\w*$/.test(name) && !SHELL_VARIABLE.test(name));
  return names.filter((id) => !scope.ask({ type: 'env', id }).allows('allow'));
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
  for (const { claims, path, loss, isWeaker } of plan.narrowed) {
    losses.add(
      claims.map((id) => ({ id })),
      `at \`${shownPath(path, plan.workspace)}\`, ${loss}`,
      isWeaker ? 'weaker' : 'stricter',
    );
  }
  const envVars = deniedVariables(scope).map((name) => ({ name, mode: 'deny' as const }));
  return {
    config: {
      network,
      filesystem: new Lists(plan, disk, losses, options).filesystem(hasNetwork),
      credentials: { envVars },
    },
    notes: [
      ...planNotes(plan, disk),
      ...withheld.labels.map(
        (label) => `files labelled \`${label}\` are hidden from commands, which could send them on`,
      ),
      ENVIRONMENT_NOTE,
    ],
  };
}
