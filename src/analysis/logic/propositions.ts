import type { Pattern } from '../../patterns/pattern';
import type { Variable } from './variable';

interface Assumable {
  /** What the search in progress takes its truth to be. */
  assumed: boolean | undefined;
}

/** The variable has a value, and it matches one of the patterns. */
export interface Match extends Assumable {
  readonly kind: 'match';
  readonly id: number;
  readonly variable: Variable;
  readonly patterns: readonly Pattern[];
}

export interface Junction extends Assumable {
  readonly kind: 'all' | 'any';
  readonly parts: readonly Proposition[];
}

export interface Negation {
  readonly kind: 'not';
  readonly part: Proposition;
}

/** A statement about one entity and the context in which it is asked about. */
export type Proposition = Match | Junction | Negation;

export const TRUE: Proposition = { kind: 'all', parts: [], assumed: true };
export const FALSE: Proposition = { kind: 'any', parts: [], assumed: false };

function junction(kind: Junction['kind'], given: readonly Proposition[]): Proposition {
  const [neutral, decisive] = kind === 'all' ? [TRUE, FALSE] : [FALSE, TRUE];
  if (given.includes(decisive)) return decisive;
  const parts = given.filter((part) => part !== neutral);
  return parts.length > 1 ? { kind, parts, assumed: undefined } : (parts[0] ?? neutral);
}

export const all = (parts: readonly Proposition[]): Proposition => junction('all', parts);
export const any = (parts: readonly Proposition[]): Proposition => junction('any', parts);
export const none = (parts: readonly Proposition[]): Proposition => not(any(parts));

export function not(part: Proposition): Proposition {
  if (part === TRUE || part === FALSE) return part === TRUE ? FALSE : TRUE;
  return part.kind === 'not' ? part.part : { kind: 'not', part };
}

/** Under the values that the variables have now. */
export function isTrue(proposition: Proposition): boolean {
  if (proposition.kind === 'match') return proposition.variable.value.matches.has(proposition);
  if (proposition.kind === 'not') return !isTrue(proposition.part);
  return proposition.kind === 'all' ? proposition.parts.every(isTrue) : proposition.parts.some(isTrue);
}

/** The matches in a proposition that stand under an odd number of negations, or those that do not. */
export function matchesIn(proposition: Proposition, negated: boolean): Match[] {
  if (proposition.kind === 'match') return negated ? [] : [proposition];
  if (proposition.kind === 'not') return matchesIn(proposition.part, !negated);
  return proposition.parts.flatMap((part) => matchesIn(part, negated));
}
