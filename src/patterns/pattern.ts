/**
 * A set of strings, written in a tiny subset of regular expressions that must match in full: literal characters,
 * `[aA]`, `[^/]`, `[^/]*` and `.*`. Patterns join by concatenation.
 */
export type Pattern = string;

export const ANYTHING: Pattern = '.*';
export const WITHIN_NAME: Pattern = '[^/]*';
export const NAME_CHARACTER: Pattern = '[^/]';

/** One position of a pattern: any of `chars`, or if `negated` any other character. */
export interface Step {
  readonly source: Pattern;
  readonly chars: readonly string[];
  readonly negated: boolean;
  /** Only negated steps repeat. */
  readonly repeats: boolean;
}

const SPECIAL = /[\\^$.*+?()[\]{}|]/g;
const STEP = /\.\*|\[[^\]]+\]\*?|\\?./gsu;
const SPECIAL_STEP = /\.\*|\[[^\]]+\]\*?|\\./gs;
const knownSteps = new Map<Pattern, Step>();

function eitherCase(char: string): Pattern {
  const upper = char.toUpperCase();
  const forms = [...new Set([char.toLowerCase(), upper, char])].filter(
    (form) => [...form].length === 1 && form.toUpperCase() === upper,
  );
  return forms.length > 1 ? `[${forms.join('')}]` : char;
}

export function literal(text: string, ignoreCase = false): Pattern {
  const escaped = text.replace(SPECIAL, '\\$&');
  return ignoreCase ? escaped.replace(/[a-z\x80-\u{10ffff}]/giu, eitherCase) : escaped;
}

function stepOf(source: Pattern): Step {
  let step = knownSteps.get(source);
  if (!step) {
    const [, caret, listed] = /^\[(\^?)([^\]]+)\]/.exec(source) ?? [];
    const chars = source === ANYTHING ? [] : [...(listed ?? source.replace(/^\\/, ''))];
    const negated = source === ANYTHING || caret === '^';
    step = { source, chars, negated, repeats: negated && source.endsWith('*') };
    knownSteps.set(source, step);
  }
  return step;
}

export function stepsOf(pattern: Pattern): Step[] {
  return pattern.match(STEP)?.map(stepOf) ?? [];
}

/** The step that starts at this offset of a pattern's text. */
export function stepAt(pattern: Pattern, offset: number): Step {
  const char = pattern[offset] as string;
  if (char < '\ud800' && char !== '.' && char !== '[' && char !== '\\') return stepOf(char);
  STEP.lastIndex = offset;
  return stepOf((STEP.exec(pattern) as RegExpExecArray)[0]);
}

export function admits(step: Step, char: string): boolean {
  return step.chars.includes(char) !== step.negated;
}

/** The text that every match starts with. Where either case would do, it is in lower case. */
export function literalPrefix(pattern: Pattern): { readonly text: string; readonly isWhole: boolean } {
  let text = '';
  for (const step of stepsOf(pattern)) {
    if (step.negated) return { text, isWhole: false };
    text += step.chars[0];
  }
  return { text, isWhole: true };
}

/** Takes time in proportion to pattern length times text length, however many wildcards there are. */
export function matches(pattern: Pattern, text: string): boolean {
  const steps = stepsOf(pattern);
  const reached = new Uint8Array(steps.length + 1);
  const skipRepeats = (): void => {
    for (let at = 0; at < steps.length; at++) if (reached[at] && steps[at]?.repeats) reached[at + 1] = 1;
  };
  reached[0] = 1;
  skipRepeats();
  for (const char of text) {
    reached[steps.length] = 0;
    for (let at = steps.length - 1; at >= 0; at--) {
      const step = steps[at] as Step;
      if (!reached[at]) continue;
      const passes = admits(step, char);
      if (passes && !step.repeats) reached[at + 1] = 1;
      reached[at] = Number(passes && step.repeats);
    }
    skipRepeats();
  }
  return reached[steps.length] === 1;
}

/** Rewrites every step that is not a plain character. */
export function mapSpecialSteps(pattern: Pattern, rewrite: (step: Step) => string): string {
  return pattern.replace(SPECIAL_STEP, (source) => rewrite(stepOf(source)));
}

/** The nearest SQLite `GLOB`. Its `*` crosses every character, so it may match more than the pattern. */
export function toSqlGlob(pattern: Pattern): { readonly glob: string; readonly isExact: boolean } {
  let isExact = true;
  const glob = mapSpecialSteps(pattern, ({ source, chars, negated, repeats }) => {
    if (repeats && source !== ANYTHING) isExact = false;
    if (repeats) return '*';
    if (negated || chars.length > 1) return source;
    return '*?['.includes(chars[0] as string) ? `[${chars[0]}]` : (chars[0] as string);
  });
  return { glob, isExact };
}
