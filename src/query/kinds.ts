import { Automaton, type State } from '../patterns/automaton';
import { ANYTHING, type Pattern } from '../patterns/pattern';
import { addTo, groupBy, remembered } from '../system/groups';
import type { CompoundInfo } from './claims';
import type { FactTexts } from './entity';

/** Unusual names could grow a lazy automaton without end. */
const MAX_STATES = 100_000;
/** Going through more compounds than this costs more than the query that it might spare. */
const MAX_TOUCHED = 32;

interface Sorter {
  readonly fact: string;
  readonly automaton: Automaton;
  /** For each of its patterns, the compounds that hold it. */
  readonly users: readonly (readonly number[])[];
}

/** Indexed by the signature of one sorter at each level. The leaves are lists of compounds, as JSON. */
type Tree = (Tree | string | undefined)[];

/** For each fact, its patterns, each with the compounds that hold it. */
function patternsByFact(compounds: readonly CompoundInfo[]): Map<string, Map<Pattern, number[]>> {
  const found = new Map<string, Map<Pattern, number[]>>();
  for (const { id, formula } of compounds) {
    for (const clause of formula) {
      for (const { fact, patterns } of clause) {
        const users = remembered(found, fact, () => new Map());
        for (const pattern of patterns) addTo(users, pattern, id);
      }
    }
  }
  return found;
}

/** A wildcard stays live along the text. In one automaton with patterns that start elsewhere, the states would multiply. */
function familyOf(pattern: Pattern): 'floating' | 'anchored' | 'prefix' {
  const wildcard = pattern.search(/(?<!\\)(?:\.\*|\[\^)/);
  if (wildcard < 0 || pattern.slice(wildcard) === ANYTHING) return 'prefix';
  // Every path starts with a slash.
  return wildcard <= 1 ? 'floating' : 'anchored';
}

function sortersOf(compounds: readonly CompoundInfo[]): Sorter[] {
  const sorters = [...patternsByFact(compounds)].flatMap(([fact, users]) =>
    [...groupBy(users.keys(), familyOf).values()].map((patterns) => ({
      fact,
      automaton: new Automaton(patterns),
      users: patterns.map((pattern) => users.get(pattern) as number[]),
    })),
  );
  // With the largest last, the tree has few inner nodes.
  return sorters.sort((left, right) => left.users.length - right.users.length);
}

function stateOf({ fact, automaton }: Sorter, facts: FactTexts): State | undefined {
  const text = facts[fact];
  return typeof text === 'string' ? automaton.start.after(text) : undefined;
}

/** Entities that match the same patterns are of one kind. This remembers which compounds SQL found each kind to pass. */
export class Kinds {
  private readonly sorters: readonly Sorter[];
  private readonly tree: Tree = [];
  private count = 0;
  /** The compounds that pass when none of their patterns matches. */
  private readonly untouched: readonly number[];
  /** Whether a compound passes, keyed by its id and those of its patterns that match. */
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    compounds: readonly CompoundInfo[],
    private readonly query: (facts: FactTexts) => string,
  ) {
    this.sorters = sortersOf(compounds);
    this.untouched = JSON.parse(query({}));
  }

  get isFull(): boolean {
    return this.count > MAX_STATES || this.sorters.some(({ automaton }) => automaton.size > MAX_STATES);
  }

  match(facts: FactTexts): string {
    let tree = this.tree;
    let key = 0;
    for (const sorter of this.sorters) {
      tree[key] ??= [];
      tree = tree[key] as Tree;
      key = (stateOf(sorter, facts)?.signature ?? -1) + 1;
    }
    let matched = tree[key] as string | undefined;
    if (matched === undefined) {
      matched = this.learn(facts);
      tree[key] = matched;
      this.count++;
    }
    return matched;
  }

  /** A compound depends only on its own patterns, so a new kind is often a mix of verdicts that SQL has given before. */
  private learn(facts: FactTexts): string {
    const touched = new Map<number, string>();
    for (const [index, sorter] of this.sorters.entries()) {
      for (const position of stateOf(sorter, facts)?.matched ?? []) {
        for (const id of sorter.users[position] as number[]) {
          if (touched.set(id, `${touched.get(id) ?? id} ${index}:${position}`).size > MAX_TOUCHED)
            return this.query(facts);
        }
      }
    }
    const passed = this.untouched.filter((id) => !touched.has(id));
    for (const [id, key] of touched) {
      const passes = this.verdicts.get(key);
      if (passes === undefined) return this.askVerdicts(facts, touched);
      if (passes) passed.push(id);
    }
    return JSON.stringify(passed.sort((left, right) => left - right));
  }

  private askVerdicts(facts: FactTexts, touched: ReadonlyMap<number, string>): string {
    const matched = this.query(facts);
    const passed: number[] = JSON.parse(matched);
    for (const [id, key] of touched) this.verdicts.set(key, passed.includes(id));
    return matched;
  }
}
