import type { Atom, Clause } from '../patterns/formula';
import { type Pattern, toSqlGlob } from '../patterns/pattern';
import { requiredTokens } from '../patterns/tokens';
import type { EntityTest } from './lower';
import type { Tables } from './schema';

type MatchRows = { [Table in 'anchors' | 'atoms' | 'patterns']: Tables[Table][] };

/** Every entity has this token, so a clause under it is tried for each entity of its type. */
const ANY_TOKEN = '';

function sqlForm(pattern: Pattern): { glob: string; pattern: string | null } {
  const { glob, isExact } = toSqlGlob(pattern);
  return { glob, pattern: isExact ? null : pattern };
}

/** Indexes each clause under its rarest tokens, so that a question meets few clauses however many there are. */
export function indexCompounds(compounds: readonly EntityTest[]): MatchRows {
  const tokens = new Map<Pattern, string[]>();
  const uses = new Map<string, number>([[ANY_TOKEN, Number.MAX_SAFE_INTEGER]]);
  for (const { formula } of compounds) {
    for (const pattern of formula.flat().flatMap((atom) => (atom.negated ? [] : atom.patterns))) {
      if (!tokens.has(pattern)) tokens.set(pattern, requiredTokens(pattern));
      for (const token of tokens.get(pattern) as string[]) uses.set(token, (uses.get(token) ?? 0) + 1);
    }
  }
  const cost = (token: string): number => uses.get(token) as number;
  const rarest = (pattern: Pattern): string =>
    (tokens.get(pattern) as string[]).reduce((best, token) => (cost(token) <= cost(best) ? token : best), ANY_TOKEN);
  const costOfAtom = (atom: Atom): number =>
    atom.patterns.reduce((worst, pattern) => Math.max(worst, cost(rarest(pattern))), 0);

  const rows: MatchRows = { anchors: [], atoms: [], patterns: [] };
  let clauseCount = 0;
  const addClause = (type: string, compound: number, atoms: Clause): void => {
    const [anchor] = atoms.filter((atom) => !atom.negated).sort((left, right) => costOfAtom(left) - costOfAtom(right));
    const others = atoms.filter((atom) => atom !== anchor);
    const clause = others.length > 0 ? ++clauseCount : null;
    for (const { fact, negated, patterns } of others) {
      const atom = rows.atoms.length + 1;
      rows.atoms.push({ clause: clauseCount, id: atom, fact, negated: negated ? 1 : 0 });
      for (const pattern of patterns) rows.patterns.push({ atom, id: rows.patterns.length, ...sqlForm(pattern) });
    }
    const tests = anchor?.patterns.map((pattern) => ({
      token: rarest(pattern),
      fact: anchor.fact,
      ...sqlForm(pattern),
    }));
    for (const test of tests ?? [{ token: ANY_TOKEN, fact: null, glob: null, pattern: null }]) {
      rows.anchors.push({ type, id: rows.anchors.length, compound, clause, ...test });
    }
  };
  for (const [index, { type, formula }] of compounds.entries())
    for (const clause of formula) addClause(type, index + 1, clause);
  return rows;
}
