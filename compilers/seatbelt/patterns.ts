import { ANYTHING, type Pattern, type Step, stepsOf } from '../../src/patterns/pattern';
import { BELOW, sourceOf } from '../paths';

// A policy's patterns are about files. These derive patterns about the folders that hold them.

/** Folders below which everything matches. */
export function filled(pattern: Pattern): Pattern[] {
  if (pattern.endsWith(BELOW)) return [pattern.slice(0, -BELOW.length), pattern];
  return stepsOf(pattern).at(-1)?.source === ANYTHING ? [pattern] : [];
}

function fixedSteps(pattern: Pattern): { steps: Step[]; isWhole: boolean } {
  const steps = stepsOf(pattern);
  const end = steps.findIndex(({ source }) => source === ANYTHING);
  return end < 0 ? { steps, isWhole: true } : { steps: steps.slice(0, end), isWhole: false };
}

/** The folders on the way to a match, as far as its depth is fixed, short of those that it fills. */
export function leading(pattern: Pattern): Pattern[] {
  const { steps } = fixedSteps(pattern);
  const folders = steps.flatMap(({ source }, at) => (source === '/' ? [sourceOf(steps.slice(0, at))] : []));
  return folders.filter((folder) => folder + BELOW !== pattern);
}

/** Every folder that could hold a match. */
export function holding(pattern: Pattern): Pattern[] {
  const { steps, isWhole } = fixedSteps(pattern);
  return isWhole ? leading(pattern) : [...leading(pattern), ...filled(sourceOf(steps) + ANYTHING)];
}

/** Those of them that could also hold something else. */
export function partlyFilled(pattern: Pattern): Pattern[] {
  const whole = filled(pattern);
  return holding(pattern).filter((folder) => !whole.includes(folder));
}

/** Whether it tests one name at any depth, so that moving a folder never changes what in it matches. */
export function isAboutNames(pattern: Pattern): boolean {
  const shape = stepsOf(pattern)
    .map(({ source }) => (source === ANYTHING ? '*' : source === '/' ? '/' : 'n'))
    .join('');
  return /^\*\/?n+(\/?\*)?$/.test(shape);
}
