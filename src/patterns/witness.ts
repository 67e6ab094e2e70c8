import { Automaton, type State } from './automaton';
import { ANYTHING, type Pattern, type Step, stepsOf } from './pattern';

/** Counts work, and throws when there has been too much. */
export type Spend = (steps: number) => void;

/** A pattern, prepared for searches. */
interface Outline {
  readonly start: State;
  readonly prefix: string;
  readonly suffix: string;
}

const FIRST_UNUSUAL_CHARACTER = 0x4e00;

/** The characters that every match has at these steps, up to the first that allows a choice. */
function fixedCharacters(steps: readonly Step[]): string[] {
  const open = steps.findIndex(({ chars, negated }) => negated || chars.length > 1);
  return steps.slice(0, open < 0 ? undefined : open).map(({ chars }) => chars[0] as string);
}

function clash(left: Outline, right: Outline): boolean {
  return (
    !(left.prefix.startsWith(right.prefix) || right.prefix.startsWith(left.prefix)) ||
    !(left.suffix.endsWith(right.suffix) || right.suffix.endsWith(left.suffix))
  );
}

const accepts = (state: State): boolean => state.isMatch;

const acceptsAllRest = (state: State): boolean =>
  state.nodes.some((node) => node.ends.length > 0 && node.step.source === ANYTHING);

/**
 * Finds a shortest text that is in some sets of patterns and in none of some others, or proves that there is none.
 * Inclusion is the special case of one set of each kind.
 */
export class TextFinder {
  private readonly outlines = new Map<Pattern, Outline>();

  /** `filler` lists the characters that may stand for a wildcard, the most natural first. */
  constructor(private readonly filler: string) {}

  /** `unwanted` holds the start of an automaton for each set to keep out of. */
  find(wanted: readonly (readonly Pattern[])[], unwanted: readonly State[], spend: Spend): string | undefined {
    // One pattern is taken from each set at a time: following whole sets at once can take exponentially many states.
    const choose = (chosen: readonly Outline[]): string | undefined => {
      const options = wanted[chosen.length];
      if (!options) return this.search(chosen, unwanted, spend);
      for (const pattern of options) {
        spend(1);
        const outline = this.outlineOf(pattern);
        const found = chosen.some((other) => clash(other, outline)) ? undefined : choose([...chosen, outline]);
        if (found !== undefined) return found;
      }
      return undefined;
    };
    return choose([]);
  }

  private outlineOf(pattern: Pattern): Outline {
    let outline = this.outlines.get(pattern);
    if (!outline) {
      const steps = stepsOf(pattern);
      const fixed = fixedCharacters(steps);
      const prefix = fixed.join('');
      // What all matches start with needs no automaton.
      const rest = steps.slice(fixed.length).map(({ source }) => source);
      let start: State | undefined;
      outline = {
        get start(): State {
          start ??= new Automaton([rest.join('')]).start;
          return start;
        },
        prefix,
        suffix: fixedCharacters(steps.toReversed()).reverse().join(''),
      };
      this.outlines.set(pattern, outline);
    }
    return outline;
  }

  private search(wanted: readonly Outline[], unwanted: readonly State[], spend: Spend): string | undefined {
    const prefix = wanted.reduce((longest, each) => (each.prefix.length > longest.length ? each.prefix : longest), '');
    const pending = [
      {
        text: prefix,
        inside: wanted.map((each) => each.start.after(prefix.slice(each.prefix.length))),
        outside: unwanted.map((start) => start.after(prefix)),
      },
    ];
    const visited = new Set<string>();
    for (const { text, inside, outside } of pending) {
      if (outside.some(acceptsAllRest)) continue;
      if (inside.every(accepts) && !outside.some(accepts)) return text;
      for (const char of this.charactersAfter(inside, outside)) {
        spend(inside.length + outside.length);
        const next = inside.map((state) => state.after(char));
        if (next.some(({ nodes }) => nodes.length === 0)) continue;
        const others = outside.map((state) => state.after(char));
        const key = `${next.map(({ id }) => id)} ${others.map(({ id }) => id)}`;
        if (visited.has(key)) continue;
        visited.add(key);
        pending.push({ text: text + char, inside: next, outside: others });
      }
    }
    return undefined;
  }

  /**
   * The characters that a wanted pattern names, those that a wildcard stops at, and one that no pattern names.
   * Any other would do no more for the wanted patterns than that last one, and no less for the unwanted.
   */
  private charactersAfter(inside: readonly State[], outside: readonly State[]): Set<string> {
    const nodes = [...inside, ...outside].flatMap((state) => state.nodes);
    const isUnnamed = (char: string): boolean => !nodes.some((node) => node.names(char));
    let unnamed = [...this.filler].find(isUnnamed);
    for (let code = FIRST_UNUSUAL_CHARACTER; unnamed === undefined; code++) {
      if (isUnnamed(String.fromCodePoint(code))) unnamed = String.fromCodePoint(code);
    }
    const chars = new Set([unnamed]);
    const add = ({ chars: listed }: Step): void => {
      for (const char of listed) chars.add(char);
    };
    for (const state of inside)
      for (const node of state.nodes) for (const { step } of node.children) if (!step.negated) add(step);
    for (const node of nodes) {
      if (node.step.repeats) add(node.step);
      for (const { step } of node.children) if (step.negated) add(step);
    }
    return chars;
  }
}
