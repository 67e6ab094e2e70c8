import type { Action } from '../../action';
import type { Shell } from '../shell';
import type { Outcome } from '../state';
import type { Binding } from '../variables';

export interface Call {
  readonly shell: Shell;
  readonly action: Action;
  readonly name: string;
  readonly args: readonly string[];
  /** The arguments of `export` and the like that were written as assignments. */
  readonly bindings: readonly Binding[];
}

/** Changes the shell's state. It gives an outcome only if success and failure lead to different ones. */
// biome-ignore lint/suspicious/noConfusingVoidType: most builtins return nothing
export type Builtin = (call: Call) => Outcome | void;

export function lettersOf(args: readonly string[]): string {
  return args.filter((word) => /^[-+][a-zA-Z]+$/.test(word)).join('');
}

export function operandsOf(args: readonly string[]): string[] {
  return args.filter((word) => !/^(?:[-+][a-zA-Z]+|--)$/.test(word));
}
