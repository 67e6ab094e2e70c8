import type { Command } from 'commander';
import { AGENT_NAMES } from '../../guard/agents/index';
import { addCommand, withPolicyOptions } from '../options';

export const AGENT_HELP: string = `the agent's client: ${AGENT_NAMES.join(', ')}`;

/** The options that `install` passes on to the hook. */
export function withHookOptions(command: Command): Command {
  return withPolicyOptions(command.requiredOption('--agent <name>', AGENT_HELP))
    .option('--no-sandbox', 'judge shell calls by their text alone; what it does not tell then asks')
    .option('--observe', 'record calls, and enforce nothing but self-protection')
    .option('--resident', 'keep a server running, which answers faster than a new process');
}

/** Only its help: see ../launcher.ts. */
export function register(program: Command): void {
  const description = "answer one event of an agent's hook, read from standard input";
  withHookOptions(addCommand(program, 'hook', description, 'hook --agent claude-code < event.json'));
}
