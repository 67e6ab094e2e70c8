import { Automaton, type State } from '../../patterns/automaton';
import { matches, type Pattern } from '../../patterns/pattern';
import { requiredTokens, tokensOf } from '../../patterns/tokens';

/** A regular expression is the quicker way to match, until backtracking over many wildcards makes it the slower. */
const MAX_BACKTRACKING_STARS = 3;
/** Tokens take a class for the cases of one letter, which this is not. */
const ANY_DIGIT = /\[\d/;

/**
 * Finds the patterns that a text matches. Nearly every witness is a new kind of text, for which an automaton would have
 * to build new states, so each pattern is filed under a token that its matches must hold.
 */
export class Sieve {
  private readonly byToken = new Map<string, Pattern[]>();
  private readonly tokenless: Pattern[] = [];
  private start: State | undefined;
  private readonly tests = new Map<Pattern, (text: string) => boolean>();
  private readonly known = new Map<string, Pattern[]>();

  add(pattern: Pattern): void {
    const size = (token: string): number => this.byToken.get(token)?.length ?? 0;
    const [rarest] = (ANY_DIGIT.test(pattern) ? [] : requiredTokens(pattern)).sort(
      (left, right) => size(left) - size(right),
    );
    if (rarest === undefined) {
      this.tokenless.push(pattern);
      this.start = undefined;
    } else if (!this.byToken.get(rarest)?.push(pattern)) this.byToken.set(rarest, [pattern]);
    if (this.known.size > 0) this.known.clear();
  }

  matching(text: string): Pattern[] {
    let found = this.known.get(text);
    if (!found) {
      this.start ??= new Automaton(this.tokenless).start;
      found = this.start.after(text).matched.map((at) => this.tokenless[at] as Pattern);
      for (const token of new Set(tokensOf(text))) {
        for (const pattern of this.byToken.get(token) ?? []) if (this.testOf(pattern)(text)) found.push(pattern);
      }
      this.known.set(text, found);
    }
    return found;
  }

  private testOf(pattern: Pattern): (text: string) => boolean {
    let test = this.tests.get(pattern);
    if (!test) {
      const expression = pattern.split('*').length <= MAX_BACKTRACKING_STARS + 1 && new RegExp(`^${pattern}$`, 'su');
      test = expression ? (text) => expression.test(text) : (text) => matches(pattern, text);
      this.tests.set(pattern, test);
    }
    return test;
  }
}
