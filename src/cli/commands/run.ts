import { type Command, Option } from 'commander';
import { BACKENDS } from '../../sandbox/run';
import { addCommand, openPolicy, withPolicyOptions } from '../options';
import { type RunOptions, run } from '../running';

export function register(program: Command): void {
  const examples = ['run -- npm test', 'run --mode implement -- sh', 'run --dry-run -- npx prettier --write .'];
  withPolicyOptions(
    addCommand(program, 'run <command...>', 'run a command in the sandbox that the policy describes', ...examples),
  )
    .addOption(new Option('--backend <name>', 'the sandbox (default: bwrap, or seatbelt on macOS)').choices(BACKENDS))
    .option('--dry-run', 'hold back every write to a file, and list the changes instead')
    .passThroughOptions()
    .action((argv: string[], options: RunOptions) => run(argv, options, () => openPolicy(options)));
}
