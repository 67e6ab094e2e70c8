import { ALWAYS, allOf, type Clause, type Formula, holds, NEVER } from '../src/patterns/formula';
import { matches, type Pattern } from '../src/patterns/pattern';
import type { Claim } from '../src/query/claims';
import type { Facts } from '../src/query/entity';
import type { Scope } from '../src/query/scope';
import type { Disk } from '../src/survey/disk';
import { factsOfHistory } from '../src/survey/history';

/** The entities that pass `formula` and do not pass `unless`. */
export interface Term {
  readonly claim: Claim;
  readonly formula: Formula;
  readonly unless: Formula;
  /** If the claim is an initial value: the grants that `unless` stands for. */
  readonly grants?: readonly Claim[];
}

/**
 * One property's cascade, flattened for targets that take an allow list and a deny list: it is `true` exactly where
 * some term of `allow` holds and none of `deny` does.
 */
export interface Permission {
  readonly allow: readonly Term[];
  readonly deny: readonly Term[];
}

const keyOf = ({ formula, unless }: Term): string => JSON.stringify([formula, unless]);

export function isUnconditional({ formula, unless }: Term): boolean {
  return unless.length === 0 && formula.some((clause) => clause.length === 0);
}

/** Whether the first list plainly grants no more than the second. */
function grantsNoMore(terms: readonly Term[], others: readonly Term[]): boolean {
  const keys = new Set(others.map(keyOf));
  return others.some(isUnconditional) || terms.every((term) => keys.has(keyOf(term)));
}

function distinct(terms: readonly Term[]): Term[] {
  const keys = new Set<string>();
  return terms.filter((term) => keys.size < keys.add(keyOf(term)).size);
}

/** One policy in one situation. Only a policy of limits has no initial value, and it leaves all else allowed. */
interface Cascade extends Permission {
  readonly initial?: Claim;
}

function meet(left: Permission, right: Cascade): Permission {
  const deny = [...left.deny, ...right.deny];
  if (!right.initial || grantsNoMore(left.allow, right.allow)) return { allow: left.allow, deny };
  if (grantsNoMore(right.allow, left.allow)) return { allow: right.allow, deny };
  const beyond = { claim: right.initial, formula: ALWAYS, unless: right.allow.flatMap(({ formula }) => formula) };
  return { allow: left.allow, deny: [...deny, { ...beyond, grants: right.allow.map(({ claim }) => claim) }] };
}

/** The test that each claim on a type applies to its target. */
export function termsOf(scope: Scope, type: string): (claim: Claim) => Term {
  const formulas = new Map(scope.policy.compounds(type).map(({ id, formula }) => [id, formula]));
  return (claim) => ({ claim, formula: formulas.get(claim.compound) as Formula, unless: [] });
}

/** By property: where a person has said yes, so that `ask` counts as `true`. */
export type Approved = (property: string) => Formula;

const NOTHING_APPROVED: Approved = () => NEVER;

function cascadesOf(scope: Scope, type: string, property: string, approved: Approved): Cascade[] {
  const candidates = scope.claims(type, property);
  const termOf = termsOf(scope, type);
  const yes = approved(property);
  const own = scope.situations.map((_, situation): Cascade => {
    const terms = candidates
      .filter(({ appliesIn }) => appliesIn.includes(situation))
      .map(({ claim }) => termOf(claim))
      .sort((left, right) => (left.claim.rule?.id ?? 0) - (right.claim.rule?.id ?? 0));
    const asked = terms.filter(({ claim }) => claim.value === 'ask' && claim.tier !== 'limit' && yes.length > 0);
    const allow = [
      ...terms.filter(({ claim }) => claim.value === 'true'),
      ...asked.map((term) => ({ ...term, formula: allOf([term.formula, yes]) })),
    ];
    const displacing = allow.flatMap(({ claim, formula }) => (claim.tier === 'rule' ? formula : []));
    const deny = terms
      .filter(({ claim }) => claim.value !== 'true' && claim.tier !== 'initial')
      .map(({ claim, formula }) => {
        const unless = [...(claim.tier === 'default' ? displacing : []), ...(claim.value === 'ask' ? yes : [])];
        return { claim, formula, unless };
      });
    return { allow, deny, initial: terms.find(({ claim }) => claim.tier === 'initial')?.claim };
  });
  const cap = scope.policy.header.properties[property]?.cappedBy;
  return cap === undefined ? own : [...own, ...cascadesOf(scope, type, cap, approved)];
}

/** `ask` counts as `false`. The properties that cap this one are included. */
export function permissionOf(scope: Scope, type: string, property: string, approved = NOTHING_APPROVED): Permission {
  const [first, ...others] = cascadesOf(scope, type, property, approved) as [Cascade, ...Cascade[]];
  const { allow, deny } = others.reduce(meet, first);
  return {
    allow: distinct(allow),
    deny: distinct(deny).filter(({ unless }) => unless.every((clause) => clause.length > 0)),
  };
}

/** Settles the tests of everything but the path, which are the same for every file. */
function withFacts(term: Term, facts: Facts): Term {
  const isTrue = (clause: Clause): boolean =>
    holds([clause], (fact, pattern) => facts[fact] !== undefined && matches(pattern, String(facts[fact])));
  const settled = (formula: Formula): Formula =>
    formula
      .filter((clause) => isTrue(clause.filter(({ fact }) => fact !== 'id')))
      .map((clause) => clause.filter(({ fact }) => fact === 'id'));
  return { ...term, formula: settled(term.formula), unless: settled(term.unless) };
}

/** In terms of the path alone. A target cannot tell a new file from an old one, so what holds for existing files holds for all. */
export function pathPermission(disk: Disk, type: string, property: string, approved?: Approved): Permission {
  const facts = { ...factsOfHistory(disk.history), exists: 'true' };
  const settled = (terms: readonly Term[]): Term[] =>
    terms.map((term) => withFacts(term, facts)).filter(({ formula }) => formula.length > 0);
  const { allow, deny } = permissionOf(disk.scope, type, property, approved);
  return { allow: settled(allow), deny: settled(deny) };
}

/** The term's patterns, if it is a list of them and nothing more. */
export function plainPatterns({ formula, unless }: Term): Pattern[] | undefined {
  const isPlain = unless.length === 0 && formula.every((clause) => clause.length === 1 && !clause[0]?.negated);
  return isPlain ? formula.flat().flatMap(({ patterns }) => patterns) : undefined;
}
