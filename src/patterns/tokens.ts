import { type Pattern, stepsOf } from './pattern';

// Rules are indexed by one token, a run of letters and digits, that each of their matches must hold.
const TOKEN = /[a-zA-Z0-9\x80-\uffff]+/g;
const WILDCARD = '\uffff';

export function tokensOf(text: string): string[] {
  return text.toUpperCase().match(TOKEN) ?? [];
}

/** The tokens that every match of the pattern holds: those that no wildcard could lengthen. */
export function requiredTokens(pattern: Pattern): string[] {
  let outline = '';
  for (const step of stepsOf(pattern)) outline += step.negated ? WILDCARD : step.chars[0];
  return tokensOf(outline).filter((token) => !token.includes(WILDCARD));
}
