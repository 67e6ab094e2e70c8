import { describeWith } from '../support/programs';
import { workspaceWith } from '../support/workspace';

const CASES = [
  ['umwelt comp', ['compile', 'completion']],
  ['umwelt fmt --ch', ['--check']],
  ['umwelt ls --format ', ['json', 'text']],
  ['umwelt ls --mode fmt --al', ['--all']],
  ['umwelt completion z', ['zsh']],
];

/** Each prints what its shell offers for the line in `$LINE`. */
const DRIVERS = {
  bash: '. ./script; read -ra COMP_WORDS <<<"${LINE}_"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%_}; _umwelt; printf "%s\\n" "${COMPREPLY[@]}"',
  zsh: 'autoload -U compinit; compinit -u -D; . ./script; words=("${(@s: :)LINE}"); CURRENT=$#words; compadd() { print -l -- ${(M)@[2,-1]:#$words[CURRENT]*} }; $_comps[umwelt]',
  fish: 'source ./script; complete -C "$LINE" | string replace -r "\\t.*" ""',
};

for (const [shell, driver] of Object.entries(DRIVERS)) {
  const suite = () =>
    test.each(CASES)('%s', (line, expected) => {
      const workspace = workspaceWith();
      workspace.write({ script: workspace.umwelt(['completion', shell]).stdout });
      const { stdout, stderr } = workspace.spawn(shell, ['-c', driver], {
        env: { LINE: line, PATH: process.env.PATH },
      });
      expect([stdout.trim().split('\n').sort(), stderr]).toEqual([expected, '']);
    });
  describeWith([shell], `completion in ${shell}`, suite, { optional: shell !== 'bash' });
}

test('the help of every command has an example', () => {
  const { umwelt } = workspaceWith();
  const commands = umwelt(['--help'])
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})[a-z]+/gm);
  expect(commands).toContain('fmt');
  const lacking = commands.filter(
    (name) => name !== 'help' && !umwelt([name, '--help']).stdout.includes(`$ umwelt ${name}`),
  );
  expect(lacking).toEqual([]);
});
