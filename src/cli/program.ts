import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { EXIT, emit, reportFailure } from './output';

/** Set by the build: the files in `commands/`. */
declare const COMMAND_NAMES: readonly string[];

/** What each file in `commands/` exports. Its action sets `process.exitCode` if that is not 0. */
interface CommandModule {
  register(program: Command): void;
}

/** With `only`, just that command is loaded. */
export function createProgram(only?: string): Command {
  const program = new Command('umwelt')
    .description('One policy for what an AI coding agent may read, change, run and reach.')
    .version(version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: emit })
    .enablePositionalOptions()
    .exitOverride();
  for (const name of only !== undefined && COMMAND_NAMES.includes(only) ? [only] : COMMAND_NAMES) {
    (require(`./commands/${name}.ts`) as CommandModule).register(program);
  }
  return program;
}

export async function runProgram(args: readonly string[]): Promise<void> {
  try {
    await createProgram(args[0]).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) reportFailure(error);
    // A command may have chosen its own status for a failure.
    process.exitCode ||= error instanceof CommanderError && error.exitCode === 0 ? EXIT.success : EXIT.badInput;
  }
}
