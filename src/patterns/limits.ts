import { Failure } from '../system/failure';

/** How many alternatives one selector may expand to, through braces, lists and negation. */
const MAX_ALTERNATIVES = 1024;

/** Facts can be defined by facts, and so double a formula at each step without adding an alternative. */
const MAX_ATOMS = 250_000;

export function refuseAtoms(count: number): void {
  if (count > MAX_ATOMS) throw new Failure(`this expands to more than ${MAX_ATOMS} tests`, 'simplify it');
}

export function refuseExpansion(count: number): void {
  if (count > MAX_ALTERNATIVES) {
    throw new Failure(`this expands to more than ${MAX_ALTERNATIVES} alternatives`, 'split it into several rules');
  }
}

/** Every way to pick one from each list, joined. */
export function product<T>(left: readonly T[], right: readonly T[], join: (left: T, right: T) => T): T[] {
  if (left.length > 1 && right.length > 1) refuseExpansion(left.length * right.length);
  return left.flatMap((first) => right.map((second) => join(first, second)));
}
