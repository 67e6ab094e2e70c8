import {
  type AndOr,
  type Case,
  type CompoundList,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type Redirected,
  type Statement,
  type TestExpression,
} from 'unbash';
import type { Action } from '../action';
import { checkLimit } from '../limits';
import { collect, runCommand } from './command';
import { Expansion } from './expansion';
import { runLoop } from './loops';
import { Redirects } from './redirects';
import type { Shell, Stream } from './shell';
import { dead, either, type Outcome, type State, withEntry } from './state';

const LONG_TEXT = 100_000;

type Node = Statement['command'] | CompoundList;

function runFrom(shell: Shell, state: State, node: Node): Outcome {
  shell.state = state;
  return runNode(shell, node);
}

function joinOutcomes(shell: Shell, outcomes: readonly (Outcome | undefined)[]): Outcome {
  return { ok: shell.join(...outcomes.map((it) => it?.ok)), fail: shell.join(...outcomes.map((it) => it?.fail)) };
}

/** Runs a fork to its end. Only its output and what its status proves come back. */
function inFork(shell: Shell, work: (fork: Shell) => Outcome, stdin = shell.stdin): Outcome & { output: Stream } {
  const fork = shell.fork();
  fork.stdin = stdin;
  const { ok } = finish(fork, work(fork));
  const { state } = shell;
  return { ok: ok.dead ? state : { ...state, success: ok.success }, fail: state, output: fork.output };
}

/** The outcome of a whole process, whose traps run last. */
export function finish(shell: Shell, last: Outcome): Outcome {
  const outcome = joinOutcomes(shell, [last, shell.exited, shell.jumped && either(shell.jumped)]);
  if (shell.traps.length === 0) return outcome;
  const end = shell.after(outcome);
  for (const text of shell.traps.splice(0)) {
    shell.state = end;
    shell.perhaps(() => runText(shell, new Expansion(shell).begin(text), text));
  }
  return either({ ...end, success: undefined });
}

function runInBackground(shell: Shell, node: Node): Outcome {
  const first = shell.scene.steps.length;
  const { output } = inFork(shell, (fork) => runNode(fork, node));
  shell.perhaps(() => shell.print(output));
  for (const step of shell.scene.steps.slice(first)) step.background = true;
  return either(shell.state);
}

function runList(shell: Shell, statements: readonly Statement[]): Outcome {
  let outcome = either(shell.state);
  for (const { command, background } of statements) {
    shell.state = shell.after(outcome);
    outcome = background ? runInBackground(shell, command) : runNode(shell, command);
  }
  return outcome;
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): Outcome {
  let outcome = runNode(shell, commands[0] as Node);
  operators.forEach((operator, index) => {
    const [taken, passed] = operator === '&&' ? [outcome.ok, outcome.fail] : [outcome.fail, outcome.ok];
    const run = (): Outcome => runFrom(shell, taken, commands[index + 1] as Node);
    const next = passed.dead && !taken.dead ? run() : shell.perhaps(run);
    // What held when an earlier link failed is all that any failure proves; saying so keeps long chains linear.
    const failed = passed.dead ? next.fail : { ...next.fail, success: passed.success };
    outcome =
      operator === '&&'
        ? { ok: next.ok, fail: shell.join(passed, failed) }
        : { ok: shell.join(passed, next.ok), fail: next.fail };
  });
  return outcome;
}

function runPipeline(shell: Shell, { commands, operators, prefixes }: Pipeline): Outcome {
  let outcome = either(shell.state);
  if (commands.length === 0)
    new Expansion(shell).begin('!').unknown('program', 'the command has a syntax error: a command is missing');
  if (commands.length === 1) outcome = runNode(shell, commands[0] as Node);
  let stream = shell.stdin;
  let end: State | undefined;
  for (const [index, command] of commands.length > 1 ? commands.entries() : []) {
    const stage = inFork(
      shell,
      (fork) => {
        const result = runNode(fork, command);
        end = fork.after(result);
        return result;
      },
      stream,
    );
    stream = operators[index] === '|&' ? { ...stage.output, text: shell.scene.holes.unknown('…') } : stage.output;
    outcome = stage;
  }
  if (end && stream) {
    shell.print(stream);
    // In zsh the last command runs in the shell itself.
    const kept = { ...end, success: shell.state.success };
    outcome = {
      ok: { ...shell.join(outcome.ok, kept), success: outcome.ok.success },
      fail: shell.join(outcome.fail, kept),
    };
  }
  const negated = prefixes.filter((prefix) => prefix.type === 'Negation').length % 2 === 1;
  return negated ? { ok: outcome.fail, fail: outcome.ok } : outcome;
}

function runIf(shell: Shell, node: If): Outcome {
  let rest = shell.state;
  const ends = [node, ...node.elif].map((branch) => {
    const { ok, fail } = runFrom(shell, rest, branch.clause);
    rest = fail;
    return runFrom(shell, ok, branch.then);
  });
  return joinOutcomes(shell, [...ends, node.else ? runFrom(shell, rest, node.else) : { ok: rest, fail: dead(rest) }]);
}

function runCase(shell: Shell, node: Case): Outcome {
  const expansion = new Expansion(shell);
  for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) expansion.scan(word);
  expansion.end(`case ${node.word.text}`);
  let entry = shell.state;
  let end = entry;
  for (const item of node.items) {
    const after = shell.after(runFrom(shell, entry, item.body));
    if (item.terminator === ';&' || item.terminator === ';;&') entry = shell.join(entry, after);
    end = shell.join(end, after);
  }
  return either(end);
}

function runRedirected(shell: Shell, node: Redirected): Outcome {
  const expansion = new Expansion(shell);
  const redirects = new Redirects(expansion, node.redirects);
  const text = shell.source.slice(node.command.end, node.end).trim();
  const action = expansion.begin(text);
  const { stdin, state, ambient, scene } = shell;
  for (const document of redirects.documents) action.step.data.push(scene.holes.show(document));
  redirects.open(action, 'reads');
  if (redirects.stdin !== undefined) shell.stdin = { text: redirects.stdin, from: [action.step.index] };
  if (node.redirects.some((it) => it.descriptor && it.operator[0] === '<')) shell.ambient = action.step.index;
  const outcome = redirects.diverts ? shell.perhaps(() => runNode(shell, node.command)) : runNode(shell, node.command);
  shell.stdin = stdin;
  if (shell.ambient === action.step.index) shell.ambient = ambient;
  if (redirects.writes) collect(shell, text, redirects, action.step.index, state.cwd);
  expansion.drain(action.step.index);
  return { ok: outcome.ok, fail: redirects.mayFail ? shell.join(outcome.fail, state) : outcome.fail };
}

function scanTest(expansion: Expansion, test: TestExpression): void {
  const { budget } = expansion.shell.scene;
  if (test.type === 'TestLogical') for (const part of test.operands) budget.nested(() => scanTest(expansion, part));
  else if (test.type === 'TestNot') budget.nested(() => scanTest(expansion, test.operand));
  else if (test.type === 'TestGroup') budget.nested(() => scanTest(expansion, test.expression));
  else if (test.type === 'TestBinary' && /^-(?:eq|ne|[lg][te])$/.test(test.operator)) {
    for (const word of [test.left, test.right]) expansion.arithmetic(word.text, word);
  } else if (test.type === 'TestUnary' && test.operator === '-v' && !/^\w+$/.test(test.operand.text)) {
    expansion.arithmetic(test.operand.text, test.operand);
  } else expansion.scan(test);
}

function dispatch(shell: Shell, node: Node): Outcome {
  switch (node.type) {
    case 'Command':
      return runCommand(shell, node);
    case 'CompoundList':
      return runList(shell, node.commands);
    case 'BraceGroup':
      return runList(shell, node.body.commands);
    case 'AndOr':
      return runAndOr(shell, node);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'If':
      return shell.perhaps(() => runIf(shell, node));
    case 'Case':
      return shell.perhaps(() => runCase(shell, node));
    case 'Redirected':
      return runRedirected(shell, node);
    case 'Coproc':
      return runInBackground(shell, node.body);
    case 'Subshell': {
      const outcome = inFork(shell, (fork) => runList(fork, node.body.commands));
      shell.print(outcome.output);
      return outcome;
    }
    case 'Function': {
      const definition = { node, source: shell.source };
      shell.unused.add(definition);
      const functions = withEntry(shell.state.functions, node.name.value, { definitions: [definition], sure: true });
      return { ok: { ...shell.state, functions }, fail: dead(shell.state) };
    }
    case 'TestCommand':
    case 'ArithmeticCommand': {
      const expansion = new Expansion(shell);
      if (node.type === 'TestCommand') scanTest(expansion, node.expression);
      else expansion.arithmetic(node.body, node.expression);
      expansion.end(shell.source.slice(node.pos, node.end));
      return either(shell.state);
    }
    default:
      return shell.perhaps(() => runLoop(shell, node));
  }
}

export function runNode(shell: Shell, node: Node): Outcome {
  const { budget } = shell.scene;
  budget.spend('commands');
  const nests = node.type !== 'AndOr' && node.type !== 'Pipeline' && node.type !== 'CompoundList';
  return nests ? budget.nested(() => dispatch(shell, node)) : dispatch(shell, node);
}

function runScript(shell: Shell, script: ParsedScript, source: string): Outcome {
  const outer = shell.source;
  shell.source = source;
  const outcome = runList(shell, script.commands);
  // The parser fills in some errors only as the words are read.
  const [error] = script.errors ?? [];
  if (error)
    new Expansion(shell)
      .begin(source.slice(error.pos, error.pos + 80))
      .unknown('program', `the command has a syntax error: ${error.message}`);
  shell.source = outer;
  return outcome;
}

/** The parser takes memory for every command before any is counted. */
function parseWithinLimit(text: string): ParsedScript {
  if (text.length > LONG_TEXT) checkLimit('separators', text.length - text.replace(/[\n;&|(`]/g, '').length);
  return parse(text);
}

/** Runs text that a step hands to a shell. */
export function runText(shell: Shell, action: Action, text: string): Outcome {
  const { holes, budget } = shell.scene;
  budget.spend('text', text.length);
  if (!holes.isTame(text) || holes.hasSeveralNumbers(text) || holes.only(text.trim()))
    action.unknown('program', `the commands in ${action.quote(text)} cannot be known`);
  if (holes.only(text.trim())) return either(shell.state);
  return runScript(shell, parseWithinLimit(text), text);
}

export function runSubshell(shell: Shell, script: ParsedScript, stdin = shell.stdin): Stream {
  return inFork(shell, (fork) => runScript(fork, script, script.source ?? shell.source), stdin).output;
}

export function runSource(shell: Shell): Outcome {
  return runScript(shell, parseWithinLimit(shell.source), shell.source);
}
