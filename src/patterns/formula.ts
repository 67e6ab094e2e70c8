import { product, refuseAtoms } from './limits';
import type { Pattern } from './pattern';

/** One fact of an entity matches one of the patterns, or if `negated` none. A missing fact matches nothing. */
export interface Atom {
  readonly fact: string;
  readonly patterns: readonly Pattern[];
  readonly negated: boolean;
}

/** All of these hold. */
export type Clause = readonly Atom[];

/** One of these holds. */
export type Formula = readonly Clause[];

export const ALWAYS: Formula = [[]];
export const NEVER: Formula = [];

export function atom(fact: string, patterns: readonly Pattern[]): Formula {
  return patterns.length === 0 ? NEVER : [[{ fact, patterns, negated: false }]];
}

const atomsIn = (formula: Formula): number => formula.reduce((sum, clause) => sum + clause.length, 0);

function checkSize(formulas: readonly Formula[]): void {
  let atoms = 0;
  for (const formula of formulas) {
    atoms += atomsIn(formula);
    refuseAtoms(atoms);
  }
}

function both(left: Formula, right: Formula): Formula {
  refuseAtoms(atomsIn(left) * right.length + atomsIn(right) * left.length);
  return product(left, right, (first, second) => [...first, ...second]);
}

export function allOf(formulas: readonly Formula[]): Formula {
  checkSize(formulas);
  if (formulas.every((formula) => formula.length === 1)) return [formulas.flat(2)];
  return formulas.reduce(both, ALWAYS);
}

/** Plain tests of one fact merge into one atom, which keeps long lists cheap to negate and to combine. */
export function anyOf(formulas: readonly Formula[]): Formula {
  checkSize(formulas);
  const merged = new Map<string, Set<Pattern>>();
  const others: Clause[] = [];
  for (const clause of formulas.flat()) {
    const [only] = clause;
    if (!only) return ALWAYS;
    if (clause.length > 1 || only.negated) {
      others.push(clause);
      continue;
    }
    const patterns = merged.get(only.fact) ?? new Set();
    for (const pattern of only.patterns) patterns.add(pattern);
    merged.set(only.fact, patterns);
  }
  return [...[...merged].flatMap(([fact, patterns]) => atom(fact, [...patterns])), ...others];
}

export function not(formula: Formula): Formula {
  return allOf(formula.map((clause) => anyOf(clause.map((each) => [[{ ...each, negated: !each.negated }]]))));
}

/** The formula's truth, given the truth of each pattern. */
export function holds(formula: Formula, isMatched: (fact: string, pattern: Pattern) => boolean): boolean {
  return formula.some((clause) =>
    clause.every(({ fact, patterns, negated }) => patterns.some((pattern) => isMatched(fact, pattern)) !== negated),
  );
}
