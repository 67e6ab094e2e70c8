import { isAbsolute, resolve } from 'node:path';
import type { Action } from '../action';
import { isKnown } from '../holes';
import { Expansion } from './expansion';
import { runText } from './flow';
import type { Shell } from './shell';
import { dead, either, type Outcome, withEntry } from './state';
import { changeEnvironment, type Setting, set } from './variables';

export interface Call {
  readonly shell: Shell;
  readonly action: Action;
  readonly name: string;
  readonly args: readonly string[];
  /** The arguments of `export` and the like that were written as assignments. */
  readonly settings: readonly Setting[];
}

/** Changes the shell's state. It gives an outcome only if success and failure lead to different ones. */
// biome-ignore lint/suspicious/noConfusingVoidType: most builtins return nothing
type Builtin = (call: Call) => Outcome | void;

function lettersOf(args: readonly string[]): string {
  return args.filter((word) => /^[-+][a-zA-Z]+$/.test(word)).join('');
}

function operandsOf(args: readonly string[]): string[] {
  return args.filter((word) => !/^(?:[-+][a-zA-Z]+|--)$/.test(word));
}

function forget({ shell, action }: Call, names: readonly string[], kind: 'text' | 'words' = 'text'): undefined {
  for (const name of names) set(shell, action, { name, values: [shell.scene.holes.unknown(`$${name}`, kind)] });
}

function moveTo({ shell, action, args }: Call, word: string | undefined): Outcome {
  const { holes, files } = shell.scene;
  const before = shell.state;
  const searches = before.variables.has('CDPATH') && !/^\.{0,2}\//.test(word ?? '');
  const places = word === undefined || searches || !holes.isTame(word) ? undefined : holes.choices(word);
  const folders = places?.flatMap((place) =>
    (isAbsolute(place) ? ['/'] : (holes.choices(before.cwd) ?? [before.cwd])).map((cwd) => {
      const spelled = isAbsolute(place) ? place : `${cwd}/${place}`;
      if (holes.within(spelled).some((hole) => hole.kind !== 'name')) return undefined;
      // `..` undoes the last name as it was typed, unless that leads nowhere.
      const logical = resolve(spelled);
      const physical = lettersOf(args).includes('P') || before.variables.has('-P') || !files.isFolder(logical);
      return physical && isKnown(spelled) ? files.real(spelled) : logical;
    }),
  );
  const known = folders?.every((folder) => folder !== undefined) ? (folders as string[]) : undefined;
  const cwd = known ? holes.choice('$PWD', known) : holes.unknown('$PWD');
  shell.assign('OLDPWD', [before.cwd]);
  if (before.variables.has('PWD')) shell.assign('PWD', [cwd]);
  const isSure = operandsOf(args).length < 2 && known?.every((folder) => files.isFolder(folder) === true);
  if (!known) action.step.altered = true;
  return { ok: { ...shell.state, cwd }, fail: isSure ? dead(before) : before };
}

const cd: Builtin = (call) => {
  const { variables } = call.shell.state;
  const [word = variables.get('HOME')?.values[0] ?? call.shell.scene.surroundings.home] = operandsOf(call.args);
  return moveTo(call, word === '-' ? variables.get('OLDPWD')?.values[0] : word);
};

/** The folder stack is kept as a variable, under a name that no script can use. */
const pushd: Builtin = (call) => {
  const { shell, args } = call;
  const before = shell.state;
  const [word] = args;
  const plain = args.length === 1 && !/^[-+]/.test(word as string);
  const stack = plain ? [before.cwd, ...(before.variables.get('-stack')?.values ?? [])] : [];
  const { ok, fail } = moveTo(call, plain ? word : undefined);
  return { ok: { ...ok, variables: withEntry(ok.variables, '-stack', { values: stack, from: [] }) }, fail };
};

const popd: Builtin = (call) => {
  const [top, ...rest] = call.shell.state.variables.get('-stack')?.values ?? [];
  call.shell.assign('-stack', call.args.length === 0 ? rest : []);
  return moveTo(call, call.args.length === 0 ? top : undefined);
};

const declare: Builtin = (call) => {
  const { shell, action, name: builtin, args } = call;
  const letters = lettersOf(args) + ({ export: 'x', readonly: 'r' }[builtin as 'export'] ?? '');
  const words = operandsOf(args);
  if (words.length + call.settings.length === 0 || letters.includes('p')) action.step.variables.push('*');
  if (letters.includes('n') && builtin !== 'export')
    action.unknown('program', 'what a name reference changes cannot be known');
  if (/f/i.test(letters))
    return void (
      letters.includes('x') && action.unknown('program', 'an exported function can stand in for any program')
    );
  const isLocal = shell.locals && /^(?:local|declare|typeset)$/.test(builtin) && !letters.includes('g');
  const quoted = words.map((word): Partial<Setting> & { name: string } => {
    const [, name = word, value] = /^(\w+)=(.*)/s.exec(word) ?? [];
    // `declare -a 'x=(…)'` expands its value once more.
    if (value !== undefined && /^[(\0]/.test(value) && /a/i.test(letters)) return { name: word };
    return { name, ...(value !== undefined && { values: [value] }) };
  });
  for (const { name, values } of [...call.settings, ...quoted]) {
    const earlier = shell.state.variables.get(name);
    if (isLocal && !shell.locals?.has(name)) shell.locals?.set(name, earlier);
    const unknown = [shell.scene.holes.unknown(`$${name}`, letters.includes('i') ? 'name' : 'words')];
    if (letters.includes('i') && !values?.every((value) => /^-?\d*$/.test(value)))
      action.unknown('code', `the arithmetic for ${action.quote(name)} may run commands`);
    const kept = values ?? (isLocal ? [] : earlier?.values);
    const more = {
      ...(letters.includes('x') && { exported: true }),
      ...(/[Arilu]/.test(letters) && { guarded: true }),
    };
    if (kept || !/^\w+$/.test(name) || more.guarded)
      set(shell, action, { name, values: /[Ailu]/.test(letters) ? unknown : (kept ?? unknown) }, more);
  }
};

const read: Builtin = (call) => {
  const { shell, action, args } = call;
  const { holes } = shell.scene;
  const names: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (!word.startsWith('-')) names.push(word);
    else if (/^-[rse]*[dinNptu]$/.test(word)) index++;
  }
  const [name = 'REPLY', another] = names;
  const input = action.stdin?.replace(/\n$/, '');
  const isPlain = input !== undefined && !another && !args.some((word) => /^-.*[anNu]/.test(word));
  const isFound = isPlain && holes.only(input)?.kind === 'paths';
  if (!isFound && !(isPlain && !/\\/.test(input) && !lettersOf(args).includes('d')))
    return forget(call, [name, ...names.slice(1)], 'words');
  const lines = input.split('\n').flatMap((line) => holes.choices(line) ?? [holes.unknown('')]);
  set(shell, action, { name, values: [isFound ? input : holes.choice(`$${name}`, [...lines, ''])] });
};

const setOptions: Builtin = ({ shell, action, args }) => {
  if (args.length === 0) action.step.variables.push('*');
  const start = args.findIndex(
    (word, index) => word === '--' || !(/^[-+]/.test(word) || /^[-+]\w*o$/.test(args[index - 1] ?? '')),
  );
  const options = start < 0 ? args : args.slice(0, start);
  const has = (letter: string, name: string): boolean => lettersOf(options).includes(letter) || options.includes(name);
  if (has('a', 'allexport')) shell.exportsAll = true;
  if (has('P', 'physical')) shell.assign('-P', []);
  if (has('k', 'keyword') || has('H', 'histexpand') || !options.every(isKnown))
    action.unknown('program', 'this option changes how the shell reads commands');
  if (start >= 0) set(shell, action, { name: '@', values: args.slice(args[start] === '--' ? start + 1 : start) });
};

const jump: Builtin = ({ shell }) => {
  shell.jumped = shell.join(shell.jumped, shell.state);
  return either(dead(shell.state));
};

const exit: Builtin = ({ shell, args }) => {
  const { state, exited } = shell;
  const fails = /^[1-9]\d?$/.test(args[0] ?? '');
  shell.exited = { ok: shell.join(exited?.ok, fails ? dead(state) : state), fail: shell.join(exited?.fail, state) };
  return either(dead(state));
};

const evaluate: Builtin = ({ shell, action, args }) => {
  shell.ambient = action.step.index;
  return runText(shell, action, args.join(' '));
};

const arithmetic: Builtin = ({ shell, args }) => {
  const expansion = new Expansion(shell);
  for (const word of args)
    expansion.arithmetic(shell.scene.holes.isTame(word) ? shell.scene.holes.replace(word, () => '0') : '`');
  expansion.end(`let ${args.join(' ')}`);
};

const source: Builtin = ({ shell, action }) => void changeEnvironment(shell, action);

const mapfile: Builtin = (call) => {
  if (lettersOf(call.args).includes('C'))
    call.action.unknown('program', 'the callback of `mapfile` cannot be followed');
  const [name = 'MAPFILE'] = call.args.filter((word) => /^[A-Za-z_\0]/.test(word)).slice(-1);
  return forget(call, [name], 'words');
};

export const BUILTINS: Readonly<Record<string, Builtin>> = {
  cd,
  pushd,
  popd,
  export: declare,
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  read,
  mapfile,
  readarray: mapfile,
  getopts: (call) => forget(call, [call.args[1] ?? 'OPTARG', 'OPTARG']),
  printf: (call) => {
    const [first = '', second = ''] = call.args;
    return first.startsWith('-v') ? forget(call, [first.slice(2) || second]) : undefined;
  },
  test: ({ action, args }) => {
    const name = args.find((word, index) => args[index - 1] === '-v' && !/^\w+$/.test(word));
    if (name !== undefined) action.unknown('code', `the subscript in ${action.quote(name)} may run commands`);
  },
  unset: ({ shell, action, args }) => {
    for (const name of operandsOf(args)) {
      const callable = shell.state.functions.get(name);
      if (callable)
        shell.state = {
          ...shell.state,
          functions: withEntry(shell.state.functions, name, { ...callable, sure: false }),
        };
      if (!/^\w+$/.test(name)) set(shell, action, { name, values: [] });
      else if (!lettersOf(args).includes('f')) shell.assign(name, []);
    }
    shell.altered = true;
  },
  set: setOptions,
  shift: ({ shell, args: [count = '1'] }) => {
    const { values = [], from = [] } = shell.state.variables.get('@') ?? {};
    const { holes } = shell.scene;
    const isSure =
      /^\d+$/.test(count) && Number(count) <= values.length && !values.some((value) => holes.isMany(value));
    shell.assign('@', isSure ? values.slice(Number(count)) : [holes.unknown('$@', 'words')], from);
  },
  shopt: ({ shell, action, args }) => {
    if (args.some((word) => /^(?:lastpipe|cdable_vars|autocd|-\w*o\w*|.*\0.*)$/.test(word)))
      action.unknown('program', 'this option changes how the shell reads commands');
    if (args.some((word) => /^(?:dotglob|nocaseglob)$/.test(word))) shell.state = { ...shell.state, wideGlobs: true };
  },
  let: arithmetic,
  eval: evaluate,
  source,
  '.': source,
  trap: ({ shell, action, args }) => {
    const [text = '', signal] = operandsOf(args);
    if (signal === undefined || text === '-') return;
    shell.traps.push(text);
    runText(shell.fork(), action, text);
    if (args.some((word) => /^(?:DEBUG|ERR|RETURN)$/i.test(word)) && !/^(?:echo|exit) [^;&|]*$/.test(text)) {
      action.unknown('code', 'this trap may run between any two commands');
    }
  },
  break: jump,
  continue: jump,
  return: jump,
  exit,
};
