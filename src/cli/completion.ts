import type { Command, Option } from 'commander';
import { shellWord } from '../system/text';

/** A command, with the words that lead to it after `umwelt`. */
interface Place {
  readonly path: string;
  readonly commands: readonly Command[];
  readonly options: readonly Option[];
  /** What its argument can be; any file if that is not a fixed list. */
  readonly choices: readonly string[];
}

function placesOf(command: Command, path = ''): Place[] {
  const help = command.createHelp();
  const commands = help.visibleCommands(command).filter((each) => each.name() !== 'help');
  const choices = command.registeredArguments[0]?.argChoices ?? [];
  return [
    { path, commands, options: help.visibleOptions(command).filter(({ long }) => long), choices },
    ...commands.flatMap((each) => placesOf(each, `${path}/${each.name()}`)),
  ];
}

const spellingsOf = ({ short, long }: Option): string[] => [long, short].filter((each) => each !== undefined);
const wordsOf = ({ commands, choices }: Place): string[] => [...commands.map((each) => each.name()), ...choices];

/** Shell code for bash and zsh alike. From `previous` and the words in `"$@"`, it sets `values` and `flags`. */
function lookUp(places: readonly Place[]): string {
  const paths = places.map(({ path }) => path).filter(Boolean);
  const cases = places.flatMap((place) => [
    ...place.options
      .filter(({ required }) => required)
      .map((option) => {
        const labels = spellingsOf(option).map((spelling) => `'${place.path} ${spelling}'`);
        return `    ${labels.join('|')}) values=${shellWord(option.argChoices?.join(' ') ?? '')} ;;`;
      }),
    `    '${place.path} '*) values=${shellWord(wordsOf(place).join(' '))} flags='${place.options.map(({ long }) => long).join(' ')}' ;;`,
  ]);
  return `_umwelt_look_up() {
  local place= word
  for word in "$@"; do
    [ "$word" = -- ] && return
    case "$place/$word" in ${paths.join('|')}) place="$place/$word" ;; esac
  done
  case "$place $previous" in
${cases.join('\n')}
  esac
}`;
}

function bash(places: readonly Place[]): string {
  return `${lookUp(places)}
_umwelt() {
  local current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}" values= flags=
  _umwelt_look_up "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  case "$current" in -*) values="$flags" ;; esac
  COMPREPLY=($(compgen -W "$values" -- "$current"))
}
complete -o default -F _umwelt umwelt`;
}

function zsh(places: readonly Place[]): string {
  return `#compdef umwelt
${lookUp(places)}
_umwelt() {
  local previous="\${words[CURRENT-1]}" values= flags=
  _umwelt_look_up "\${(@)words[2,CURRENT-1]}"
  case "\${words[CURRENT]}" in -*) values="$flags" ;; esac
  if [ -n "$values" ]; then compadd -- \${=values}; else _files; fi
}
if [ "\${funcstack[1]}" = _umwelt ]; then _umwelt; else compdef _umwelt umwelt; fi`;
}

function fish(places: readonly Place[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const rules = places.flatMap(({ path, commands, options, choices }) =>
    [
      ...commands.map((each) => `-f -a ${each.name()} -d ${quoted(each.description())}`),
      ...(choices.length > 0 ? [`-f -a ${quoted(choices.join(' '))}`] : []),
      ...options.map(({ long, required, argChoices, description }) => {
        const value = argChoices ? ` -x -a ${quoted(argChoices.join(' '))}` : required ? ' -r' : '';
        return `-l ${long?.slice(2)}${value} -d ${quoted(description)}`;
      }),
    ].map((rule) => `complete -c umwelt -n '__umwelt_at "${path}"' ${rule}`),
  );
  return `function __umwelt_at
  set -l place ''
  for word in (commandline -opc)[2..]
    contains -- "$place/$word" ${places
      .map(({ path }) => path)
      .join(' ')
      .trim()}; and set place "$place/$word"
  end
  test "$place" = "$argv[1]"
end
${rules.join('\n')}`;
}

export const SHELLS = { bash, zsh, fish };

/** A script that completes the commands, options and fixed values of a program. */
export function completionScript(program: Command, shell: keyof typeof SHELLS): string {
  return SHELLS[shell](placesOf(program));
}
