import fc from 'fast-check';
import { DFA, JS, NFA } from 'refa';
import { LOCAL_HOSTS } from '../../src/analysis/logic/shapes';
import { Sieve } from '../../src/analysis/logic/sieve';
import { Automaton } from '../../src/patterns/automaton';
import { canonicalHost, isLocalHost } from '../../src/patterns/hosts';
import { matches } from '../../src/patterns/pattern';
import { TextFinder } from '../../src/patterns/witness';

const step = fc.constantFrom('a', 'b', 'x', '/', '/', '\\.', '[aA]', '[^/]', '[^/]*', '.*', '.*');
const pattern = fc.array(step, { maxLength: 5 }).map((steps) => steps.join(''));
const set = fc.array(pattern, { minLength: 1, maxLength: 3 });

function nfaOf(patterns) {
  const { expression, maxCharacter } = JS.Parser.fromLiteral({
    source: `(?:${patterns.join('|')})`,
    flags: 's',
  }).parse();
  return NFA.fromRegex(expression, { maxCharacter });
}

const find = (wanted, unwanted, spend = (_steps) => {}) =>
  new TextFinder('xyz').find(wanted, [new Automaton(unwanted).start], spend);

test('a text is found exactly when refa says that there is one', () => {
  let empty = 0;
  fc.assert(
    fc.property(fc.array(set, { minLength: 1, maxLength: 3 }), set, (wanted, unwanted) => {
      const rest = DFA.fromFA(nfaOf(unwanted));
      rest.complement();
      const both = wanted.reduce((left, each) => NFA.fromIntersection(left, nfaOf(each)), NFA.fromFA(rest));
      const text = find(wanted, unwanted);
      expect(text === undefined).toBe(both.isEmpty);
      if (text === undefined) empty++;
      else expect(both.test([...text].map((char) => char.charCodeAt(0)))).toBe(true);
    }),
    { numRuns: 1000, seed: 3 },
  );
  expect(empty).toBeGreaterThan(200);
});

test('a slash is tried though no pattern names one', () => {
  expect(find([['.*']], ['[^/]*'])).toBe('/');
});

test('patterns that match at any depth cost steps in proportion to their number', () => {
  const names = Array.from({ length: 200 }, (_, n) => `name${n}`);
  let steps = 0;
  const found = find(
    [names.map((name) => `.*/${name}/.*\\.ts`)],
    names.map((name) => `.*/${name}/.*`),
    (count) => {
      steps += count;
    },
  );
  expect(found).toBeUndefined();
  expect(steps).toBeLessThan(200 * 200);
});

test.each([
  'localhost',
  '127.0.0.1',
  '169.254.0.1',
  '169.254.169.254',
  '169.254.a.test',
  '169.255.0.1',
  'fe80::1',
  'febf::',
  'fec0::1',
  'fe8::1',
  'a.test',
])('the patterns for local hosts agree with the query layer on %s', (name) => {
  const host = canonicalHost(name);
  expect(LOCAL_HOSTS.some((each) => matches(each, host))).toBe(isLocalHost(host));
});

test('the sieve finds exactly the patterns that match', () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'A', 'x', '/', '.'), { maxLength: 6 }).map((chars) => chars.join(''));
  let found = 0;
  fc.assert(
    fc.property(fc.uniqueArray(pattern, { minLength: 8, maxLength: 16 }), text, (patterns, text) => {
      const sieve = new Sieve();
      for (const each of patterns) sieve.add(each);
      const expected = patterns.filter((each) => matches(each, text));
      expect(sieve.matching(text).toSorted()).toEqual(expected.toSorted());
      found += expected.length;
    }),
    { numRuns: 3000, seed: 3 },
  );
  expect(found).toBeGreaterThan(1000);
});

test.each([
  ['/a/.*/a', '/a/a', false],
  ['/a/.*/b/.*/b', '/a/x/b/b', false],
  ['/a/.*/b/.*/b', '/a/x/b/x/b', true],
  ['/a/\\[b\\]\\.\\*.*', '/a/[b].*c', true],
  ['/a/[^/]*\\.b', '/a/x/y.b', false],
])('the sieve says of %s and %s: %s', (pattern, text, isMatch) => {
  const sieve = new Sieve();
  sieve.add(pattern);
  expect(sieve.matching(text)).toEqual(isMatch ? [pattern] : []);
});
