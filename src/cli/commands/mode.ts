import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { modeFile } from '../../load/load';
import { NONE } from '../../query/entity';
import { Failure } from '../../system/failure';
import { writeAtomically } from '../../system/files';
import { makePrivateFolder } from '../../system/folders';
import { printable } from '../../system/text';
import { addCommand, openPolicy, type PolicyOptions, withPolicyOptions } from '../options';
import { print, printJson } from '../output';

function run(name: string | undefined, options: PolicyOptions & { readonly reset?: boolean }): void {
  if (name !== undefined && options.reset) throw new Failure('`--reset` takes no name', 'give one or the other');
  const { policy } = openPolicy(options);
  const file = modeFile(policy.workspace);
  if (options.reset) rmSync(file, { force: true });
  if (name !== undefined) {
    policy.checkContext({ mode: name });
    makePrivateFolder(dirname(file));
    writeAtomically(file, `${name}\n`, { mode: 0o600 });
  }
  const chosen = options.reset ? undefined : (name ?? (policy.chosen.mode as string | undefined));
  const mode = chosen ?? policy.header.policies[0]?.active.mode ?? NONE;
  const modes = policy.knownIds('mode');
  if (options.format === 'json') printJson({ mode, modes });
  else if (name !== undefined || options.reset) print(`the mode is now \`${printable(mode)}\``);
  else
    print([...new Set([...modes, mode])].map((each) => `${each === mode ? '*' : ' '} ${printable(each)}`).join('\n'));
}

export function register(program: Command): void {
  const command = addCommand(
    program,
    'mode [name]',
    'switch the active mode, or list the modes',
    'mode review',
    'mode',
  );
  withPolicyOptions(command.option('--reset', "go back to the world file's mode")).action(run);
}
