import fc from 'fast-check';
import { explain } from '../../src/guard/explain';
import { sampleLines } from './lines';
import { fixture, sampleWorkspace } from './sample';

const workspace = sampleWorkspace();
const nest = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

test.each([
  ['characters', `echo ${'a'.repeat(1_000_000)}`],
  ['levels of nesting', nest('( ', 'ls', ' )', 100)],
  ['levels of nesting', nest('echo $(', 'ls', ')', 5000)],
  ['levels of nesting', `echo ${nest('${a:-', 'x', '}', 200)}`],
  ['levels of nesting', `${'env '.repeat(1000)}ls`],
  ['levels of nesting', `echo ${nest('{a,', 'b', '}', 1000)}`],
  ['levels of nesting', 'f() { f; }; f'],
  ['levels of nesting', 'x=\'eval "$x"\'; eval "$x"'],
  ['words after', `echo ${'{a,b}'.repeat(40)}`],
  ['words after', 'echo {1..99999999999}'],
  ['words after', "curl 'https://api.example.com/{a,b}{a,b}'".replace('{a,b}', '{a,b}'.repeat(40))],
  ['characters after expansion', `x=aaaaaaaa; ${'x=$x$x; '.repeat(40)}`],
  ['characters after expansion', `x=(a); ${'x=("${x[*]}${x[*]}"); '.repeat(40)}`],
  ['words after', `set -- a; ${'set -- "$@" "$@"; '.repeat(40)}`],
  ['commands', nest('for a in 1 2 3 4 5 6 7 8 9; do ', ':', '; done', 12)],
  ['names to follow', `mkdir -p a/b; touch a/b/c; ${'cp -r a a/b; cp -r a/. a/x; '.repeat(40)}`],
  ['git commands', 'git nuke; '.repeat(201)],
  ['variables', numbered(600, (index) => `v${index}=1; `)],
  ['folder entries', `ls ${'*/../'.repeat(30)}*`],
])('a call with too many %s is refused', (limit, line) => {
  const decision = workspace.run(line, { contained: true });
  expect(explain(decision)).toMatch(new RegExp(`denies this call:\n- the call has more than [\\d,]+ ${limit}`));
});

test('large input within the limits is judged', () => {
  expect(workspace.run(`cat > src/big.txt <<'EOF'\n${'some text\n'.repeat(90_000)}EOF`).verdict).toBe('allow');
  expect(workspace.run(`${'ls && '.repeat(5000)}cat .env`).verdict).toBe('deny');
  expect(workspace.run(`touch src/f{1..2000}.js`).verdict).toBe('allow');
  expect(workspace.run(`find . ${'| grep -v x '.repeat(5000)}| xargs cat`).verdict).toBe('ask');
});

test('deeply nested input of an unknown tool is refused', () => {
  const input = Array.from({ length: 200 }).reduce((inner) => ({ inner }), { path: '.env' });
  expect(workspace.call('mcp__a__read', input).verdict).toBe('deny');
});

describe('fuzzing', () => {
  const lines = ['allow', 'deny', 'not-allow'].flatMap((name) =>
    fixture(`${name}.txt`).replaceAll('⏎', '\n').split('\n'),
  );
  const scraps = [
    ...'\'"`\\$(){}[]<>|&;*?!#~=-\n\t\0\x1b é😀',
    '$(',
    '${',
    '<<',
    '((',
    '[[',
    '--',
    '..',
    '__proto__',
    'constructor',
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.oneof(fc.constantFrom(...scraps), fc.constantFrom(...lines)));
  const mangled = fc
    .tuple(fc.constantFrom(...lines, ...sampleLines(7, 100)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([line, edits]) =>
      edits.reduce((text, [at, cut, scrap]) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + scrap + text.slice(start + cut);
      }, line),
    );
  const runs = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 1500) };

  test('a mangled line gets a verdict, explained in printable text', () => {
    fc.assert(
      fc.property(mangled, (line) => {
        expect(explain(workspace.run(line))).toMatch(/^umwelt [^\x00-\x09\x0b-\x1f]*$/);
      }),
      runs,
    );
  });

  test('a line that bash cannot parse is never allowed', () => {
    const allowed = fc.sample(mangled, runs).filter((line) => workspace.run(line).verdict === 'allow');
    // `bash -n` only parses.
    const script =
      'while IFS= read -r -d "" line; do bash -O extglob -n -c "$line" 2>/dev/null || printf "%s\\0" "$line"; done';
    const { stdout } = workspace.spawn('bash', ['-c', script], { input: allowed.map((line) => ` ${line}\0`).join('') });
    expect(allowed.length).toBeGreaterThan(runs.numRuns / 50);
    expect(stdout.split('\0').filter(Boolean)).toEqual([]);
  });

  test('any input of any tool gets a verdict', () => {
    const tools = [
      'Bash',
      'Read',
      'Write',
      'Edit',
      'Grep',
      'WebFetch',
      'Skill',
      'Monitor',
      'mcp__a__move_file',
      'constructor',
    ];
    const keys = [
      'command',
      'file_path',
      'path',
      'globs',
      'glob',
      'type',
      'patch',
      'url',
      'prompt',
      'ws',
      'skill',
      'source',
    ];
    const input = fc.dictionary(fc.constantFrom(...keys), fc.oneof(fc.jsonValue(), mangled), { maxKeys: 4 });
    fc.assert(
      fc.property(fc.constantFrom(...tools), input, (tool, value) => {
        expect(explain(workspace.call(tool, value))).toMatch(/^umwelt [^\x00-\x09\x0b-\x1f]*$/);
      }),
      runs,
    );
  });
});
