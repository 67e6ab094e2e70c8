import { loadProfile } from './evaluator';

const load = (rules) => loadProfile(`(version 1) (deny default) ${rules}`);

test('the last matching rule wins', () => {
  const allows = load('(allow file-read* (subpath "/a")) (deny file-read* (literal "/a/b") (regex "\\\\.pem$"))');
  const readable = ['/a', '/a/b', '/a/b/c', '/a/x.pem', '/a/xpem', '/ab'].filter((path) =>
    allows('file-read-data', { path }),
  );
  expect(readable).toEqual(['/a', '/a/b/c', '/a/xpem']);
});

test('a specific operation beats a wildcard, in either order', () => {
  for (const rules of [
    '(deny file-write-unlink) (allow file-write*)',
    '(allow file-write*) (deny file-write-unlink)',
  ]) {
    expect([load(rules)('file-write-unlink'), load(rules)('file-write-data')]).toEqual([false, true]);
  }
});

test('`deny default` leaves some operations open', () => {
  expect(['process-info-pidinfo', 'file-link', 'mach-lookup'].map((name) => load('')(name))).toEqual([
    true,
    true,
    false,
  ]);
});

test('a regex sees bytes', () => {
  expect(load('(allow file-read* (regex "^/[^/]$"))')('file-read-data', { path: '/é' })).toBe(false);
  expect(load('(allow file-read* (regex "^/é\\n$"))')('file-read-data', { path: '/é\n' })).toBe(true);
});

test('a `local` filter on outbound connections admits everything', () => {
  const remote = { host: 'example.test', port: 443 };
  expect(load('(allow network-outbound (local ip "localhost:1"))')('network-outbound', { remote })).toBe(true);
});

test.each([
  '(regex "(?i)a")',
  '(regex "(?:a)")',
  '(regex "a{2}")',
  '(regex "\\\\d")',
  '(regex "(a|)")',
  '(regex "[éÉ]")',
  '(regex #"a")',
  '(literal "/a\nb")',
  '(subpath "/a/")',
  `(literal "/${'a'.repeat(1025)}")`,
  '(require-any)',
  '(remote ip "example.test:443")',
  '(literal "/a") '.repeat(5000),
])('refuses what macOS would reject or misread (%#)', (filter) => {
  expect(() => load(`(allow file-read* ${filter})`)).toThrow();
});
