import { Automaton, type State } from '../../patterns/automaton';
import type { Pattern } from '../../patterns/pattern';
import { accepts, type Spend, TextFinder } from '../../patterns/witness';
import type { Match } from './propositions';
import { likelierForms, plainTexts, type Shape } from './shapes';

/** A value, with the matches that were fixed in order to find it. */
export interface Value {
  /** Undefined where the fact is missing. */
  readonly text: string | undefined;
  readonly patterns: readonly Pattern[];
  readonly matches: ReadonlySet<Match>;
  readonly wanted: readonly Match[];
  readonly unwanted: readonly Match[];
}

const MISSING: Value = { text: undefined, patterns: [], matches: new Set(), wanted: [], unwanted: [] };

/** One fact of the entity in question, or of one that is active. */
export class Variable {
  value: Value = MISSING;
  private readonly matches = new Map<string, Match>();
  private readonly matchesByPattern = new Map<Pattern, Match[]>();
  private readonly automata: { readonly start: State; readonly patterns: readonly Pattern[] }[] = [];
  private unindexed: Pattern[] = [];
  private readonly starts = new Map<Match, State>();
  private readonly solved = new Map<string, string | undefined>();
  private readonly finder: TextFinder;
  private readonly forbidden: State;
  private readonly required: readonly Match[];

  constructor(
    readonly fact: string,
    readonly shape: Shape,
  ) {
    this.finder = new TextFinder(shape.filler);
    this.forbidden = new Automaton(shape.forbidden).start;
    this.required = shape.required === undefined ? [] : [this.matching([shape.required])];
  }

  /** Equal sets of patterns give one and the same proposition. Examples come from the earlier patterns. */
  matching(patterns: readonly Pattern[]): Match {
    const key = patterns.toSorted().join('\0');
    let match = this.matches.get(key);
    if (!match) {
      match = { kind: 'match', id: this.matches.size, variable: this, patterns, assumed: undefined };
      this.matches.set(key, match);
      for (const pattern of patterns) {
        if (this.matchesByPattern.get(pattern)?.push(match)) continue;
        this.matchesByPattern.set(pattern, [match]);
        this.unindexed.push(pattern);
      }
    }
    return match;
  }

  /** Takes the most ordinary value. */
  reset(spend: Spend): void {
    this.value = MISSING;
    if (!this.shape.isOptional) this.choose([], [], spend);
  }

  /** Takes a value that keeps to what is already fixed, and to this too. False if there is none. */
  constrain(match: Match, truth: boolean, spend: Spend): boolean {
    const { wanted, unwanted } = this.value;
    return truth ? this.choose([...wanted, match], unwanted, spend) : this.choose(wanted, [...unwanted, match], spend);
  }

  private choose(wanted: readonly Match[], unwanted: readonly Match[], spend: Spend): boolean {
    const key = `${wanted.map(({ id }) => id)} ${unwanted.map(({ id }) => id)}`;
    if (!this.solved.has(key)) this.solved.set(key, this.solve([...wanted, ...this.required], unwanted, spend));
    const text = this.solved.get(key);
    if (text === undefined) return false;
    const patterns = this.patternsOf(text);
    this.value = { text, patterns, matches: this.matchesOf(patterns), wanted, unwanted };
    return true;
  }

  private solve(wanted: readonly Match[], unwanted: readonly Match[], spend: Spend): string | undefined {
    const options = wanted.map(({ patterns }) =>
      patterns.filter((pattern) => !unwanted.some((other) => this.matchesByPattern.get(pattern)?.includes(other))),
    );
    const fits = (text: string): boolean => {
      if (accepts(this.forbidden.after(text))) return false;
      const matches = this.matchesOf(this.patternsOf(text));
      return wanted.every((each) => matches.has(each)) && !unwanted.some((each) => matches.has(each));
    };
    const sample = this.shape.samples.find(fits);
    if (sample !== undefined || options.some((patterns) => patterns.length === 0)) return sample;
    const first = options.length === this.required.length + 1 ? options[0]?.[0] : undefined;
    const found =
      (first === undefined ? undefined : plainTexts(first).find((text) => this.startsRight(text) && fits(text))) ??
      this.finder.find(options, [this.forbidden, ...unwanted.map((each) => this.startOf(each))], spend);
    return found === undefined
      ? undefined
      : (likelierForms(found).find((text) => text === found || fits(text)) ?? found);
  }

  private startsRight(text: string): boolean {
    return text.startsWith('/') === (this.shape.required?.startsWith('/') ?? false);
  }

  private startOf(match: Match): State {
    if (!this.starts.has(match)) this.starts.set(match, new Automaton(match.patterns).start);
    return this.starts.get(match) as State;
  }

  private patternsOf(text: string): Pattern[] {
    if (this.unindexed.length > 0) {
      this.automata.push({ start: new Automaton(this.unindexed).start, patterns: this.unindexed });
      this.unindexed = [];
    }
    return this.automata.flatMap(({ start, patterns }) =>
      start.after(text).matched.map((at) => patterns[at] as Pattern),
    );
  }

  private matchesOf(patterns: readonly Pattern[]): Set<Match> {
    return new Set(patterns.flatMap((pattern) => this.matchesByPattern.get(pattern) ?? []));
  }
}
