import { hostClues, pathClues } from '../../src/sandbox/clues';
import { foldersEntered, foldersRemade } from '../../src/sandbox/guesses';

test.each([
  ['cat: .env: Permission denied', 'denied', '.env'],
  ['sh: 1: cannot create docs/read me.md: Read-only file system', 'read-only', 'docs/read me.md'],
  ['bash: line 1: README: Read-only file system', 'read-only', 'README'],
  ["touch: cannot touch 'a b': Read-only file system", 'read-only', 'a b'],
  ['mkdir: cannot create directory ‘/home/x’: Read-only file system', 'read-only', '/home/x'],
  ["Error: EROFS: operation failed, open '/w/a.txt'", 'read-only', '/w/a.txt'],
  ["PermissionError: [Errno 13] Permission denied: '.env'", 'denied', '.env'],
  ["python3: can't open file '/w/x.py': [Errno 2] No such file or directory", 'missing', '/w/x.py'],
  ['error: could not write config file .git/config: Device or resource busy', 'busy', '.git/config'],
  ["sed: couldn't open temporary file docs/sedAbc: Read-only file system", 'read-only', 'docs/sedAbc'],
  ['open /root/.cache/go: \x1b[31mpermission denied\x1b[0m', 'denied', '/root/.cache/go'],
])('finds the path in %j', (line, symptom, name) => {
  expect(pathClues(`noise\n${line}\n`)).toEqual([{ symptom, names: expect.arrayContaining([name]) }]);
});

test('finds hosts only where the network failed', () => {
  expect(hostClues('curl: (6) Could not resolve host: a.example.test', [])).toEqual(['a.example.test']);
  expect(hostClues('TypeError: fetch failed', ['node', '-e', 'fetch("http://b.test:81/x")'])).toEqual(['b.test:81']);
  expect(hostClues('see https://c.test/docs', [])).toBeUndefined();
});

test('finds the folders that a line moves to', () => {
  expect(foldersEntered(['sh', '-c', `cd src && abcd x; (cd 'a b'; ls)`], '/w')).toEqual(['/w/a b', '/w/src', '/w']);
});

test('finds the folders that a line makes or removes', () => {
  const remade = (line) => foldersRemade(['sh', '-c', line], '/w');
  expect(remade(`rm -rf dist/ 'my build' && cd app; mkdir out`)).toEqual(
    expect.arrayContaining(['/w/dist', '/w/my build', '/w/app/out']),
  );
  expect(remade('mkdir /usr; npm run farm dist')).toEqual([]);
});
