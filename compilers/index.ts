import { Failure } from '../src/system/failure';
import { suggestion } from '../src/system/text';
import type { Target } from './target';

/** Set by the build: the folders here that hold a `target.ts`. */
declare const TARGET_NAMES: readonly string[];

export function targetNames(): readonly string[] {
  return TARGET_NAMES;
}

/** Loads only the target that is asked for. */
export function findTarget(name: string): Target {
  if (!TARGET_NAMES.includes(name)) throw new Failure(`unknown target \`${name}\``, suggestion(name, TARGET_NAMES));
  return require(`./${name}/target.ts`);
}
