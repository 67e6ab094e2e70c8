import { Failure } from '../system/failure';
import { wildcards } from './glob';
import { product } from './limits';
import { ANYTHING, literal, type Pattern } from './pattern';

/** Ends each word of a command, so that a space inside a word stays inside it. */
export const WORD_END = '\x1f';

/** A parsed command as the one string that word patterns match. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => word.replace(/[\0\x1f]/g, '\ufffd') + WORD_END).join('');
}

/** `git push *`: a lone star spans any number of words, and a star inside a word stays within it. */
export function wordPatterns(text: string): Pattern[] {
  const words: string[] = text.match(/(?:\\.?|'[^']*'|"[^"]*"|\S)+/gs) ?? [];
  if (words.length === 0) throw new Failure('the command is empty');
  let patterns = [''];
  for (const [index, word] of words.entries()) {
    const unquoted = word.replace(
      /\\.|'([^']*)'|"([^"]*)"/gs,
      (escaped, single?: string, double?: string) => (single ?? double)?.replace(/[*\\]/g, '\\$&') ?? escaped,
    );
    let options = [wildcards(unquoted, `[^${WORD_END}]*`, literal('?')) + WORD_END];
    if (word === '*') options = index === words.length - 1 ? [ANYTHING] : ['', ANYTHING + WORD_END];
    patterns = product(patterns, options, (left, right) => left + right);
  }
  return [...new Set(patterns)];
}
