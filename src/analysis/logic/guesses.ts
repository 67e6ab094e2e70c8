import { mapSpecialSteps, type Pattern } from '../../patterns/pattern';
import type { Shape } from './shapes';

/** `/src/x.pem` for `/src/.pem`: the shortest text is often not what a person would think of. */
export function likelierForms(text: string): string[] {
  const ended = text.replace(/(?<=[._-])(?=\x1f?$)|(?<=\x1f)(?=\x1f)/g, 'x').replace(/^(\[fe..):(?!.*::|:)/, '$1::');
  return [ended.replace(/\/(?=[._-][^/]*$)/, '/x'), ended];
}

/**
 * The pattern with its wildcards filled in a few plain ways, and for a path each of those joined with the `earlier` one.
 * Most searches end with one of these, even where a product of many patterns would be too large.
 */
export function plainTexts(pattern: Pattern, { isPath }: Shape, earlier?: string): string[] {
  const outline = mapSpecialSteps(pattern, ({ chars, negated, repeats }) =>
    repeats ? '\0' : negated ? 'x' : (chars[0] as string),
  );
  const filled = (first: string, later: string): string => outline.replace(/^\0/, first).replaceAll('\0', later);
  const texts = [...new Set([filled('', ''), filled('', 'x'), filled(isPath ? '/x' : 'x', '')])];
  if (!isPath) return texts;
  const paths = texts.filter((text) => /^\/.*[^/]$/s.test(text));
  const inside = (outer: string, inner: string): string => outer.slice(0, outer.lastIndexOf('/')) + inner;
  return earlier === undefined
    ? paths
    : [...paths, ...paths.slice(0, 1).flatMap((path) => [inside(earlier, path), inside(path, earlier)])];
}
