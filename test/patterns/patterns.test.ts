import fc from 'fast-check';
import { Automaton } from '../../src/patterns/automaton';
import { expandBraces, globPatterns } from '../../src/patterns/glob';
import { canonicalHost, parseAddress } from '../../src/patterns/hosts';
import { intersect } from '../../src/patterns/intersect';
import { literal, matches, toSqlGlob } from '../../src/patterns/pattern';
import { namedEntries, searchBelow } from '../../src/patterns/search';
import { requiredTokens, tokensOf } from '../../src/patterns/tokens';
import { joinWords, wordPatterns } from '../../src/patterns/words';
import { Failure } from '../../src/system/failure';
import { connect } from '../../src/system/sqlite';
import { globMatches } from '../cascade/reference';

const SEEDED = { seed: 7, numRuns: 1500 };
const joined = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength }).map((each) => each.join(''));
const pattern = joined(['a', 'b', '/', '\\.', '\\*', '\\[', '[aA]', '😀', '.*', '[^/]*', '[^/]'], 6);
const text = joined(['a', 'A', 'b', '/', '.', '*', '[', '\n', '😀'], 6);
const asRegExp = (source) => new RegExp(`^(?:${source})$`, 'su');

test('every reading of a pattern agrees with the regular expression that it is', () => {
  const glob = connect(':memory:').prepare('select ? glob ?').pluck();
  const property = fc.property(pattern, pattern, text, (source, other, subject) => {
    const expected = asRegExp(source).test(subject);
    expect(matches(source, subject)).toBe(expected);
    expect(new Automaton([source, other]).start.after(subject).matched.includes(0)).toBe(expected);
    const sql = toSqlGlob(source);
    if (sql.isExact || expected) expect(glob.get(subject, sql.glob)).toBe(Number(expected));
    if (expected) expect(tokensOf(subject)).toEqual(expect.arrayContaining(requiredTokens(source)));
    expect(intersect(source, other).some((both) => matches(both, subject))).toBe(
      expected && asRegExp(other).test(subject),
    );
  });
  fc.assert(property, SEEDED);
});

test('globs agree with the reference', () => {
  const path = (names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((each) => each.join('/'));
  const property = fc.property(
    path(['**', '*', 'a*', '?', '[id]', '(x)', '{a,.b/*}']),
    path(['a', '.b', 'a\n', '[id]', '(x)', 'i']),
    (glob, subject) => {
      expect(globPatterns(glob).some((each) => matches(each, `/${subject}`))).toBe(globMatches(glob, subject));
    },
  );
  fc.assert(property, SEEDED);
});

test('any text is a glob or a clear refusal', () => {
  const property = fc.property(joined([...'{},*?\\/a[]é'], 12), text, (glob, subject) => {
    try {
      for (const each of globPatterns(glob)) expect(matches(each, subject)).toBe(asRegExp(each).test(subject));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  });
  fc.assert(property, SEEDED);
});

test('many stars do not make matching explode', () => {
  const [stars] = globPatterns(`${'*a'.repeat(40)}b`);
  expect(matches(stars, `/${'a'.repeat(250)}`)).toBe(false);
});

test('braces past the limit are refused', () => {
  expect(expandBraces('a{b,c{d,e}}\\{')).toEqual(['ab\\{', 'acd\\{', 'ace\\{']);
  expect(() => expandBraces('{a,b}'.repeat(40))).toThrow('more than 1024');
  expect(() => expandBraces('{'.repeat(1000))).toThrow('nest more than 16 deep');
});

test('case is ignored beyond ASCII too', () => {
  expect(matches(literal('Été.PEM', true), 'éTÉ.pem')).toBe(true);
  expect(matches(literal('straße', true), 'STRAßE')).toBe(true);
});

test.each([
  ['git push *', ['git', 'push'], true],
  ['git push *', ['git', 'pushy'], false],
  ['git push', ['git push'], false],
  ['git * main', ['git', 'main'], true],
  ['git * main', ['git', 'push', 'origin', 'main'], true],
  ['npm run test:*', ['npm', 'run', 'test:unit'], true],
  ['npm run test:*', ['npm', 'run', 'test:unit', 'more'], false],
  ["echo 'a b'", ['echo', 'a b'], true],
  ["echo '*'", ['echo', 'a'], false],
  ['git push *', ['git\x1fpush'], false],
])('`%s` on %j', (source, words, expected) => {
  expect(wordPatterns(source).some((each) => matches(each, joinWords(words)))).toBe(expected);
});

test('a search below a folder leaves out the entries that are spelled out', () => {
  const sources = ['/src/a\\.lock', '/src/gen/.*', '/src/.*/b\\.lock'];
  const folder = new Automaton(sources).start.after('/src/');
  expect(namedEntries(folder).sort()).toEqual(['a.lock', 'gen']);
  const { found } = searchBelow(folder, (path) => sources.some((each) => matches(each, `/src/${path}`))) as {
    found: string;
  };
  expect(found).toMatch(/^[^/]+\/b\.lock$/);
  expect(
    searchBelow(new Automaton(sources.slice(0, 2)).start.after('/src/'), (path) =>
      sources.slice(0, 2).some((each) => matches(each, `/src/${path}`)),
    ),
  ).toBe('none');
});

test.each([
  ['API.Example.com.', 'api.example.com'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ...[
    '127.0.0.2',
    '127.1',
    '2130706433',
    '0x7f000001',
    '::1',
    '[::ffff:127.0.0.1]',
    '0.0.0.0',
    'a.localhost',
    'LOCALHOST.',
  ].map((each) => [each, 'localhost']),
  ['[::ffff:192.0.2.1]', '192.0.2.1'],
  ['a.example@b.example', undefined],
  ['a.example/b', undefined],
  ['', undefined],
])('the host `%s` is %s', (written, expected) => {
  expect(canonicalHost(written)).toBe(expected);
});

test('ports are numbers in range', () => {
  expect(parseAddress('[::1]:80')).toEqual({ host: 'localhost', port: 80 });
  expect(parseAddress('a.example:70000')).toBeUndefined();
});
