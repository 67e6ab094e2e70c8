import { Argument, type Command } from 'commander';
import { completionScript, SHELLS } from '../completion';
import { addCommand } from '../options';
import { print } from '../output';
import { createProgram } from '../program';

export function register(program: Command): void {
  const examples = [
    'completion bash > ~/.local/share/bash-completion/completions/umwelt',
    'completion zsh > "${fpath[1]}/_umwelt"',
    'completion fish > ~/.config/fish/completions/umwelt.fish',
  ];
  addCommand(program, 'completion', "print a script that completes umwelt's commands and options", ...examples)
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(SHELLS)))
    .action((shell: keyof typeof SHELLS) => print(completionScript(createProgram(), shell)));
}
