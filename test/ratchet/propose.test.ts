import fc from 'fast-check';
import { journalCalls } from '../../src/ratchet/history';
import { edit, project, read, run, times, visit } from './support';

const BASE = 'tool.builtin { allow: true; }\nfile { visible: true; }\n';
const SHELL = 'exec#npm { allow: true; }\n';
const TEST = run('npm test');
const ANY_READ = ['Grep', { pattern: 'x' }];

/** The proposal, once a second turn has been seen to propose nothing. */
function tightened(policy, calls, more = {}, options = {}) {
  const place = project(policy, more);
  place.record(calls, options);
  const { result, notes } = place.propose();
  expect(notes.filter((note) => note.includes('` stays:'))).toEqual([]);
  if (!result) return undefined;
  place.write({ 'policy.umw': result.text });
  expect(place.propose().steps.map(({ after }) => after)).toEqual([]);
  return result.text;
}

test('2,000 calls turn `file { editable: true }` into a few rules, and a second turn proposes nothing', () => {
  const place = project(
    '// Mine.\ntool.builtin { allow: true; }\nexec { allow: true; }\nfile { editable: true; } // too much\n',
    {
      '.gitignore': 'dist\n',
      'dist/app.js': '',
    },
  );
  place.commit('.');
  const kinds = [
    (n) => edit(`src/${['auth', 'api', 'db'][n % 3]}/file${n % 170}.ts`),
    (n) => edit(`tests/unit/case${n % 40}.test.ts`),
    (n) => edit(`packages/app/lib/part${n % 9}/index.ts`),
    (n) => read(`src/auth/file${n % 170}.ts`),
    (n) => (n % 50 === 4 ? edit('README.md') : read('docs/a.txt')),
    (n) =>
      run(
        [
          'npm test',
          'git status',
          'git add -A && git commit -m wip',
          'mkdir -p docs/new && echo x > docs/new/a.md',
          'ls | wc -l',
        ][n % 5],
      ),
    () => ANY_READ,
  ];
  place.record(Array.from({ length: 2000 }, (_, n) => kinds[n % kinds.length](n)));
  const { status, stderr } = place.umwelt(['ratchet', 'propose', '-o', 'policy.umw']);
  expect([status, stderr]).toEqual([
    0,
    expect.stringContaining('every one of 2,000 calls in 1 session is decided as before'),
  ]);
  expect(place.read('policy.umw')).toBe(`// Mine.
tool.builtin { allow: true; }
exec:is(#echo, #git, #ls, #mkdir, #npm, #wc) { allow: true; }
dir#/.git, dir#/dist, dir#/docs, dir#/packages/app, dir#/src, dir#/tests, file#/README.md { editable: true; } // too much
file { visible: true; }
`);
  expect(place.umwelt(['ratchet', 'propose'])).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('nothing to propose'),
  });
}, 60_000);

test.each([
  [
    'drops an unused grant, and no restriction',
    'dir#/src, dir#/docs { editable: true; }\nexec#rm { allow: false; }\nexec#cp { allow: ask; }',
    [edit('src/a')],
    'dir#/src { editable: true; }\nexec#rm { allow: false; }\nexec#cp { allow: ask; }',
  ],
  [
    'keeps the context',
    'harness#codex  file { editable: true; }',
    [edit('src/a')],
    'harness#codex  dir#/src { editable: true; }',
  ],
  [
    'narrows a nested rule',
    'harness#codex {\n  file { editable: true; }\n}',
    [edit('src/a')],
    'harness#codex {\n  dir#/src { editable: true; }\n}',
  ],
  [
    'narrows a default',
    '@default { file { editable: true; } }',
    [edit('src/a')],
    '@default { dir#/src { editable: true; } }',
  ],
  [
    'adds to a selector that it cannot replace',
    'file[name$=".ts"] { editable: true; }',
    [edit('src/a.ts')],
    'file[name$=".ts"]:is(dir#/src) { editable: true; }',
  ],
  [
    'splits a rule',
    'file { editable: true; label: own; }',
    [edit('src/a')],
    'file { label: own; }\ndir#/src { editable: true; }',
  ],
  [
    'writes no rule twice',
    'file { editable: true; }\ndir#/src { editable: true; }',
    [edit('src/a'), edit('docs/a')],
    'dir#/docs { editable: true; }\ndir#/src { editable: true; }',
  ],
  ['quotes odd names', 'file { editable: true; }', [edit('my "app"/a')], 'dir#"/my \\"app\\"" { editable: true; }'],
  [
    'takes many top files together',
    'file { editable: true; }',
    [...'abcde'].map(edit),
    'file:glob("*") { editable: true; }',
  ],
  [
    'names the hosts',
    'network { allow: true; }',
    [visit('a.test'), visit('localhost:3000')],
    'network#a.test, network#localhost:3000 { allow: true; }',
  ],
  [
    'leaves hosts to commands that it cannot see into',
    `${SHELL}network { allow: true; }`,
    [visit('a.test'), TEST],
    `${SHELL}network#a.test, tool#Bash network { allow: true; }`,
  ],
  [
    'prunes a list of programs',
    'exec:is(#ls, #ssh, #wc) { allow: true; }',
    [run('ls | wc')],
    'exec#ls, exec#wc { allow: true; }',
  ],
  [
    'names the servers',
    'tool.mcp { allow: true; }',
    [['mcp__db__list_tables', {}]],
    'tool[server="db"] { allow: true; }',
  ],
  [
    'keeps what the examples claim',
    'file { editable: true; }\n@examples { allow: edit("docs/x"); }',
    [edit('src/a')],
    'dir#/docs, dir#/src { editable: true; }\n@examples { allow: edit("docs/x"); }',
  ],
  [
    'keeps line ends',
    'file { editable: true; label: own; }\r\n',
    [edit('src/a')],
    'file { label: own; }\r\ndir#/src { editable: true; }\r\n',
  ],
])('%s', (_, before, calls, after) => {
  expect(tightened(BASE + before, times(60, ANY_READ, ...calls), {}, { context: { harness: 'codex' } })).toBe(
    BASE + after,
  );
});

test.each([
  ['a grant for a mode that never came up', 'mode#deploy dir#/deploy { editable: true; }', [ANY_READ]],
  [
    'what a command may use unseen',
    `${SHELL}network#registry.test, env#CI { allow: true; } outside#~/.npm { editable: true; }`,
    [TEST],
  ],
  ['a class of programs', 'exec.read-only { allow: true; }', [run('ls')]],
  ['a command whose words the journal masks', 'exec:command("echo hello") { allow: true; }', [run('echo hello')]],
  [
    'a grant inside a tree that was removed',
    'dir#/src/auth, dir#/src/api, dir#/src/db { editable: true; } exec#rm { allow: true; }',
    [run('rm -r src')],
  ],
])('leaves %s', (_, policy, calls) => {
  expect(tightened(BASE + policy, times(60, ANY_READ, ...calls))).toBeUndefined();
});

test('narrows reads only if it saw them all', () => {
  const policy = `${SHELL}tool.builtin { allow: true; }\nfile { editable: true; }`;
  const calls = times(40, edit('src/a'), read('docs/a.txt'));
  expect(tightened(policy, calls)).toBe(
    'tool.builtin { allow: true; }\ndir#/src { editable: true; }\ndir#/docs { visible: true; }',
  );
  expect(tightened(policy, [...calls, TEST])).toContain('dir#/src { editable: true; }\nfile { visible: true; }');
  expect(tightened(`@default { dir#/deploy { visible: false; } }\n${policy}`, [...calls, TEST])).toContain(
    '@default { file { visible: true; } }',
  );
});

test('keeps what a command that it cannot see into has written', () => {
  const place = project(`${BASE}${SHELL}file { editable: true; }`, {
    '.gitignore': '__pycache__\n*.local\n',
    'settings/a.local': '',
    'vendor/__pycache__/a': '',
    'docs/__pycache__/a': '',
  });
  place.commit('.');
  place.record([...times(40, edit('src/a')), TEST]);
  place.write({ 'deploy/a.txt': 'written by the test script' });
  expect(place.propose().result.text).toContain('dir#/deploy, dir#/src, dir[name="__pycache__"] { editable: true; }');
});

test('keeps a grant for build output that has been cleaned away', () => {
  const place = project(`${BASE}${SHELL}dir#/coverage, dir#/docs { editable: true; }`, { '.gitignore': 'coverage/\n' });
  place.commit('.');
  place.record(times(40, TEST));
  expect(place.propose().result.text).toContain('dir#/coverage { editable: true; }');
});

test("limits an import's sweeping grants, which it cannot edit", () => {
  const policy = '@import "open.umw";\nmode#deploy dir#/deploy { editable: true; }\n';
  expect(
    tightened(policy, times(60, edit('src/a'), TEST, run('export A=1; ls')), {
      'open.umw': `${BASE}file { editable: true; } exec { allow: true; }`,
    }),
  ).toContain(
    '@limit { file:not(dir#/src, dir#/deploy) { editable: ask; } }\n@limit { exec:not(.read-only, #npm) { allow: ask; } }',
  );
});

test('too little evidence gives no proposal, and writes no file', () => {
  const place = project(`${BASE}file { editable: true; }`);
  expect(place.umwelt(['ratchet', 'propose']).stderr).toContain('too little evidence: 0 calls');
  place.record([...times(5, edit('src/a')), ...times(40, run('denied'))]);
  expect(place.umwelt(['ratchet', 'propose', '-o', 'new.umw'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('5 calls'),
  });
  expect(place.has('new.umw')).toBe(false);
  expect(place.umwelt(['ratchet', 'propose', '--min-calls', '5']).stdout).toContain('dir#/src');
});

test('lists what people keep approving, and what ran unenforced, without granting it', () => {
  const place = project(`${BASE}@default { network { allow: ask; } }\ndir#/deploy { editable: ask; }`);
  place.record([...times(40, ANY_READ), ...times(6, visit('often.test'), edit('deploy/a')), visit('once.test')]);
  place.record([edit('src/a')], { observe: true });
  const { widenings, result } = place.propose();
  expect(result).toBeUndefined();
  expect(widenings).toMatchObject([
    { rule: 'network#often.test { allow: true; }', calls: 3, leave: 'approved', heldBy: undefined },
    { rule: 'dir#/deploy { editable: true; }', calls: 3, leave: 'approved', heldBy: 'policy.umw:4' },
    { rule: 'dir#/src { editable: true; }', calls: 1, leave: 'unenforced' },
  ]);
});

test('for generated policies and sessions, the guard still allows every call, and a second turn proposes nothing', () => {
  const rule = fc.constantFrom(
    ...[
      'file',
      'dir#/src',
      'dir#/packages',
      'file:not(dir#/docs)',
      'file[name$=".txt"]',
      'dir[name="auth"]',
      'dir#/docs, dir#/tests',
    ].map((each) => `${each} { editable: true; }`),
    'file { visible: true; }',
    'dir#/src/db { editable: false; }',
    '@default { dir#/docs { visible: false; } }',
    'exec { allow: true; }',
    'exec:is(#npm, #rm, #ssh), network { allow: true; }',
  );
  const path = fc.constantFrom(
    'src/auth/a.txt',
    'src/db/b',
    'packages/app/a.txt',
    'packages/web/x/y',
    'docs/a.txt',
    'tests/unit/a.txt',
    'README.md',
  );
  const call = fc.oneof(
    path.map(edit),
    path.map(read),
    fc.constantFrom(TEST, run('rm -r packages/cli'), run('mkdir out'), run('cat docs/*'), visit('a.test')),
  );
  let proposed = 0;
  fc.assert(
    fc.property(
      fc.uniqueArray(rule, { minLength: 2, maxLength: 6 }),
      fc.array(call, { minLength: 1, maxLength: 6 }),
      (rules, calls) => {
        const place = project(`tool.builtin { allow: true; }\n${rules.join('\n')}`);
        const session = times(12 * (calls.length + 2), ['TodoWrite', {}], ['TodoWrite', {}], ...calls);
        place.record(session);
        const { result, calls: allowed } = place.propose();
        if (!result) return;
        proposed++;
        place.write({ 'policy.umw': result.text });
        expect(place.propose().steps.map(({ after }) => after)).toEqual([]);
        place.record(session);
        expect(journalCalls(place.root).filter(({ isBlocked }) => !isBlocked)).toHaveLength(2 * allowed);
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 15), seed: 11 },
  );
  expect(proposed).toBeGreaterThan(5);
}, 600_000);

describe('transcripts', () => {
  const transcript = (cwd, calls, sessionId = 'a') =>
    calls
      .flatMap(([name, input, error, decision], index) => [
        {
          type: 'assistant',
          cwd,
          sessionId,
          timestamp: '2026-01-01T00:00:00Z',
          message: { content: [{ type: 'tool_use', id: sessionId + index, name, input }] },
        },
        {
          type: 'user',
          cwd,
          permissionDecision: decision && { decision },
          sessionId,
          message: {
            content: [
              { type: 'tool_result', tool_use_id: sessionId + index, is_error: !!error, content: error ?? 'ok' },
            ],
          },
        },
      ])
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('');
  const CALLS = [
    ...times(40, edit('src/a'), ANY_READ),
    [...edit('deploy/a'), "The user doesn't want to proceed with this tool use."],
  ];
  const POLICY = `${BASE}file { editable: true; }`;

  test.each([
    ['as written', (text) => text],
    ['with a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['cut off in a line', (text) => `${text}{"type":"assi`],
  ])('stand in for the journal, %s', (_, saved) => {
    const { root, write, umwelt } = project(POLICY);
    write({ '../t.jsonl': saved(transcript(root, CALLS) + transcript('/elsewhere', [edit('docs/a')], 'b')) });
    expect(umwelt(['ratchet', 'propose', '--from', '../t.jsonl'])).toMatchObject({
      stdout: `${BASE}dir#/src { editable: true; }`,
      stderr: expect.stringContaining('left out 1 call made in other folders'),
    });
  });

  test('count a call by the decision on record, whatever its result says and though its id recurs', () => {
    const { root, write, umwelt } = project(POLICY);
    const later = [
      [...edit('docs/a'), 'not there, please', 'reject'],
      [...edit('vendor/a'), '<tool_use_error>File has not been read yet.</tool_use_error>'],
      [...edit('tests/a'), 'Permission to use the disk has been denied', 'accept'],
    ];
    write({ '../t.jsonl': transcript(root, [edit('README.md'), ...CALLS]) + transcript(root, later) });
    expect(umwelt(['ratchet', 'propose', '--from', '../t.jsonl']).stdout).toBe(
      `${BASE}dir#/src, dir#/tests, file#/README.md { editable: true; }`,
    );
  });

  test("are found in Claude Code's folder, and their credentials are not repeated", () => {
    const { root, write, umwelt } = project(`${POLICY}\nexec { allow: true; }`);
    const folder = `../home/.claude/projects/${root.replace(/[^a-z0-9]/gi, '-')}`;
    write({
      [`${folder}/a.jsonl`]: transcript(root, CALLS),
      [`${folder}/a/subagents/b.jsonl`]: transcript(root, [run('curl -u ana:hunter2 a.test')], 'b'),
    });
    const { stdout } = umwelt(['ratchet', 'propose', '--from', '--format', 'json']);
    expect(JSON.parse(stdout)).toMatchObject({ calls: 41, sessions: 2, verdict: 'narrower' });
    expect([stdout.includes('Bash curl'), stdout.includes('hunter2')]).toEqual([true, false]);
  });

  test.each(['README.txt', 'utf16.jsonl', 'missing.jsonl', 'docs'])('`%s` is refused', (name) => {
    const { root, write, umwelt } = project(POLICY);
    write({ 'README.txt': 'hello', 'utf16.jsonl': Buffer.from(`\ufeff${transcript(root, CALLS)}`, 'utf16le') });
    expect(umwelt(['ratchet', 'propose', '--from', name])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot read transcripts'),
    });
  });
});
