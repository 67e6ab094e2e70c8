// Simple regular expressions, such as those that pick files by their ending, as `fnmatch` patterns.
import { isKnown } from './holes';
import { escapeWildcards } from './wildcard';

export type Syntax = 'fixed' | 'basic' | 'extended';

const MAX_LENGTH = 500;
const MAX_ALTERNATIVES = 64;
/** Stand for `^` and `$` until all alternatives are spelled out. */
const START = '\x01';
const END = '\x02';

/** In the extended syntax. Programs disagree about `?` in the basic one, so there it is not understood. */
function tokensOf(pattern: string, syntax: Syntax): (string | undefined)[] {
  return (pattern.match(/\\.|\[\^?[\w-]+\]|\.\*|./gs) ?? []).map((token) => {
    if (syntax === 'extended') return token;
    if (token[0] === '\\' && '(|)'.includes(token[1] ?? '\\')) return token[1];
    return '(|)?'.includes(token) ? undefined : token;
  });
}

function pieceOf(token: string): string | undefined {
  if (/^(?:[\w/ ,@=:#~%-]|\\[./-]|\[.+\])$/.test(token)) return token;
  return { '.': '?', '.*': '*', '^': START, $: END }[token];
}

function alternativesOf(tokens: readonly (string | undefined)[]): string[] | undefined {
  const outer: { done: string[]; current: string[] }[] = [];
  let group = { done: [] as string[], current: [''] };
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    const all = [...group.done, ...group.current];
    if (token === undefined || all.length > MAX_ALTERNATIVES) return undefined;
    if (token === '(') outer.push(group);
    if (token === '(' || token === '|') {
      group = { done: token === '|' ? all : [], current: [''] };
      continue;
    }
    const before = token === ')' ? outer.pop() : group;
    const pieces: (string | undefined)[] = token === ')' ? all : [pieceOf(token)];
    if (!before || pieces.includes(undefined)) return undefined;
    if (tokens[index + 1] === '?') {
      pieces.push('');
      index++;
    }
    group = { ...before, current: before.current.flatMap((start) => pieces.map((piece) => start + piece)) };
  }
  const all = [...group.done, ...group.current];
  return outer.length > 0 || all.length > MAX_ALTERNATIVES ? undefined : all;
}

/** Patterns that together match just the texts in which the expression is found; undefined if it is not so simple. */
export function wildcardsFor(pattern: string, syntax: Syntax, { whole = false } = {}): string[] | undefined {
  if (!isKnown(pattern) || pattern.length > MAX_LENGTH || pattern.includes('\n')) return undefined;
  const rest = whole ? '' : '*';
  if (syntax === 'fixed') return [rest + escapeWildcards(pattern) + rest];
  const wildcards = alternativesOf(tokensOf(pattern, syntax))?.map((text) => {
    const started = text.startsWith(START) ? text.slice(1) : rest + text;
    return started.endsWith(END) ? started.slice(0, -1) : started + rest;
  });
  return wildcards?.some((text) => text.includes(START) || text.includes(END)) ? undefined : wildcards;
}
