import { Automaton, type State } from '../../patterns/automaton';
import { ANYTHING, mapSpecialSteps, matches, type Pattern } from '../../patterns/pattern';
import { requiredTokens, tokensOf } from '../../patterns/tokens';
import { addTo, remembered } from '../../system/groups';

/** A regular expression is the quicker way to match, until backtracking over many wildcards makes it the slower. */
const MAX_BACKTRACKING_STARS = 3;
/** Tokens take a class for the cases of one letter, which this is not. */
const ANY_DIGIT = /\[\d/;

type Test = (text: string) => boolean;

/** Whether the text is these pieces, with anything between them. */
function holdsInOrder(text: string, pieces: readonly string[]): boolean {
  const [first, last] = [pieces[0] as string, pieces.at(-1) as string];
  if (pieces.length === 1) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (let index = 1; index < pieces.length - 1 && at >= 0; index++) {
    const piece = pieces[index] as string;
    at = text.indexOf(piece, at);
    if (at >= 0) at += piece.length;
  }
  return at >= 0 && at <= text.length - last.length && text.endsWith(last);
}

/** Most patterns are tried too seldom to repay the compiling of an expression, and their plain text decides. */
function testFor(pattern: Pattern): Test {
  let isPlain = !pattern.includes('\0');
  const pieces = mapSpecialSteps(pattern, ({ source, chars }) => {
    if (source.startsWith('\\')) return chars[0] as string;
    isPlain &&= source === ANYTHING;
    return '\0';
  }).split('\0');
  const expression =
    !isPlain && pattern.split('*').length <= MAX_BACKTRACKING_STARS + 1 && new RegExp(`^${pattern}$`, 'su');
  return (text) =>
    holdsInOrder(text, pieces) && (isPlain || (expression ? expression.test(text) : matches(pattern, text)));
}

/**
 * Finds the patterns that a text matches. Nearly every witness is a new kind of text, for which an automaton would have
 * to build new states, so each pattern is filed under a token that its matches must hold.
 */
export class Sieve {
  private readonly byToken = new Map<string, Pattern[]>();
  private readonly tokenless: Pattern[] = [];
  private start: State | undefined;
  private readonly tests = new Map<Pattern, Test>();
  private readonly known = new Map<string, Pattern[]>();

  add(pattern: Pattern): void {
    const size = (token: string): number => this.byToken.get(token)?.length ?? 0;
    const [rarest] = (ANY_DIGIT.test(pattern) ? [] : requiredTokens(pattern)).sort(
      (left, right) => size(left) - size(right),
    );
    if (rarest === undefined) {
      this.tokenless.push(pattern);
      this.start = undefined;
    } else addTo(this.byToken, rarest, pattern);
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

  private testOf(pattern: Pattern): Test {
    return remembered(this.tests, pattern, () => testFor(pattern));
  }
}
