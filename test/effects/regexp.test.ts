import fc from 'fast-check';
import { wildcardsFor } from '../../src/effects/regexp';
import { wildcard } from '../../src/effects/wildcard';

const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces.split(' ')), { maxLength }).map((all) => all.join(''));
const patterns = joined(String.raw`a b a b / . \. .* ^ $ | ( ) (a|b) (a.|) ? [ab] [^a] * +`, 6);
const texts = fc.array(joined('a b / . c', 4), { minLength: 20, maxLength: 20 });

test('wildcards match just what their regular expression does', () => {
  const translated = fc
    .sample(fc.tuple(patterns, texts, fc.boolean()), { seed: 1, numRuns: 3000 })
    .flatMap(([pattern, texts, whole]) => {
      const wildcards = wildcardsFor(pattern, 'extended', { whole });
      // To JavaScript these are errors, or lazy.
      return wildcards && !/[$^*]\?/.test(pattern) ? [{ pattern, texts, whole, wildcards }] : [];
    });
  const wrong = translated.flatMap(({ pattern, texts, whole, wildcards }) => {
    const expression = new RegExp(whole ? `^(?:${pattern})$` : pattern);
    const differs = (text) => expression.test(text) !== wildcards.some((each) => wildcard(each)(text));
    return texts.filter(differs).map((text) => `${pattern} on ${text}`);
  });
  expect(wrong).toEqual([]);
  expect(translated.length).toBeGreaterThan(500);
});

test.each([
  [String.raw`\.\(js\|py\)$`, 'basic', [String.raw`*\.js`, String.raw`*\.py`]],
  ['a|b', 'basic', undefined],
  ['a?', 'basic', undefined],
  ['a*.b', 'fixed', [String.raw`*a\*.b*`]],
  ['a\nb', 'fixed', undefined],
  ['(a|b)'.repeat(40), 'extended', undefined],
])('%j in the %s syntax', (pattern, syntax, expected) => {
  expect(wildcardsFor(pattern, syntax)).toEqual(expected);
});
