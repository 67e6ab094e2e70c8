import { type Command, Option } from 'commander';
import { type LoadOptions, loadPolicy } from '../load/load';
import type { Context } from '../query/entity';
import { parseContext } from '../query/phrases';
import type { Policy } from '../query/policy';

export interface PolicyOptions extends LoadOptions {
  readonly mode?: string;
  readonly context?: readonly string[];
  readonly format: string;
}

const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

/** A command with an example in its help. */
export function addCommand(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const text = examples.map((example) => `  $ umwelt ${example}`).join('\n');
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', `\nExample${examples.length > 1 ? 's' : ''}:\n${text}`);
}

/** The options that choose a policy, a context and an output format. */
export function withPolicyOptions(command: Command, formats: readonly string[] = ['text', 'json']): Command {
  return command
    .option('--policy <file>', 'the policy (default: .umwelt/policy.umw or policy.umw, here or above)')
    .option('--world <file>', 'the world file (default: world.yml beside the policy)')
    .option('--workspace <dir>', 'the workspace (default: where the policy is found; with --policy, here)')
    .option('--mode <name>', 'the active mode')
    .option('--context <entities>', "what else is active, such as 'principal#ana world#ci'", collect)
    .option('--within <file>', 'a policy around this one; only what both grant is granted', collect)
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]));
}

export function contextOf(options: Pick<PolicyOptions, 'mode' | 'context'>, policy: Policy): Context {
  const mode = options.mode === undefined ? {} : { mode: options.mode };
  policy.checkContext(mode);
  return { ...parseContext((options.context ?? []).join(' '), policy), ...mode };
}

/** The policy as it is enforced: met with the approved one, if a person has approved any. */
export function openPolicy(options: PolicyOptions): { policy: Policy; context: Context } {
  const policy = loadPolicy({ approved: options.policy === undefined, ...options });
  return { policy, context: contextOf(options, policy) };
}
