import { Failure } from '../system/failure';
import { product, refuseExpansion } from './limits';
import { ANYTHING, literal, NAME_CHARACTER, type Pattern, WITHIN_NAME } from './pattern';

const MAX_BRACE_DEPTH = 16;
const concat = (left: string, right: string): string => left + right;

/** `a{b,c}` is `ab` and `ac`. Backslash escapes are kept for the next stage. */
export function expandBraces(glob: string): string[] {
  const open: { before: string[]; options: string[] }[] = [];
  let current = [''];
  for (const piece of glob.match(/\\.?|[{},]|[^\\{},]+/gs) ?? []) {
    const group = open.at(-1);
    if (piece === '{') {
      if (open.push({ before: current, options: [] }) > MAX_BRACE_DEPTH)
        throw new Failure(`braces nest more than ${MAX_BRACE_DEPTH} deep`, 'list the alternatives in one pair');
      current = [''];
    } else if (group && (piece === ',' || piece === '}')) {
      refuseExpansion(group.options.push(...current));
      current = piece === ',' ? [''] : product(group.before, group.options, concat);
      if (piece === '}') open.pop();
    } else if (piece === '}') {
      throw new Failure('`}` closes nothing', 'write `\\}` for the character itself');
    } else {
      current = current.map((text) => text + piece);
    }
  }
  if (open.length > 0) throw new Failure('`{` is never closed', 'write `\\{` for the character itself');
  return current;
}

/** One name or word, in which `*` and `?` stand for `run` and `one`. */
export function wildcards(text: string, run: Pattern, one: Pattern, ignoreCase = false): Pattern {
  return text.replace(/\*+|\?|\\?./gsu, (piece) => {
    if (piece === '?') return one;
    return piece.startsWith('*') ? run : literal(piece.replace(/^\\(?=.)/s, ''), ignoreCase);
  });
}

function pathPatterns(glob: string, ignoreCase: boolean): Pattern[] {
  const names = glob.split('/').filter((name, index, all) => name !== '**' || all[index + 1] !== '**');
  let patterns = [''];
  for (const [index, name] of names.entries()) {
    let options = [`/${wildcards(name, WITHIN_NAME, NAME_CHARACTER, ignoreCase)}`];
    if (name === '**' && index === names.length - 1) options = [`/${ANYTHING}`];
    else if (name === '**') options = index === 0 ? [ANYTHING] : ['', `/${ANYTHING}`];
    patterns = product(patterns, options, concat);
  }
  return patterns.map(simplified);
}

/** Any folder and any start of a name, before the rest of that name, is simply anything. Holds for paths that start with a slash. */
export function simplified(pattern: Pattern): Pattern {
  const anyName = `${ANYTHING}/${WITHIN_NAME}`;
  const rest = pattern.slice(anyName.length);
  return pattern.startsWith(anyName) && /^[^/]/.test(rest) ? ANYTHING + rest : pattern;
}

/** A glob over relative paths, as patterns over the same paths with a leading slash. */
export function globPatterns(glob: string, ignoreCase = false): Pattern[] {
  return patternsOfGlobs(expandBraces(glob), ignoreCase);
}

/** The same for globs whose braces have been expanded. The limit on alternatives holds for them together. */
export function patternsOfGlobs(globs: readonly string[], ignoreCase: boolean): Pattern[] {
  const patterns = new Set<Pattern>();
  for (const glob of globs) {
    for (const pattern of pathPatterns(glob, ignoreCase)) refuseExpansion(patterns.add(pattern).size);
  }
  return [...patterns];
}
