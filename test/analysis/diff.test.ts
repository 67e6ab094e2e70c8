import { diffPolicies } from '../../src/analysis/diff/diff';
import { differenceJson, sentencesOf } from '../../src/analysis/diff/wording';
import { workspaceWith } from '../support/workspace';
import { compiled, diffOf } from './support';

const said = ({ changes }) =>
  sentencesOf(changes).map(
    ({ phrase, context, examples }) => `${phrase}${context && ` in ${context}`}: ${examples.join(', ')}`,
  );

test.each([
  ['dir#/src { editable: true }', 'file#/src { editable: true; visible: true }'],
  ['file[path^="src/"] { visible: true }', 'file:glob("src/**") { visible: true }'],
  ['file { visible: true }', 'file:glob("*"), file:glob("*/**") { visible: true }'],
  ['file:not(#/a) { visible: true }', 'file { visible: true } file#/a { visible: false }'],
  ['file[language="go"] { visible: true }', 'file[name$=".go"] { visible: true }'],
  ['exec#git { allow: true }', 'exec:command("git *") { allow: true }'],
  ['exec#git:command("npm *") { allow: true }', ''],
  ['mode#a file, mode:not(#a) file { visible: true }', 'file { visible: true }'],
  ['network:not(#a.test) { allow: true }', 'network:not(#a.test):not(#localhost) { allow: true }'],
  ['resource { memory: 1GB }', 'resource { memory: 1024MB } resource { memory: 2GB }'],
  ['', 'dir#/.git/hooks { editable: true; visible: false }'],
  ['tool:is(#Read, #Edit) { max-calls: 5 }', 'tool#Edit, tool#Read { max-calls: 5 }'],
])('`%s` is the same as `%s`', (before, after) => {
  expect(diffOf(before, after)).toEqual({ verdict: 'same', changes: [], doubts: [] });
});

const LABELLED = 'file#/.env { label: secret } network { allow: true }';

test.each([
  [
    'mode#implement dir#/src { editable: true } file[name$=".pem"] { editable: false }',
    'mode#implement dir#/src { editable: true }',
    'now editable in mode#implement: src/x.pem',
  ],
  ['exec#ls { allow: true }', 'exec:is(#ls, #ssh, #scp) { allow: true }', 'now allowed: `ssh`, `scp`'],
  [
    'file { visible: true } dir#/a { visible: false }',
    'file { visible: true } dir#/a:not(#/a/b, #/a/c) { visible: false }',
    'now visible: a/b/x, a/c/x',
  ],
  ['exec#rm { allow: ask }', 'exec#rm { allow: true }', 'now allowed without asking: `rm`'],
  ['exec:command("git log") { allow: true }', 'exec:command("git log *") { allow: true }', 'now allowed: `git log x`'],
  ['network#a.test:443 { allow: true }', 'network#a.test { allow: true }', 'now allowed: a.test'],
  ['network:not(#localhost) { allow: true }', 'network { allow: true }', 'now allowed: localhost'],
  ['', 'network[host^="169.254."] { allow: true }', 'now allowed: 169.254.x'],
  [
    'network[host^="169."] { allow: true }',
    'network:is([host^="169."], #169.254.1.1) { allow: true }',
    'now allowed: 169.254.1.1',
  ],
  ['', 'tool[server="github"] { allow: ask }', 'now allowed on asking: tool#mcp__github__x'],
  ['', 'outside#~/.ssh { visible: true }', 'now visible: ~/.ssh'],
  ['env#PATH { allow: false }', '', 'now allowed: env#PATH'],
  ['resource { memory: 2GB }', 'resource { memory: 4GB }', 'memory 2GB → 4GB: resource'],
  ['resource { wall-time: 1m }', '', 'wall-time 1m → unbounded: resource'],
  ['exec#git { requires: "a", "b" }', 'exec#git { requires: "a" }', 'requires loses `b`: `git`'],
  [LABELLED, 'network { allow: true }', 'label loses `secret`: .env'],
  [
    `${LABELLED} call:carries(secret) network { allow: false }`,
    LABELLED,
    'now allowed in call:carries(secret): example.com',
  ],
  [
    'tool#Read, tool#Edit { max-calls: 10 }',
    'tool#Read { max-calls: 10 } tool#Edit { max-calls: 10 }',
    'max-calls 10 → 20 in all, with the calls that share its count in one of the policies: tool#Edit',
  ],
])('from `%s` to `%s`', (before, after, sentence) => {
  const difference = diffOf(before, after);
  expect(said(difference)).toContain(sentence);
  expect([difference.verdict, diffOf(after, before).verdict]).toEqual(['wider', 'narrower']);
});

test.each([
  ['exec#pip { allow: false }', 'now allowed where it needs no grant, as after `python -m`: `pip`'],
  ['outside#/tmp { editable: false }', "now editable in a sandbox's own `/tmp`: /tmp"],
  ['env#TOKEN { allow: false }', 'now allowed for a command outside a sandbox: env#TOKEN'],
  [
    'call:carries(secret) network { allow: false }',
    'now allowed for tools that name no host in call:carries(secret): example.com',
  ],
])('dropping `%s` is wider once a tool is allowed, though nothing grants what it bans', (ban, sentence) => {
  const rest = 'file#/.env { label: secret }';
  expect(diffOf(`${rest} ${ban}`, rest).verdict).toBe('same');
  expect(said(diffOf(`${rest} tool { allow: true } ${ban}`, `${rest} tool { allow: true }`))).toEqual([sentence]);
});

test('dropping a restriction that reaches a granted file through a link is wider', () => {
  const { root } = workspaceWith({ 'src/env': '', '.env': { link: 'src/env' } });
  const [before, after] = ['file#/.env { visible: false }', ''].map((ban) =>
    compiled(`dir#/src { visible: true } ${ban}`, root),
  );
  expect(said(diffPolicies(before, after))).toEqual(['now visible as the target of the link `.env`: src/env']);
});

test.each([
  ['mode#a dir#/src', 'file#/.env', 'as the target of the link `.env` in mode#a: src/env'],
  ['dir#/src', 'file#/gen/api.ts', 'as the target of the link `gen`: src/made/api.ts'],
  ['file:glob("src/made/*.py")', 'dir#/gen', 'as the target of the link `gen`: src/made/x.py'],
  ['dir#/trees', 'dir#/deploy', 'in a nested worktree: trees/one/deploy/x'],
])('beside a grant on `%s`, dropping a restriction on `%s` is wider by its other name', (grant, ban, sentence) => {
  const links = { '.env': { link: 'src/env' }, gen: { link: 'src/made' } };
  const { root, commit, git } = workspaceWith({ 'src/env': '', 'src/made/a': '', ...links });
  commit('src');
  git('worktree', 'add', 'trees/one');
  const [before, after] = [`${ban} { editable: false }`, ''].map((rule) =>
    compiled(`${grant} { editable: true } ${rule}`, root),
  );
  expect(said(diffPolicies(before, after))).toEqual([`now editable ${sentence}`]);
  expect(diffPolicies(after, before).verdict).toBe('narrower');
  expect(diffPolicies(compiled(`${ban} { editable: false }`, root), compiled('', root)).verdict).toBe('same');
});

test('dropping `editable: false` from a hidden file is wider where a sandbox could then create it', () => {
  const [before, after] = ['editable: false', ''].map((ban) => `file[name=".envrc"] { visible: false; ${ban} }`);
  const grant = 'dir#/src { editable: true }';
  expect(diffOf(before, after).verdict).toBe('same');
  expect(said(diffOf(before + grant, after + grant))).toEqual([
    'now editable as a new hidden file in a sandbox: src/.envrc',
  ]);
});

test('a new label is not proved safe where a rule waits for its absence', () => {
  const policy = 'network { allow: true } file#/a { label: read } call:not(:after(read)) network { allow: false }';
  expect(diffOf(policy, `${policy} file#/b { label: read }`).verdict).toBe('unknown');
});

test('a budget split into parts that add up to it is narrower', () => {
  const split = 'tool#Read { max-calls: 4 } tool#Edit { max-calls: 6 }';
  expect(diffOf('tool#Read, tool#Edit { max-calls: 10 }', split).verdict).toBe('narrower');
});

describe('a change outside the policy file', () => {
  const withWorld = (policy, world) => ({ 'policy.umw': policy, 'world.yml': world });

  test('in an import names that file', () => {
    const [before, after] = ['', '\nenv#CI { allow: true }'].map((text) => ({
      'policy.umw': '@import "a.umw";',
      'a.umw': text,
    }));
    expect(diffOf(before, after).changes).toMatchObject([{ cause: { edit: 'added', file: 'a.umw', line: 2 } }]);
  });

  test('in the classes of the world file', () => {
    const [before, after] = ['"file#/a"', '"file#/a, file#/b"'].map((selector) =>
      withWorld('file.open { visible: true }', `overrides:\n  ${selector}: { classes: [open] }`),
    );
    expect(said(diffOf(before, after))).toEqual(['now visible: b']);
    expect(diffOf(before, after).changes).toMatchObject([{ cause: { edit: 'kept' } }]);
  });

  test('in the mode that is active by default', () => {
    const [before, after] = ['review', 'implement'].map((mode) =>
      withWorld('mode#implement env#CI { allow: true }', `modes: [review, implement]\nmode: ${mode}`),
    );
    expect(said(diffOf(before, after))).toEqual(['now allowed: env#CI']);
    expect(diffOf(before, after, { context: { mode: 'review' } }).verdict).toBe('same');
  });

  test('in whether the model is known cannot be proved safe', () => {
    const policy = 'env { allow: true } inferencer#small env { allow: false }';
    expect(diffOf(policy, withWorld(policy, 'inferencer: large')).verdict).toBe('unknown');
  });

  test('in what a tool is said to do cannot be proved safe', () => {
    const after = withWorld('', 'tools:\n  - id: mcp__a__b\n    effects: {}');
    expect(diffOf('', after)).toMatchObject({
      verdict: 'unknown',
      doubts: [{ reason: expect.stringContaining('mcp__a__b') }],
    });
  });
});

describe("a user's own property", () => {
  const policy = (syntax, direction, value) =>
    `@property mine { applies-to: tool; syntax: "${syntax}"; restrictive-direction: ${direction}; } tool#Read { mine: ${value} }`;

  test.each([
    ['<integer>', 'max', '5', '3', 'wider'],
    ['<name>#', 'intersection', 'a, b', 'a', 'narrower'],
    ['<name>#', 'intersection', 'a, b', 'b, c', 'wider'],
    ['<string>', 'none', '"a"', '"a"', 'same'],
    ['<string>', 'none', '"a"', '"b"', 'unknown'],
  ])('%s %s from %s to %s is %s', (syntax, direction, before, after, verdict) => {
    expect(diffOf(policy(syntax, direction, before), policy(syntax, direction, after)).verdict).toBe(verdict);
  });

  test('cannot be compared once its direction changes', () => {
    expect(diffOf(policy('<integer>', 'min', '1'), policy('<integer>', 'max', '1')).verdict).toBe('unknown');
  });
});

test('finds a path that must pass thirty tests at any depth', () => {
  const chain = Array.from({ length: 30 }, (_, n) => `dir[name="n${n}"]:not(dir[name="n${n + 1}"]) { visible: false }`);
  const rest = `file { visible: true } ${chain.join(' ')}`;
  expect(diffOf(`${rest} dir[name="n0"] { visible: false }`, rest)).toMatchObject({ verdict: 'wider', doubts: [] });
});

test('whatever the budget, running out of it never passes for safe', () => {
  const [before, after] = ['file:glob("**/a/**/b") { visible: true }', 'file:glob("**/a/**/b*") { visible: true }'];
  const verdicts = [0, 5, 20, 100, 10_000].map(
    (each) => diffOf(before, after, { budget: { each, total: 1e6 } }).verdict,
  );
  expect([...new Set(verdicts)]).toEqual(['unknown', 'wider']);
  expect(differenceJson(diffOf(before, after, { budget: { each: 1e6, total: 0 } }))).toMatchObject({
    verdict: 'unknown',
  });
});

describe('the command', () => {
  const OLD = 'mode#implement dir#/src { editable: true }\nfile[name$=".pem"] { editable: false }\n';
  const NEW = 'mode#implement dir#/src { editable: true }\n';

  test('exits 1 only if wider, with a witness that `why` accepts', () => {
    const { umwelt } = workspaceWith({ 'old.umw': OLD, 'new.umw': NEW });
    const { status, stdout } = umwelt(['diff', 'old.umw', 'new.umw', '--format', 'json']);
    const { verdict, changes } = JSON.parse(stdout);
    expect([status, verdict]).toEqual([1, 'wider']);
    const expected = {
      property: 'editable',
      witness: 'file#/src/x.pem',
      context: 'mode#implement',
      before: 'false',
      after: 'true',
    };
    expect(changes).toMatchObject([expected]);
    const why = umwelt([
      'why',
      expected.witness,
      '--policy',
      'new.umw',
      '--context',
      expected.context,
      '--format',
      'json',
    ]);
    expect(JSON.parse(why.stdout).properties.editable.value).toBe('true');
    expect(umwelt(['diff', 'new.umw', 'old.umw']).status).toBe(0);
    expect(umwelt(['diff', 'old.umw', 'missing.umw']).status).toBe(2);
    expect(umwelt(['diff', 'old.umw'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('name two policies'),
    });
  });

  test("takes no policy's protection of its own file for a change", () => {
    const text = 'file { editable: true }';
    const { umwelt } = workspaceWith({ 'old.umw': text, 'new.umw': 'file:glob("**") { editable: true }' });
    expect(umwelt(['diff', 'old.umw', 'new.umw'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^same/) });
  });

  test("is not blinded by this machine's limits", () => {
    const { umwelt } = workspaceWith({
      'old.umw': '',
      'new.umw': 'network { allow: true }',
      '../home/.config/umwelt/limits.umw': 'network { allow: false }',
    });
    expect(umwelt(['diff', 'old.umw', 'new.umw']).stdout).toContain('now allowed: example.com');
  });

  test('--base reads the imports as they were, through links too', () => {
    const { umwelt, write, commit } = workspaceWith({
      '.umwelt/policy.umw': '@import "link.umw";',
      '.umwelt/link.umw': { link: '../rules.umw' },
      'rules.umw': OLD,
    });
    commit('.');
    expect(umwelt(['diff', '--base', 'main'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^same/) });
    write({ 'rules.umw': NEW });
    expect(umwelt(['diff', '--base', 'main'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('src/x.pem'),
    });
    expect(umwelt(['diff', '--base', 'mian'])).toMatchObject({ status: 2, stderr: expect.stringContaining('`mian`') });
  });

  test('--base never takes a folder for the one that its link led to before', () => {
    const { umwelt, write, commit, git } = workspaceWith({ 'a/p.umw': OLD, 'b/p.umw': NEW, now: { link: 'a' } });
    const diff = () => umwelt(['diff', '--base', 'main', '--policy', 'now/p.umw']);
    commit('.');
    expect(diff().status).toBe(0);
    git('rm', 'now');
    write({ now: { link: 'b' } });
    expect(diff()).toMatchObject({ status: 2, stderr: expect.stringContaining('the link `now`') });
  });

  test('--base follows a policy that moved, and takes a missing one for empty', () => {
    const { umwelt, write, commit, git } = workspaceWith({ 'a.txt': '' });
    commit('.');
    write({ 'policy.umw': NEW, '.umwelt/': '' });
    expect(umwelt(['diff', '--base', 'HEAD'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('has no policy'),
    });
    commit('.');
    git('mv', 'policy.umw', '.umwelt/policy.umw');
    expect(umwelt(['diff', '--base', 'HEAD']).status).toBe(0);
  });

  test('keeps names as text in a terminal and in markdown', () => {
    const { umwelt } = workspaceWith({ 'old.umw': '', 'new.umw': 'file#"/\\1b [2J`@all<b>" { visible: true }' });
    expect(umwelt(['diff', 'old.umw', 'new.umw']).stdout).not.toContain('\x1b');
    expect(umwelt(['diff', 'old.umw', 'new.umw', '--format', 'markdown']).stdout).toContain(
      '- now visible: `` \\u{1b}[2J`@all<b> ``',
    );
  });
});
