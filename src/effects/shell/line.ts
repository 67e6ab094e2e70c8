import type { Action } from '../action';
import type { Scene } from '../scene';
import { finish, runNode, runSource, runText } from './flow';
import { Shell } from './shell';
import type { Outcome } from './state';

function start(scene: Scene, cwd: string, source: string): Shell {
  return new Shell(scene, { cwd, variables: new Map(), functions: new Map() }, source);
}

function end(shell: Shell, last: Outcome): Outcome {
  const outcome = finish(shell, last);
  // Some agents keep their shell between calls, so a function counts even if this line does not call it.
  for (const definition of shell.unused) {
    const fork = shell.fork();
    fork.state = shell.after(outcome);
    fork.source = definition.source;
    fork.assign('@', [shell.scene.holes.unknown('$@', 'words')]);
    runNode(fork, definition.node.body);
  }
  return outcome;
}

/** Records the steps of a shell line, and gives those that have succeeded if the line does. */
export function runLine(scene: Scene, cwd: string, line: string): number[] {
  const shell = start(scene, cwd, line);
  const { ok } = end(shell, runSource(shell));
  return ok.success && !ok.dead ? [ok.success.step] : [];
}

/** Records the steps of a line that a program hands to a new shell, and gives what that prints. */
export function runNested(action: Action, text: string, [zero, ...args]: readonly string[]): string {
  const { scene, step, stdin } = action;
  const shell = start(scene, action.cwd, text);
  const [needed] = step.needs;
  shell.state = { ...shell.state, ...(needed !== undefined && { success: { step: needed } }) };
  shell.ambient = step.index;
  shell.altered = step.altered ?? false;
  if (stdin !== undefined) shell.stdin = { text: stdin === text ? scene.holes.unknown('its input') : stdin, from: [] };
  shell.assign('@', args);
  if (zero !== undefined) shell.assign('0', [zero]);
  end(shell, runText(shell, action, text));
  return shell.output.text;
}
