import { type Command, Option } from 'commander';
import { addCommand } from '../options';

export function register(program: Command): void {
  addCommand(program, 'lsp', 'run the language server for an editor, on standard input and output', 'lsp')
    // Editors add these unasked.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(() => (require('../../lsp/server') as typeof import('../../lsp/server')).serve());
}
