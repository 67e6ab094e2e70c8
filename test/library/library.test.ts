import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeTree } from '../support/scratch';
import { PROJECT } from '../support/workspace';

const { loadPolicy, InvalidPolicy, Failure } = require(join(PROJECT, 'dist/index.js'));

const POLICY = `@justification "Only src.";
tool.builtin, exec#git, exec#cat { allow: true; }
file { visible: true; }
mode#fix dir#/src { editable: true; }
file[name=".env"] { visible: false; label: secret; justification: "use .env.example"; }
network#a.test { allow: true; }
exec:command("git push *") { allow: ask; }
resource { memory: 1KB; }
`;

function load(text = POLICY, tree = {}) {
  const workspace = writeTree(scratchFolder(), {
    'policy.umw': text,
    '.env': 'A=1',
    'src/link': { link: '../.env' },
    ...tree,
  });
  return loadPolicy({ workspace });
}

const run = (command) => ({ tool: 'Bash', input: { command } });
const write = (file_path) => ({ tool: 'Write', input: { file_path, content: '' } });

describe('asking', () => {
  test('gives the value with its policy, rule and justification', () => {
    expect(load().ask('file#/a/.env', 'visible')).toEqual({
      value: 'false',
      allowed: false,
      policy: { role: 'policy', file: 'policy.umw' },
      rule: { file: 'policy.umw', line: 5, selector: 'file[name=".env"]', tier: 'rule' },
      justification: 'use .env.example',
    });
    expect(load().ask('network#b.test', 'allow')).toMatchObject({
      allowed: false,
      rule: undefined,
      justification: 'Only src.',
    });
  });

  test('gives quantities and sets', () => {
    const policy = load();
    expect(policy.ask('resource', 'memory')).toMatchObject({ value: '1KB', amount: 1024 });
    expect(policy.ask('resource', 'tmpfs')).toMatchObject({ value: null, amount: undefined });
    expect(policy.ask({ type: 'file', id: '.env' }, 'label').items).toEqual(['secret']);
  });

  test('is not misled by the spelling of a name', () => {
    const policy = load().under({ mode: 'fix' });
    const editable = (id, type = 'file') => policy.ask({ type, id }, 'editable').allowed;
    expect(['src/a', '/src/a', './lib/..//src/a', '/src/../a'].map((id) => editable(id))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect(editable(`${policy.workspace}/src/a`, 'outside')).toBe(true);
    expect(policy.ask('network#A.test.:443', 'allow').allowed).toBe(true);
    expect(() => editable('/../work/src/a')).toThrow('not in the workspace');
  });

  test('about a path follows it on the disk', () => {
    const policy = load();
    expect(['src/link', 'src/a', '~/a'].map((path) => policy.askPath(path, 'visible').allowed)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test.each([
    [(policy) => policy.ask('src/a.py', 'visible'), 'is not an entity'],
    [(policy) => policy.ask('dir#/src', 'visible'), 'only stands for what it holds'],
    [(policy) => policy.ask('file#/a', 'visble'), 'has no property'],
    [(policy) => policy.under({ mode: 'fxi' }), 'nothing declares or mentions the mode'],
    [(policy) => policy.decide({ name: 'Bash' }), 'needs a `tool`'],
    [(policy) => policy.compile('docker'), 'unknown target'],
    [(policy) => policy.within({ text: '', name: 'policy.umw' }), 'already part of this policy'],
    [(policy) => policy.diff(policy.within({ text: '' })), 'lie within different others'],
  ])('a misuse is a Failure: %#', (misuse, message) => {
    expect(() => misuse(load())).toThrow(message);
    expect(() => misuse(load())).toThrow(Failure);
  });
});

test('a policy that does not load throws every mistake', () => {
  const attempt = () => loadPolicy({ workspace: scratchFolder(), policy: { text: 'fiel {}\ntool { alow: true; }' } });
  expect(attempt).toThrow(InvalidPolicy);
  expect(attempt).toThrow(
    expect.objectContaining({
      diagnostics: [expect.objectContaining({ file: 'inline.umw', line: 1 }), expect.objectContaining({ line: 2 })],
    }),
  );
});

describe('deciding', () => {
  test('a denial is a value', () => {
    const policy = load();
    expect(policy.decide(run('cat src/a'))).toEqual({ verdict: 'allow' });
    expect(policy.decide({ ...run('cat link'), cwd: 'src' })).toMatchObject({
      verdict: 'deny',
      effect: 'read `.env` (spelled `src/link`)',
      policy: { file: 'policy.umw' },
      rule: { line: 5 },
      justification: 'use .env.example',
      message: expect.stringContaining('policy.umw:5'),
    });
    expect(policy.decide(run('cat "$(cat src/a)"')).verdict).toBe('ask');
    expect([policy, policy.under({ mode: 'fix' })].map((each) => each.decide(write('src/a')).verdict)).toEqual([
      'deny',
      'allow',
    ]);
  });

  test('a session keeps budgets, gates and after-change commands; a lone call is the first of its own', () => {
    const policy = load(`tool, exec { allow: true; } file { editable: true; } tool#WebSearch { max-calls: 1; }
      exec#deploy { requires: "make test"; } hook[event="after-change"] { run: "make lint"; }`);
    const [session, search] = [policy.session(), { tool: 'WebSearch', input: { query: 'a' } }];
    expect([session, session, policy, policy].map((each) => each.decide(search).verdict)).toEqual([
      'allow',
      'deny',
      'allow',
      'allow',
    ]);
    expect(policy.decide(run('deploy')).verdict).toBe('deny');
    const perform = (call, failed = false) =>
      session.decide(call).verdict === 'allow' && session.report(call, { output: '', failed });
    perform(run('make test'), true);
    expect(session.decide(run('deploy')).verdict).toBe('deny');
    perform(run('make test'));
    expect(session.decide(run('deploy')).verdict).toBe('allow');
    expect(perform(write('a'))).toEqual(['make lint']);
    expect(session.decide(run('deploy')).verdict).toBe('deny');
  });
});

test('`within` only narrows, even once the files have changed', () => {
  const policy = load().under({ mode: 'fix' });
  expect(policy.isCurrent()).toBe(true);
  writeFileSync(join(policy.workspace, 'policy.umw'), 'file { editable: true; }');
  expect(policy.isCurrent()).toBe(false);
  const inner = policy
    .within({ text: 'file:not(#/src/b) { editable: true; }' })
    .within({ text: 'file:not(#/src/c) { editable: true; }' });
  expect(['/src/a', '/src/b', '/src/c', '/a'].map((id) => inner.ask({ type: 'file', id }, 'editable').allowed)).toEqual(
    [true, false, false, false],
  );
  expect(inner.ask('file#/src/c', 'editable').policy).toEqual({ role: 'within', file: 'within-2.umw' });
});

test('explains, compares, compiles and queries', () => {
  const policy = load();
  const later = loadPolicy({
    workspace: policy.workspace,
    policy: { text: `${POLICY} network#b.test { allow: true; }` },
  });
  expect(later.isCurrent()).toBe(true);
  const { verdict, changes } = policy.diff(later);
  expect([verdict, later.diff(policy).verdict, policy.diff(policy).verdict]).toEqual(['wider', 'narrower', 'same']);
  expect(later.explain(changes[0].witness).properties.allow).toMatchObject({
    value: 'true',
    proof: { winner: { line: 9 } },
  });
  expect(policy.compile('bwrap').contents).toMatch(/^#!\/bin\/sh/);
  const sql = 'select value from effective_properties where entity = ? and property = ?';
  expect(policy.query(sql, 'file#/.env', 'visible')).toEqual([{ value: 'false' }]);
});

test('a fact that no rule could see is refused', () => {
  const policy = load('exec { allow: true; } exec[flags~=force], exec.publish { allow: false; }');
  const ask = (facts) => policy.ask({ type: 'exec', id: 'git', facts }, 'allow').allowed;
  const given = [{ flags: ['force'] }, { class: 'install publish' }, { name: 'git', flags: undefined }];
  expect(given.map(ask)).toEqual([false, false, true]);
  for (const facts of [{ flag: 'force' }, { class: 'pubilsh' }, { id: 'ls' }])
    expect(() => ask(facts)).toThrow(Failure);
});

test('a file cannot pass for a shipped one by its name', () => {
  const policy = load('@import "./umwelt:a.umw";', { 'umwelt:a.umw': 'file { visible: true; }' });
  expect(policy.ask('file#/a', 'visible').rule.file).toBe('./umwelt:a.umw');
});
