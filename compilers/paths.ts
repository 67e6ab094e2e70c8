import { ANYTHING, admits, matches, type Pattern, type Step, stepsOf, WITHIN_NAME } from '../src/patterns/pattern';

export const BELOW: Pattern = `/${ANYTHING}`;

export const sourceOf = (steps: readonly Step[]): Pattern => steps.map(({ source }) => source).join('');

/** Patterns for what may follow `text` in a match. */
function remainders(pattern: Pattern, text: string): Pattern[] {
  const steps = stepsOf(pattern);
  let reached = [0];
  for (const char of text) {
    const live = new Set(reached);
    for (const at of live) if (steps[at]?.repeats) live.add(at + 1);
    const passed = [...live].filter((at) => steps[at] && admits(steps[at], char));
    reached = [...new Set(passed.map((at) => (steps[at]?.repeats ? at : at + 1)))];
  }
  return reached.map((at) => sourceOf(steps.slice(at)));
}

/** The same patterns, as seen from the folder with this id: each is empty or starts with a slash. */
export function relativeTo(patterns: readonly Pattern[], id: string): Pattern[] {
  const below = patterns.flatMap((pattern) => remainders(pattern, `${id}/`)).filter(Boolean);
  const found = new Set(below.map((rest) => `/${rest}`));
  // `folder/**/*` arrives in two halves.
  for (const pattern of found) {
    const folder = pattern.slice(0, -`/${WITHIN_NAME}`.length);
    if (pattern === `${folder}/${WITHIN_NAME}` && found.delete(`${folder}${BELOW}/${WITHIN_NAME}`)) {
      found.delete(pattern);
      found.add(folder + BELOW);
    }
  }
  return [...(patterns.some((pattern) => matches(pattern, id)) ? [''] : []), ...found];
}

/** `.*` crosses folders, which a glob can do only with `**` as a whole name. */
function crossing(before: string, after: string): string[] {
  if (before.endsWith('/') && after === '') return [`${before}**`];
  if (after.startsWith('/')) return [`${before}*/**${after}`];
  if (before.endsWith('/')) return [`${before}**/*${after}`];
  return [`${before}*${after}`, after === '' ? `${before}*/**` : `${before}*/**/*${after}`];
}

function globsFor(pattern: Pattern, spell: (char: string) => string): string[] {
  const pieces = [''];
  for (const { source, chars, negated, repeats } of stepsOf(pattern)) {
    if (source === ANYTHING) pieces.push('');
    else pieces.push(pieces.pop() + (negated ? (repeats ? '*' : '?') : spell(chars[0] as string)));
  }
  return pieces
    .slice(1)
    .reduce((globs, after) => globs.flatMap((before) => crossing(before, after)), pieces.slice(0, 1));
}

/** Globs from the workspace root, each with a leading slash. A folder stands for all below it. */
export function globsOf(patterns: readonly Pattern[], spell = (char: string): string => char): string[] {
  const relative = relativeTo(patterns, '').filter(Boolean);
  const kept = relative.filter(
    (pattern) => !pattern.endsWith(BELOW) || !relative.includes(pattern.slice(0, -BELOW.length)),
  );
  const globs = new Set(kept.flatMap((pattern) => globsFor(pattern, spell)));
  for (const glob of globs) {
    // At the top or deeper is anywhere.
    if (!glob.includes('/*/**/') || !globs.delete(glob.replace('/*/**/', '/'))) continue;
    globs.delete(glob);
    globs.add(glob.replace('/*/**/', '/**/'));
  }
  return [...globs];
}
