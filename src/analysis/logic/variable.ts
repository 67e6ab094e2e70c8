import { Automaton, type State } from '../../patterns/automaton';
import { literal, type Pattern } from '../../patterns/pattern';
import { type Spend, TextFinder } from '../../patterns/witness';
import { addTo, remembered } from '../../system/groups';
import { likelierForms, plainTexts } from './guesses';
import type { Match } from './propositions';
import type { Shape } from './shapes';
import { Sieve } from './sieve';

/** A value, with the matches that were fixed in order to find it. */
export interface Value {
  /** Undefined where the fact is missing. */
  readonly text: string | undefined;
  readonly matches: ReadonlySet<Match>;
  readonly wanted: readonly Match[];
  readonly unwanted: readonly Match[];
  /** A wanted match spells out this very text, so no other value could keep to it. */
  readonly isForced: boolean;
}

const MISSING: Value = { text: undefined, matches: new Set(), wanted: [], unwanted: [], isForced: false };

const isSpelledBy = ({ patterns }: Match, text: string): boolean =>
  patterns.length === 1 && patterns[0] === literal(text);

const plainStartOf = (pattern: Pattern): string => pattern.slice(0, pattern.search(/[.[\\]|$/));

/** One fact of the entity in question, or of one that is active. */
export class Variable {
  value: Value = MISSING;
  private readonly matches = new Map<string, Match>();
  private readonly matchesByPattern = new Map<Pattern, Match[]>();
  private readonly sieve = new Sieve();
  private readonly automata = new Map<Match, State>();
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
        if (!this.matchesByPattern.has(pattern)) this.sieve.add(pattern);
        addTo(this.matchesByPattern, pattern, match);
      }
    }
    return match;
  }

  /** Takes the most ordinary value. */
  reset(spend: Spend): void {
    this.value = MISSING;
    if (!this.shape.isOptional) this.choose([], [], spend);
  }

  /** Mends a match that the value gets wrong, and keeps to what is already fixed. False if no value does. */
  constrain(match: Match, truth: boolean, spend: Spend): boolean {
    const { wanted, unwanted, isForced } = this.value;
    if (isForced) return false;
    return truth ? this.choose([...wanted, match], unwanted, spend) : this.choose(wanted, [...unwanted, match], spend);
  }

  private choose(wanted: readonly Match[], unwanted: readonly Match[], spend: Spend): boolean {
    const key = `${wanted.map(({ id }) => id)} ${unwanted.map(({ id }) => id)}`;
    if (!this.solved.has(key)) this.solved.set(key, this.solve([...wanted, ...this.required], unwanted, spend));
    const text = this.solved.get(key);
    if (text === undefined) return false;
    const isForced = wanted.some((match) => isSpelledBy(match, text));
    this.value = { text, matches: this.matchesOf(text), wanted, unwanted, isForced };
    return true;
  }

  private solve(wanted: readonly Match[], unwanted: readonly Match[], spend: Spend): string | undefined {
    const options = wanted.map(({ patterns }) =>
      patterns.filter((pattern) => !unwanted.some((other) => this.matchesByPattern.get(pattern)?.includes(other))),
    );
    const starts = options.map((patterns) => patterns.map(plainStartOf));
    const fits = (text: string): boolean => {
      // Most guesses fail on how they start, which costs far less to see than all that they match.
      if (!starts.every((each) => each.some((start) => text.startsWith(start)))) return false;
      if (this.forbidden.after(text).isMatch) return false;
      const matches = this.matchesOf(text);
      return wanted.every((each) => matches.has(each)) && !unwanted.some((each) => matches.has(each));
    };
    const sample = this.shape.samples.find(fits);
    if (sample !== undefined || options.some((patterns) => patterns.length === 0)) return sample;
    const newest = options.at(-1 - this.required.length)?.[0];
    const guesses =
      newest === undefined
        ? []
        : plainTexts(newest, this.shape, this.value.wanted.length > 0 ? this.value.text : undefined);
    const found =
      guesses.find(fits) ??
      this.finder.find(options, [this.forbidden, ...unwanted.map((each) => this.startOf(each))], spend);
    return found === undefined
      ? undefined
      : (likelierForms(found).find((text) => text === found || fits(text)) ?? found);
  }

  private startOf(match: Match): State {
    return remembered(this.automata, match, () => new Automaton(match.patterns).start);
  }

  private matchesOf(text: string): Set<Match> {
    const found = new Set<Match>();
    for (const pattern of this.sieve.matching(text))
      for (const match of this.matchesByPattern.get(pattern) ?? []) found.add(match);
    return found;
  }
}
