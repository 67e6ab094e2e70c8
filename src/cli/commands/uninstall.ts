import type { Command } from 'commander';
import { sourceOf } from '../../hook/options';
import { workspaceOf } from '../../hook/policy';
import { namedOrInstalled, uninstall } from '../../install/install';
import { addCommand, type PolicyOptions, withPolicyOptions } from '../options';
import { print, printJson } from '../output';
import { AGENT_HELP } from './hook';

/** Works without a policy that loads, since that may be why it is wanted. */
function run(options: PolicyOptions & { readonly agent?: string }): void {
  const workspace = workspaceOf(sourceOf(options));
  const chosen = namedOrInstalled(options.agent, workspace);
  const removed = chosen.filter((adapter) => uninstall(adapter, workspace));
  const lines = removed.map(({ title, wiring }) => `removed the hook for ${title} from \`${wiring.file}\``);
  if (options.format === 'json') printJson({ removed: removed.map(({ name }) => name) });
  else print(lines.join('\n') || 'not installed');
}

export function register(program: Command): void {
  const command = addCommand(
    program,
    'uninstall',
    "take the hook out of an agent's settings",
    'uninstall --agent codex',
  );
  withPolicyOptions(command.option('--agent <name>', `${AGENT_HELP} (default: all)`)).action(run);
}
