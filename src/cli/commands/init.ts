import type { Command } from 'commander';
import { realFolder } from '../../../world/paths';
import { counted, printable } from '../../system/text';
import { addCommand } from '../options';
import { emit, note, print } from '../output';

function run(options: { readonly workspace?: string; readonly print?: boolean }): void {
  const { draftPolicy, savePolicy, refuseIfPresent } = require('../../init/init') as typeof import('../../init/init');
  const workspace = realFolder(options.workspace ?? '.');
  if (!options.print) refuseIfPresent(workspace);
  const { text, findings, tracked } = draftPolicy(workspace);
  if (options.print) emit(text);
  else {
    const kinds = findings.ecosystems.map(({ title }) => title).join(', ');
    print(`wrote \`${savePolicy(workspace, text)}\`${kinds && ` for ${kinds}`}`);
    print('read it, then run `umwelt install --agent claude-code` (or codex, gemini, copilot)');
  }
  if (tracked.length > 0) {
    const example = `\`${printable(tracked[0] as string)}\``;
    note(
      `git tracks ${counted(tracked.length, 'secret')}, such as ${example}, so \`.git\` is hidden and the agent cannot use git`,
    );
    note(
      'run `git rm --cached` on each, or uncomment the `visible-in-git` rule; either way, old commits then show them',
    );
  }
  if (findings.ecosystems.length > 0 && findings.registries.length === 0) {
    note('no package registry was found in your settings: add a `network` rule for yours');
  }
}

export function register(program: Command): void {
  addCommand(program, 'init', 'write a first policy that fits this project', 'init', 'init --print')
    .option('--workspace <dir>', 'the project (default: here)')
    .option('--print', 'print the policy, and write nothing')
    .action(run);
}
