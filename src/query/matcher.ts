import { Automaton } from '../patterns/automaton';
import { ANYTHING, type Pattern } from '../patterns/pattern';
import { tokensOf } from '../patterns/tokens';
import { groupBy } from '../system/groups';
import type { CompoundInfo } from './claims';
import type { Policy } from './policy';

/** Building the automata costs about as much as this many questions, plus one per rule. */
const QUESTIONS_BEFORE_AUTOMATA = 50;
/** Unusual names could grow a lazy automaton without end. */
const MAX_STATES = 100_000;

function patternsByFact(compounds: readonly CompoundInfo[]): Map<string, Set<Pattern>> {
  const found = new Map<string, Set<Pattern>>();
  for (const { formula } of compounds) {
    for (const clause of formula) {
      for (const { fact, patterns } of clause) {
        if (!found.has(fact)) found.set(fact, new Set());
        for (const pattern of patterns) found.get(fact)?.add(pattern);
      }
    }
  }
  return found;
}

/**
 * Finds the compounds that entities of one type pass. SQL decides. Once questions are frequent, automata tell which
 * entities no pattern can tell apart, so that SQL is asked about only one of each kind.
 */
export class Matcher {
  private asked = 0;
  private readonly automata = new Map<string, Automaton>();
  private sorters: [fact: string, Automaton][] | undefined;
  private readonly known = new Map<string, string>();

  constructor(
    private readonly policy: Policy,
    private readonly type: string,
  ) {}

  /** The automaton of the patterns that test this fact. */
  automaton(fact: string): Automaton {
    if (!this.automata.has(fact)) {
      const { ignoreCase } = this.policy.header;
      this.automata.set(fact, new Automaton([...(this.patterns().get(fact) ?? [])], { ignoreCase }));
    }
    return this.automata.get(fact) as Automaton;
  }

  match(facts: Readonly<Record<string, string>>): string {
    if (this.asked++ < QUESTIONS_BEFORE_AUTOMATA + this.policy.header.compoundCount / 8) return this.query(facts);
    this.sorters ??= this.makeSorters();
    let kind = '';
    for (const [fact, automaton] of this.sorters) {
      const value = facts[fact];
      kind += value === undefined ? ',' : `${automaton.start.after(value).signature},`;
    }
    let matched = this.known.get(kind);
    if (matched === undefined) {
      matched = this.query(facts);
      this.known.set(kind, matched);
    }
    if (this.known.size > MAX_STATES || this.sorters.some(([, automaton]) => automaton.size > MAX_STATES)) {
      this.sorters = undefined;
      this.known.clear();
    }
    return matched;
  }

  private patterns(): Map<string, Set<Pattern>> {
    return patternsByFact(this.policy.compounds(this.type));
  }

  /** Patterns that start anywhere get an automaton of their own. In one with the others, their states would multiply. */
  private makeSorters(): [fact: string, Automaton][] {
    return [...this.patterns()].flatMap(([fact, patterns]) =>
      [...groupBy(patterns, (pattern) => pattern.startsWith(ANYTHING)).values()].map((group): [string, Automaton] => [
        fact,
        new Automaton(group),
      ]),
    );
  }

  private query(facts: Readonly<Record<string, string>>): string {
    const tokens = JSON.stringify([...new Set(['', ...tokensOf(Object.values(facts).join(' '))])]);
    const { policy, type } = this;
    const row = policy
      .statement<{ matched: string }>(policy.header.sql.match)
      .get({ type, tokens, facts: JSON.stringify(facts) });
    return row?.matched ?? '[]';
  }
}
