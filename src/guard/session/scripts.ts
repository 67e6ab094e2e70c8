// A script that is run by name is allowed as it is. Its commands are read only to see where labelled data could go.
import { resolve } from 'node:path';
import type { ConnectEffect, ReadEffect, Step } from '../../effects/effect';
import { analyseCall } from '../decide';
import { headOf } from './contents';
import type { Setting } from './setting';
import { effectsOf, hasUnknown, onlyReads, programsOf, realPathOf } from './steps';

const MAX_SCRIPT_BYTES = 64 * 1024;
const MAX_SCRIPTS = 8;
const SHELL = /^(?:(?:ba|da|k|z)?sh|source|\.)$/;
const SHELL_HEADER = /^#!.*\b(?:ba|da|k|z)?sh\b|^(?!#!|.*\0)/;

/** What the commands of a script do, and those of the scripts that it runs. */
export interface ScriptEffects {
  readonly reads: readonly ReadEffect[];
  readonly connects: readonly ConnectEffect[];
  readonly variables: readonly string[];
  readonly outlet: boolean;
  readonly opaque: boolean;
  readonly writes: boolean;
}

/** The real path of the file that a step runs as a program, if any. */
export function scriptOf(step: Step): string | undefined {
  const { name = '', argv = [], classes = [] } = programsOf(step).at(-1) ?? {};
  const interprets = SHELL.test(name) || classes.includes('interpreter');
  const word = interprets ? argv.slice(1).find((each) => !each.startsWith('-')) : argv[0];
  if (word === undefined || step.cwd === undefined) return undefined;
  const path = realPathOf({ kind: 'read', path: resolve(step.cwd, word) });
  return effectsOf(step, 'read').some((effect) => realPathOf(effect) === path) ? path : undefined;
}

function shellText(step: Step, path: string): string | undefined {
  const { name = '', classes = [] } = programsOf(step).at(-1) ?? {};
  if (classes.includes('interpreter') && !SHELL.test(name)) return undefined;
  const bytes = headOf(path, MAX_SCRIPT_BYTES + 1);
  const text = bytes && bytes.length <= MAX_SCRIPT_BYTES ? bytes.toString() : undefined;
  return text !== undefined && (SHELL.test(name) || SHELL_HEADER.test(text)) ? text : undefined;
}

/** Undefined unless the step runs a shell script. `isStale` tells the files that will have changed by then. */
export function effectsOfScript(
  setting: Setting,
  step: Step,
  isStale: (path: string) => boolean,
): ScriptEffects | undefined {
  const seen = new Set<string>();
  const written = new Set<string | undefined>();
  const stepsIn = (outer: Step): Step[] | undefined => {
    const path = scriptOf(outer);
    if (path === undefined || isStale(path) || written.has(path)) return undefined;
    if (seen.has(path) || seen.add(path).size > MAX_SCRIPTS) return undefined;
    const command = shellText(outer, path);
    if (command === undefined) return undefined;
    const { steps } = analyseCall(setting.policy, { tool: 'Bash', input: { command }, cwd: outer.cwd as string });
    return steps.flatMap((inner) => {
      for (const write of effectsOf(inner, 'write')) written.add(realPathOf(write));
      const nested = inner.opaque ? stepsIn(inner) : undefined;
      return nested ? [{ ...inner, opaque: false }, ...nested] : [inner];
    });
  };
  const steps = setting.isReal && step.opaque ? stepsIn(step) : undefined;
  return (
    steps && {
      reads: steps.flatMap((inner) => effectsOf(inner, 'read')),
      connects: steps.flatMap((inner) => effectsOf(inner, 'connect')),
      variables: steps.flatMap(({ variables }) => variables),
      writes: !steps.every(onlyReads),
      outlet: steps.some((inner) => inner.outlet || hasUnknown(inner, 'connect')),
      opaque: steps.some(
        (inner) => inner.opaque || hasUnknown(inner, 'code', 'program') || effectsOf(inner, 'refused').length > 0,
      ),
    }
  );
}
