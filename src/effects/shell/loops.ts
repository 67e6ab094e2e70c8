import type { ArithmeticFor, For, Select, While } from 'unbash';
import { Expansion } from './expansion';
import { runNode } from './flow';
import { lookUp } from './parameters';
import type { Shell } from './shell';
import { either, isSettled, join, type Outcome, type State } from './state';
import { fieldsOf } from './words';

/** How often a loop is followed while its globs keep finding what the last turn wrote. */
const MAX_TURNS = 4;

/** Runs one turn from a state, and gives the state in which the next would begin, after any jump. */
function turn(shell: Shell, state: State, work: () => State): State {
  const outer = shell.jumped;
  shell.state = state;
  shell.jumped = undefined;
  shell.loops++;
  const end = work();
  shell.loops--;
  const jumped = shell.jumped as State | undefined;
  // `break 2` and `return` leave more than this loop.
  shell.jumped = outer || jumped ? shell.join(outer, jumped) : undefined;
  return shell.join(end, jumped);
}

/** Runs turns until another would begin as the last did. What they change is forgotten, so that is soon. */
function repeat(shell: Shell, work: () => State): State {
  let state = shell.state;
  const { holes, files } = shell.scene;
  for (let turns = 1; ; turns++) {
    const { changes } = files;
    const next = join(holes, state, turn(shell, state, work), true);
    const isDone = isSettled(state, next);
    if (isDone && files.changes === changes) return next;
    if (isDone && turns >= MAX_TURNS) {
      new Expansion(shell).begin('the loop').unknown('write', 'each turn of the loop may write to new paths');
      return next;
    }
    state = next;
  }
}

function runFor(shell: Shell, node: For | Select): State {
  const { holes } = shell.scene;
  const name = node.name.value;
  const expansion = new Expansion(shell);
  const listed = node.wordlist?.flatMap((word) => fieldsOf(expansion, word)) ?? lookUp(expansion, '@');
  const values = listed ?? [holes.unknown(`$${name}`, 'words')];
  expansion.doubtSetting(name);
  expansion.end(`for ${name}`);
  const from = [...expansion.inputs];
  let state = shell.state;
  for (const value of values) {
    const one = holes.single(value);
    const work = (): State => {
      shell.assign(name, [one], from);
      if (node.type === 'Select') shell.assign('REPLY', [holes.unknown('$REPLY')]);
      return shell.after(runNode(shell, node.body));
    };
    shell.state = state;
    const before = shell.jumped;
    const end = holes.isMany(value) || node.type === 'Select' ? repeat(shell, work) : turn(shell, state, work);
    // After a `break`, later turns do not run.
    state = before === shell.jumped ? end : shell.join(end, shell.jumped);
  }
  return state;
}

export function runLoop(shell: Shell, node: For | Select | While | ArithmeticFor): Outcome {
  if (node.type === 'For' || node.type === 'Select') return either(runFor(shell, node));
  const body = (): State => shell.after(runNode(shell, node.body));
  if (node.type === 'While') {
    return either(
      repeat(shell, () => {
        const { ok, fail } = runNode(shell, node.clause);
        shell.state = node.kind === 'while' ? ok : fail;
        return shell.join(body(), ok, fail);
      }),
    );
  }
  const calculate = (parts: readonly ArithmeticFor['test'][]): void => {
    const expansion = new Expansion(shell);
    for (const part of parts) if (part) expansion.arithmetic(shell.source.slice(part.pos, part.end), part);
    expansion.end('for ((…))');
  };
  calculate([node.initialize]);
  return either(
    repeat(shell, () => {
      calculate([node.test, node.update]);
      return body();
    }),
  );
}
