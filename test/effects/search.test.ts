import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { decide } from '../../src/guard/decide';
import { loadPolicy } from '../../src/load/load';
import { describeWith } from '../support/programs';
import { workspaceWith } from '../support/workspace';

const OPEN = 'tool.builtin, exec { allow: true; } file { editable: true; }';
/** Enough folders for the guard to ask git whether it may pass over their parent. */
const crowd = (folder) => Object.fromEntries(Array.from({ length: 45 }, (_, n) => [`${folder}/p${n}/`, '']));

function searchable(hidden, tree) {
  const workspace = workspaceWith({ '.umwelt/policy.umw': `${OPEN} ${hidden} { visible: false; }`, ...tree });
  workspace.git('init', '-q');
  const policy = loadPolicy({ workspace: workspace.root });
  const call = (tool, input) => decide(policy, { tool, input, cwd: workspace.root }).verdict;
  return { ...workspace, call, verdictOf: (command) => call('Bash', { command }) };
}

describe('a search that heeds ignore files', () => {
  test("reads git's own folder only where the tool does", () => {
    const { call, verdictOf } = searchable('file#/.git/config', {});
    const lines = ['rg x', 'rg --hidden x', "rg --hidden -g '!.git' x", 'fd -H -x cat', 'git add -A'];
    expect(lines.map(verdictOf)).toEqual(['allow', 'deny', 'allow', 'deny', 'allow']);
    expect(call('Grep', { pattern: 'x' })).toBe('allow');
  });

  test.each([
    ['nothing', {}, 'allow'],
    ['another name', { '.gitignore': '.env*\n!.env.example\n' }, 'allow'],
    ['it', { '.gitignore': '.env*\n!.env\n' }, 'deny'],
    ['it, with Windows line ends', { '.gitignore': '.env*\r\n!.env\r\n' }, 'deny'],
    ['it, in a file that git does not read', { '.gitignore': '.env\n', '.ignore': '!.e*\n' }, 'deny'],
    ['it, in a way that git does not read', { '.gitignore': '.env\n!{.env,x}\n' }, 'deny'],
  ])('skips a dotfile unless an exception names %s', (_, tree, verdict) => {
    expect(searchable('file[name=".env"]', { '.env': 'x', ...tree }).verdictOf('rg x')).toBe(verdict);
  });

  test.each([
    ['plainly', 'key\n', 'allow'],
    ['with Windows line ends', 'a\r\nkey\r\n', 'allow'],
    ['after a byte order mark and another line', '\ufeffa\nkey\n', 'allow'],
    ['just after a byte order mark', '\ufeffkey\n', 'deny'],
    ['after a comment in Latin-1', Buffer.from('# café\nkey\n', 'latin1'), 'deny'],
    ['with a named class', 'k[[:alpha:]]y\n', 'deny'],
    ['and takes it back before a tab', 'key\n!key\t\n', 'deny'],
  ])('goes by ripgrep where a file is ignored %s', (_, text, verdict) => {
    const { root, verdictOf } = searchable('file#/key', { key: 'x' });
    writeFileSync(join(root, '.gitignore'), text);
    expect(verdictOf('rg x')).toBe(verdict);
  });

  test('of a subfolder is not troubled by patterns for other folders', () => {
    const tree = { '.gitignore': '.env\n*.pem\n.vscode/*\n!.vscode/**\n/logs/*\n', 'api/.env': 'x', 'api/a.pem': 'x' };
    const { call, verdictOf } = searchable('file[name=".env"], file[name="a.pem"]', tree);
    expect([call('Grep', { pattern: 'x', path: 'api' }), verdictOf('cd api && rg x')]).toEqual(['allow', 'allow']);
  });

  test('cannot make the exception in the same line', () => {
    expect(searchable('file[name=".env"]', { '.env': 'x' }).verdictOf("echo '!.env' > .ignore; rg x")).toBe('deny');
  });

  test('passes over an ignored folder of packages, unless it is named, tracked in part or in a repository of its own', () => {
    const tree = { '.gitignore': 'deps\n', ...crowd('deps'), 'deps/p1/secret': 'x' };
    const { verdictOf, git, write } = searchable('file[name="secret"]', tree);
    expect(['rg x', 'rg x deps', 'rg -u x'].map(verdictOf)).toEqual(['allow', 'deny', 'deny']);
    git('add', '-f', 'deps/p1/secret');
    expect(verdictOf('git add -A')).toBe('deny');
    git('rm', '-q', '--cached', 'deps/p1/secret');
    write({ ...crowd('other/deps'), 'other/deps/p1/secret': 'x' });
    expect(verdictOf('rg x')).toBe('allow');
    git('init', '-q', 'other');
    expect(verdictOf('rg x')).toBe('deny');
  });
});

describeWith(['rg'], 'against real ripgrep', () => {
  const FILES = ['.env', 'key', '.cache/key', 'src/.env', 'src/key', 'deps/p1/key', 'deps/p2/.env', '.git/config'];
  const PATTERNS = [
    '.env',
    '.e*',
    'key',
    'deps',
    'deps/',
    'deps/*',
    '/deps/p1',
    '**/key',
    'deps/deps/p1',
    'src/.env',
    'src/**',
    'p1',
    'src',
    '.cache/',
    '*',
    '*/',
    '.git',
    '{key,.env}',
  ];
  const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore', 'src/.gitignore', 'deps/.gitignore', '.git/info/exclude'];
  const FLAGS = [
    [],
    [],
    ['--hidden'],
    ['--no-ignore'],
    ['-g', '!key'],
    ['--hidden', '-g', '!.git'],
    ['--max-depth', '2'],
  ];
  const line = fc.tuple(fc.constantFrom('', '!'), fc.constantFrom(...PATTERNS)).map((parts) => parts.join(''));
  const ignores = fc.array(fc.tuple(fc.constantFrom(...IGNORE_FILES), fc.array(line, { maxLength: 3 })), {
    maxLength: 3,
  });

  test.each(FILES)('no search is allowed that reads a hidden `%s`', (hidden) => {
    const files = FILES.filter((name) => name !== '.git/config').map((name) => [name, 'x']);
    const { root, spawn, verdictOf, write } = searchable(`file#/${hidden}`, {
      ...crowd('deps'),
      ...Object.fromEntries(files),
    });
    const [seen, missed] = [new Set(), []];
    const search = fc.tuple(ignores, fc.constantFrom(...FLAGS), fc.constantFrom('.', '.', 'src', 'deps'));
    for (const [written, flags, start] of fc.sample(search, {
      seed: 4,
      numRuns: 40 * Number(process.env.EFFORT ?? 1),
    })) {
      write(Object.fromEntries(IGNORE_FILES.map((name) => [name, ''])));
      write(Object.fromEntries(written.map(([name, lines]) => [name, `${lines.join('\n')}\n`])));
      const listed = spawn('rg', ['--files', ...flags, start]).stdout.split('\n');
      const isRead = listed.some((name) => join(root, name) === join(root, hidden));
      const verdict = verdictOf(['rg', ...flags.map((flag) => `'${flag}'`), 'x', start].join(' '));
      if (isRead && verdict !== 'deny') missed.push(JSON.stringify([written, flags, start]));
      seen.add(verdict);
    }
    expect(missed).toEqual([]);
    expect([...seen].sort()).toEqual(['allow', 'deny']);
  });
});
