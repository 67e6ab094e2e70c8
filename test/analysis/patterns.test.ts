import fc from 'fast-check';
import { DFA, JS, NFA } from 'refa';
import { LOCAL_HOSTS } from '../../src/analysis/logic/shapes';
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
