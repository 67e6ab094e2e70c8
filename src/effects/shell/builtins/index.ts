import { isKnown } from '../../holes';
import { Expansion } from '../expansion';
import { runText } from '../flow';
import { dead, either, withEntry } from '../state';
import { changeEnvironment, set } from '../variables';
import { type Builtin, lettersOf, operandsOf } from './call';
import { declare, forget, mapfile, read } from './declarations';
import { cd, mkdir, popd, pushd } from './folders';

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

const jump: Builtin = ({ shell, name, args }) => {
  shell.jumped = shell.join(shell.jumped, shell.state);
  // With nowhere to go, it only fails.
  const leaves = name === 'return' ? shell.frame : shell.loops > 0 && args.length === 0;
  return leaves ? either(dead(shell.state)) : undefined;
};

const exit: Builtin = ({ shell, args }) => {
  const { state, exited } = shell;
  const fails = /^[1-9]\d?$/.test(args[0] ?? '');
  shell.exited = { ok: shell.join(exited?.ok, fails ? dead(state) : state), fail: shell.join(exited?.fail, state) };
  return args.length < 2 &&
    /^\d*$/.test(shell.scene.holes.replace(args[0] ?? '', (hole) => (hole.kind === 'name' ? '0' : '?')))
    ? either(dead(state))
    : undefined;
};

const evaluate: Builtin = ({ shell, action, args }) => {
  shell.ambient = action.step.index;
  // Bash sets `$_` only once `eval` itself is over.
  shell.state = { ...shell.state, last: undefined };
  const { ok, fail } = runText(shell, action, args.join(' '));
  return { ok: { ...ok, last: undefined }, fail: { ...fail, last: undefined } };
};

const arithmetic: Builtin = ({ shell, args }) => {
  const expansion = new Expansion(shell);
  for (const word of args)
    expansion.arithmetic(shell.scene.holes.isTame(word) ? shell.scene.holes.replace(word, () => '0') : '`');
  expansion.end(`let ${args.join(' ')}`);
};

const source: Builtin = ({ shell, action }) => void changeEnvironment(shell, action);

export const BUILTINS: Readonly<Record<string, Builtin>> = {
  cd,
  mkdir,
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
  wait: (call) =>
    forget(
      call,
      call.args.filter((_, index) => /^-\w*p$/.test(call.args[index - 1] ?? '')),
    ),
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
    if (args.includes('nullglob')) shell.assign('-nullglob', [args[0] === '-s' ? 'on' : 'unsure']);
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
    // Its variables are usually set later, and it is judged again when the shell ends.
    if (!text.includes('$')) runText(shell.fork(), action, text);
    if (args.some((word) => /^(?:DEBUG|ERR|RETURN)$/i.test(word)) && !/^(?:echo|exit) [^;&|]*$/.test(text)) {
      action.unknown('code', 'this trap may run between any two commands');
    }
  },
  break: jump,
  continue: jump,
  return: jump,
  exit,
};
