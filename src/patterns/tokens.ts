import { mapSpecialSteps, type Pattern } from './pattern';

// Rules are indexed by one token, a run of letters and digits, that each of their matches must hold.
const TOKEN = /[a-zA-Z0-9\x80-\uffff]+/g;
const WILDCARD = '\uffff';

export function tokensOf(text: string): string[] {
  return text.toUpperCase().match(TOKEN) ?? [];
}

/** The tokens that every match of the pattern holds: those that no wildcard could lengthen. */
export function requiredTokens(pattern: Pattern): string[] {
  const outline = mapSpecialSteps(pattern, ({ negated, chars }) => (negated ? WILDCARD : (chars[0] as string)));
  return tokensOf(outline).filter((token) => !token.includes(WILDCARD));
}
