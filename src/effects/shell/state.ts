import type { Function as FunctionNode } from 'unbash';
import type { Holes } from '../holes';
import { checkLimit } from '../limits';

export interface Variable {
  /** One value, the elements of an array, or none if it is unset. */
  readonly values: readonly string[];
  /** The steps whose output it holds. */
  readonly from: readonly number[];
  readonly exported?: boolean;
  /** An attribute such as `-r` or `-u` stands between an assignment and the value. */
  readonly guarded?: boolean;
}

export interface Definition {
  readonly node: FunctionNode;
  readonly source: string;
}

export interface Callable {
  readonly definitions: readonly Definition[];
  /** False if the name may still mean a program. */
  readonly sure: boolean;
}

/** A chain of steps that have succeeded, the latest first. */
interface Success {
  readonly step: number;
  readonly earlier?: Success;
}

/** What is known at one point of a line, on every path that leads there. */
export interface State {
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, Callable>;
  readonly success?: Success;
  /** The last argument of the last command: `$_`. */
  readonly last?: string;
  /** Globs may match dotfiles and any letter case. */
  readonly wideGlobs?: boolean;
  /** No path leads here, as after `exit`. Commands are still judged, but what they change is forgotten. */
  readonly dead?: boolean;
}

/** The states after a command has succeeded, and after it has failed. */
export interface Outcome {
  readonly ok: State;
  readonly fail: State;
}

export function either(state: State): Outcome {
  return { ok: state, fail: state };
}

export function dead(state: State): State {
  return { ...state, dead: true };
}

export function withEntry<Value>(map: ReadonlyMap<string, Value>, name: string, value: Value): Map<string, Value> {
  checkLimit('variables', map.size);
  return new Map(map).set(name, value);
}

function common(one: Success | undefined, other: Success | undefined): Success | undefined {
  let [left, right] = [one, other];
  while (left && right && left !== right) {
    if (left.step > right.step) left = left.earlier;
    else right = right.earlier;
  }
  return left && right;
}

function sameValues(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((value, index) => value === right[index]);
}

function joinMaps<Value>(
  left: ReadonlyMap<string, Value>,
  right: ReadonlyMap<string, Value>,
  join: (name: string, left?: Value, right?: Value) => Value,
): ReadonlyMap<string, Value> {
  if (left === right) return left;
  const joined = new Map(left);
  for (const name of [...left.keys(), ...right.keys()]) {
    if (left.get(name) !== right.get(name)) joined.set(name, join(name, left.get(name), right.get(name)));
  }
  return joined;
}

/** What holds after either of two paths. With `widen`, whatever differs is forgotten, so that a loop settles. */
export function join(holes: Holes, left: State, right: State, widen = false): State {
  if (left === right || right.dead) return left;
  if (left.dead) return right;
  const text = (source: string, one: string, other: string): string => {
    if (one === other) return one;
    const isNumber = (value: string): boolean =>
      holes.choices(value)?.every((it) => /^\d+$/.test(it) || holes.only(it)?.kind === 'name') ?? false;
    const kind = isNumber(one) && isNumber(other) ? 'name' : 'text';
    if (!widen) return holes.choice(source, [one, other]);
    return holes.only(one)?.kind === kind ? one : holes.unknown(source, kind);
  };
  const variable = (name: string, one?: Variable, other?: Variable): Variable => {
    const [first, second] = [one?.values ?? [], other?.values ?? []];
    let values = holes.only(first[0] ?? '')?.kind === 'words' ? first : [holes.unknown(`$${name}`, 'words')];
    if (one && other && sameValues(first, second)) values = first;
    else if (first.length === 1 && second.length === 1) values = [text(`$${name}`, `${first[0]}`, `${second[0]}`)];
    return {
      values,
      from: [...new Set([...(one?.from ?? []), ...(other?.from ?? [])])],
      exported: one?.exported || other?.exported,
      guarded: one?.guarded || other?.guarded,
    };
  };
  return {
    cwd: text('$PWD', left.cwd, right.cwd),
    variables: joinMaps(left.variables, right.variables, variable),
    functions: joinMaps(left.functions, right.functions, (_name, one, other) => ({
      definitions: [...new Set([...(one?.definitions ?? []), ...(other?.definitions ?? [])])],
      sure: Boolean(one?.sure && other?.sure),
    })),
    success: common(left.success, right.success),
    last: left.last === right.last ? left.last : undefined,
    wideGlobs: left.wideGlobs || right.wideGlobs,
  };
}

/** Whether another turn of a loop would begin as the last one did. */
export function isSettled(before: State, after: State): boolean {
  return (
    before.cwd === after.cwd &&
    Boolean(before.wideGlobs) === Boolean(after.wideGlobs) &&
    before.functions.size === after.functions.size &&
    [...after.variables].every(([name, { values }]) => {
      const earlier = before.variables.get(name);
      return earlier !== undefined && sameValues(earlier.values, values);
    })
  );
}
