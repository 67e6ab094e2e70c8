import type { Command } from 'commander';
import { sourceOf } from '../../hook/options';
import { workspaceOf } from '../../hook/policy';
import { type Check, examine } from '../../install/doctor';
import { namedOrInstalled } from '../../install/install';
import { printable } from '../../system/text';
import { addCommand, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, palette, print, printJson } from '../output';
import { AGENT_HELP } from './hook';

function lineFor({ subject, status, message, help }: Check): string {
  const { green, cyan, red } = palette();
  const mark = { ok: green, note: cyan, failed: red }[status](status.padEnd(7));
  return `${mark}${subject}: ${printable(message)}${help ? `\n       ${cyan('help:')} ${printable(help)}` : ''}`;
}

function run(options: PolicyOptions & { readonly agent?: string }): void {
  const source = sourceOf(options);
  const workspace = workspaceOf(source);
  const adapters = namedOrInstalled(options.agent, workspace);
  const checks = examine(adapters, source, workspace);
  if (options.format === 'json') printJson({ checks });
  else print(checks.map(lineFor).join('\n'));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  const description = 'prove that the hook is wired up and denies, and that a sandbox can start';
  const command = addCommand(program, 'doctor', description, 'doctor');
  withPolicyOptions(command.option('--agent <name>', `${AGENT_HELP} (default: those installed)`)).action(run);
}
