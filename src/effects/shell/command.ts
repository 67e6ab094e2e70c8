import type { Assignment, Command } from 'unbash';
import type { Action } from '../action';
import { own } from '../catalogue/spec';
import { invoke } from '../programs/invoke';
import { setVariable } from '../programs/settings';
import { BUILTINS } from './builtins';
import { Expansion } from './expansion';
import { runNode } from './flow';
import { Redirects } from './redirects';
import type { Shell } from './shell';
import { type Callable, either, type Outcome, type State } from './state';
import { type Binding, bindingOf, restored, set } from './variables';
import { fieldsOf } from './words';

const DETACHING = ['nohup', 'setsid', 'disown'];

function callFunction(
  shell: Shell,
  action: Action,
  { definitions }: Callable,
  args: readonly string[],
  bindings: readonly Binding[],
): Outcome {
  const { state, source, jumped, frame, loops } = shell;
  const ends = definitions.map((definition) => {
    shell.unused.delete(definition);
    shell.state = { ...state, last: undefined };
    shell.source = definition.source;
    shell.jumped = undefined;
    const hidden = new Map(['@', ...bindings.map((it) => it.name)].map((name) => [name, state.variables.get(name)]));
    shell.frame = { hidden, doubt: shell.doubt };
    shell.loops = 0;
    for (const { name, values } of [{ name: '@', values: args }, ...bindings])
      shell.assign(name, values, [action.step.index]);
    const run = (): State => shell.after(runNode(shell, definition.node.body));
    const end = shell.join(definitions.length > 1 ? shell.perhaps(run) : run(), shell.jumped);
    return { ...end, variables: restored(end.variables, hidden), success: state.success, last: undefined };
  });
  Object.assign(shell, { source, jumped, frame, loops });
  return either(shell.join(...ends));
}

/** `builtin cd` and `command cd` are `cd`. */
function builtinIn(argv: readonly string[]): readonly string[] {
  const start = argv.findIndex((word) => !['builtin', 'command', '-p', '--'].includes(word));
  return start < 0 ? [] : argv.slice(start);
}

function runProgram(
  shell: Shell,
  action: Action,
  argv: readonly string[],
  bindings: readonly Binding[],
  diverts: boolean,
): Outcome {
  const { scene } = shell;
  const { step } = action;
  const shown = bindings.map(({ name, values }) => `${name}=${values.join(' ')}`);
  const text = invoke(action, [...argv, ...shown]);
  const from = scene.steps.slice(step.index).map((it) => it.index);
  const [name = '', ...args] = builtinIn(argv);
  if (name !== 'eval') shell.print({ text: diverts && text !== '' ? scene.holes.unknown('…') : text, from });
  if (DETACHING.includes(name)) step.background = true;
  const builtin = own(BUILTINS, name === '[' ? 'test' : name);
  const { ok, fail } = builtin?.({ shell, action, name, args, bindings }) ?? either(shell.state);
  const success = step.hidesStatus || name === 'eval' ? ok.success : { step: step.index, earlier: ok.success };
  return { ok: { ...ok, success }, fail };
}

/** A command may take any part of the input that it shares with later ones. */
function consumeInput(shell: Shell): void {
  const { stdin, scene } = shell;
  const text = stdin?.text.replace(/\n$/, '');
  if (!stdin || text === undefined || scene.holes.only(text)) return;
  shell.stdin = { ...stdin, text: `${scene.holes.choice('its input', text.split('\n'), true)}\n` };
}

export function runCommand(shell: Shell, node: Command): Outcome {
  const { holes } = shell.scene;
  const expansion = new Expansion(shell);
  const declared: Binding[] = [];
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === 'Word') return fieldsOf(expansion, word);
    declared.push(bindingOf(expansion, word));
    return [];
  });
  const redirects = new Redirects(expansion, node.redirects);
  const before = shell.state.variables;
  const bindings = node.prefix
    .filter((item): item is Assignment => item.type === 'Assignment')
    .map((assignment) => {
      const binding = bindingOf(expansion, assignment);
      // Each assignment sees those before it.
      shell.assign(binding.name, binding.values, [...expansion.inputs]);
      return binding;
    });
  const hidden = new Map(bindings.map(({ name }) => [name, before.get(name)]));
  shell.state = { ...shell.state, variables: restored(shell.state.variables, hidden) };

  shell.state = { ...shell.state, last: argv.at(-1) ?? '' };
  // The parser passes over a bracket after a command's name.
  const following = node.name ? shell.source.slice(node.name.end, node.end + 64) : '';
  if (following.includes('(') && /^(?:[ \t]|\\\n)*\(/.test(following))
    expansion.doubt('program', 'the command has a syntax error: unexpected `(`');
  const skipped = shell.state;
  const action = expansion.begin(shell.source.slice(node.pos, node.end));
  const { step } = action;
  const texts = [...argv, ...redirects.documents, ...[...bindings, ...declared].flatMap((it) => it.values)];
  for (const text of texts) step.data.push(holes.show(text));
  redirects.open(action);
  action.stdin = redirects.stdin ?? action.stdin;
  const outcome =
    argv.length === 0
      ? runAssignments(shell, action, bindings)
      : runNamed(shell, action, argv, { bindings, declared, redirects });
  expansion.drain(step.index);
  if (redirects.stdin === undefined) consumeInput(shell);
  return redirects.mayFail ? { ok: outcome.ok, fail: shell.join(outcome.fail, skipped) } : outcome;
}

function runAssignments(shell: Shell, action: Action, bindings: readonly Binding[]): Outcome {
  for (const binding of bindings) set(shell, action, binding);
  // `$(< file)` prints the file.
  if (bindings.length === 0) shell.print({ text: shell.scene.holes.unknown('…'), from: [action.step.index] });
  const cannotFail = action.step.inputs.length + action.step.effects.length === 0;
  return { ok: shell.state, fail: cannotFail ? { ...shell.state, dead: true } : shell.state };
}

interface CommandParts {
  /** Assignments before the name, and among the arguments. */
  readonly bindings: readonly Binding[];
  readonly declared: readonly Binding[];
  readonly redirects: Redirects;
}

function runNamed(
  shell: Shell,
  action: Action,
  argv: readonly string[],
  { bindings, declared, redirects }: CommandParts,
): Outcome {
  const [name = '', ...args] = argv;
  const { state, stdin } = shell;
  for (const binding of bindings) setVariable(action, binding.name, binding.values.join(' '));
  if (bindings.length > 0) action.step.altered = true;
  const callable = state.functions.get(name);
  const runsHere = callable !== undefined || ['eval', 'cd', 'pushd'].includes(builtinIn(argv)[0] ?? '');
  if (name === 'exec' && args.length === 0) {
    shell.ambient = action.step.index;
    shell.doubt++;
    if (redirects.stdin !== undefined) shell.stdin = { text: shell.scene.holes.unknown('its input'), from: [] };
  }
  if (!runsHere) return runProgram(shell, action, argv, declared, redirects.diverts);

  if (redirects.stdin !== undefined) shell.stdin = { text: redirects.stdin, from: [action.step.index] };
  const work = (): Outcome => {
    const called = callable && callFunction(shell, action, callable, args, bindings);
    if (called && callable.sure) return called;
    shell.state = state;
    // Whether these outlast a builtin depends on the shell's mode.
    for (const binding of bindings)
      shell.assign(binding.name, [shell.scene.holes.unknown(`$${binding.name}`, 'words')]);
    const ran = runProgram(shell, action, argv, declared, redirects.diverts);
    return called ? either(shell.join(called.ok, ran.ok, ran.fail)) : ran;
  };
  const first = shell.scene.steps.length;
  const outcome = redirects.diverts || callable?.sure === false ? shell.perhaps(work) : work();
  if (redirects.stdin !== undefined) shell.stdin = stdin;
  if (redirects.writes && shell.scene.steps.length > first)
    collect(shell, action.step.text, redirects, first, state.cwd);
  return outcome;
}

/** A step for the files that take the output of all steps from `first` on. */
export function collect(shell: Shell, text: string, redirects: Redirects, first: number, cwd: string): void {
  const expansion = new Expansion(shell);
  for (const step of shell.scene.steps.slice(first)) expansion.inputs.add(step.index);
  const action = expansion.begin(text);
  action.cwd = cwd;
  redirects.open(action, 'writes');
}
