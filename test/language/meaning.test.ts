import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { UNKNOWN } from '../../src/query/entity';
import { answerOf, errorsOf, policyOf } from '../support/policy';
import { writeTree } from '../support/scratch';

const ALL = 'file { visible: true }';

// A selector, what it matches, and what it does not.
test.each([
  ['file#README.md', ['file#/README.md'], ['file#/README', 'file#/a/README.md']],
  ['file#./src/', ['file#/src', 'file#/src/a/b'], ['file#/src2']],
  ['file#"/my file.txt", file#/b\\ c', ['file#/my file.txt', 'file#/b c'], ['file#/my']],
  ['file#"/app/[id]/(a).tsx"', ['file#/app/[id]/(a).tsx'], ['file#/app/i/a.tsx']],
  ['file#/café', ['file#/caf\u00e9', 'file#/cafe\u0301'], ['file#/cafe']],
  ['file#"/it\'s 100%_;--"', ["file#/it's 100%_;--"], ["file#/it's 100ab;--"]],
  ['dir#., file#a/.', ['file#/a', 'file#/b'], []],
  ['file#/~lock', ['file#/~lock'], ['file#/lock']],
  ['file[name=a]// why\n', ['file#/a'], ['file#/b']],
  ['network#[::1]:80', ['network#localhost:80'], ['network#localhost:81']],
  ['dir#/', ['file#/a', 'file#/a/b'], []],
  ['file[path^="./src/"]', ['file#/src/a'], ['file#/a/src/a']],
  ['file[name$=".PEM" i]', ['file#/a/b.pem'], ['file#/a.pem/b']],
  ['file[language=python]', ['file#/a.py', 'file#/a/.b.pyi'], ['file#/a.pyc']],
  ['file:glob("src/**/*.{ts,tsx}")', ['file#/src/a.ts', 'file#/src/.x/y\n.tsx'], ['file#/src.ts']],
  ['file:glob("a\\*b")', ['file#/a*b'], ['file#/axb']],
  ['dir[name="build"]', ['file#/build/a', 'file#/a/build/b/c'], ['file#/build']],
  ['dir[path^="keys/"], dir:glob("more/**")', ['file#/keys/a', 'file#/more/a'], ['file#/keys2/a']],
  ['dir#/src > file', ['file#/src/a'], ['file#/src/a/b']],
  ['dir#/src dir[name=t] file[name$=".py"]', ['file#/src/a/t/b/c.py'], ['file#/t/src/c.py']],
  ['dir:not(#/src, [name=x])', ['file#/a', 'file#/b/c'], ['file#/src/a/b', 'file#/b/x/y/z']],
  ['file:not(dir#/src)', ['file#/a'], ['file#/src/a']],
  ['use[of="file#/src/auth.py, dir#/b"]', ['file#/src/auth.py', 'file#/b/c'], ['file#/src/b.py']],
  ['outside#/opt/sdk/', ['outside#/opt/sdk/a'], ['outside#/opt/sdk2']],
  ['network#API.example.com.', ['network#api.example.com:443'], ['network#a.api.example.com']],
  ['network#a.example.com:443', ['network#a.example.com:443'], ['network#a.example.com:80']],
  ['network#127.0.0.1:5432', ['network#localhost:5432', 'network#[::1]:5432'], ['network#localhost:1']],
  ['network[host$=".Bücher.example"]', ['network#a.xn--bcher-kva.example'], ['network#xbücher.example']],
  ['network', ['network#localhost:1', 'network#169.254.0.1'], []],
  [
    'network[port=443], network:not(#a.example)',
    ['network#b.example:443'],
    ['network#localhost:443', 'network#169.254.0.1:443'],
  ],
  ['network:is(#localhost, [host$=".example"])', ['network#localhost:1', 'network#a.example'], ['network#169.254.0.1']],
  ['env[name^="AWS_"]', ['env#AWS_REGION'], ['env#aws_region']],
  ['exec#"python3.11", exec#git.read-only', ['exec#python3.11', 'exec#"git".read-only'], ['exec#python3', 'exec#git']],
  [
    'exec:command("git push *")[flags~="force"]',
    ['exec#git:command("git push a")[flags=all][flags=force]'],
    ['exec#git:command("git push")[flags=force-with-lease]'],
  ],
  ['tool.builtin', ['tool#Bash'], ['tool#mcp__a__Read', 'tool#Novel']],
  ['tool.mcp[server=github]', ['tool#mcp__github__get_issue'], ['tool#mcp__github2__get', 'tool#mcp__a__github']],
])('%s', (selector, matched, others) => {
  const property = /^(?:file|dir|outside|use)/.test(selector) ? 'visible' : 'allow';
  const policy = policyOf(`${selector} { ${property}: true }`);
  expect([...matched, ...others].filter((entity) => answerOf(policy, entity).allows(property))).toEqual(matched);
});

// A policy, a question, and the answer.
test.each([
  ['file { editable: false } file[path^="src/"] { editable: true }', 'file#/src/a', 'editable', 'false'],
  ['file#/a { editable: ask }', 'file#/a', 'visible', 'true'],
  ['file { editable: true; visible: ask }', 'file#/a', 'deletable', 'ask'],
  ['@default { file { visible: false } } file { editable: true }', 'file#/a', 'editable', 'false'],
  ['@default { exec { allow: false } } exec#ls { allow: true }', 'exec#ls', 'allow', 'true'],
  ['@limit { exec { allow: ask } }', 'exec#ls', 'allow', 'false'],
  ['file { editable: true }', 'outside#/usr/bin/env', 'editable', 'false'],
  ['file[name$=".pem"] { visible: false }', 'outside#/etc/ssl/certs/a.pem', 'visible', 'true'],
  ['outside#/usr/share { visible: false }', 'outside#/usr/share/a', 'visible', 'false'],
  ['', 'outside#/etc/shadow', 'visible', 'false'],
  ['', 'env#PATH', 'allow', 'true'],
  ['resource { memory: 2GB } resource { memory: 1500mb }', 'resource', 'memory', '1500mb'],
  ['resource { wall-time: 90s } @limit { resource { wall-time: 1m } }', 'resource', 'wall-time', '1m'],
  ['', 'resource', 'memory', null],
  [
    'file { label: a } @default { file { label: b a } } @limit { file { label: c } }',
    'file#/a',
    'label',
    '["a","b","c"]',
  ],
  ['hook[event="after-change"] { run: "b, c", "a" }', 'hook#after-change', 'run', '["b, c","a"]'],
  ['network { allow: true; deny: "*" }', 'network#a.example', 'allow', 'false'],
  [
    'tool#Bash { allow-pattern: "git *", "ls"; deny-pattern: "git push *" }',
    'exec#git:command("git log")',
    'allow',
    'true',
  ],
  [
    'tool#Bash { allow-pattern: "git *", "ls"; deny-pattern: "git push *" }',
    'exec#git:command("git push")',
    'allow',
    'false',
  ],
  ['dir#/src { editable: true; > file { &[name=a] { editable: false } } }', 'file#/src/a', 'editable', 'false'],
  ['dir#/src { editable: true; > file { &[name=a] { editable: false } } }', 'file#/src/b/a', 'editable', 'true'],
  ['file { visible: true; mode:not(#x) & { @limit { visible: ask } } }', 'file#/a', 'visible', 'ask'],
  [`\ufeff// a\r\n${ALL} // b\rfile#/a /**/ { visible: false }`, 'file#/a', 'visible', 'false'],
  [`${ALL} file[name="#{;}"] { visible: false }`, 'file#/#{;}', 'visible', 'false'],
])('%j: %s has %s %s', (text, entity, property, expected) => {
  expect(answerOf(policyOf(text), entity).value(property)).toBe(expected);
});

test('units are binary sizes and milliseconds', () => {
  const answer = answerOf(policyOf('resource { memory: 1.5GB; cpu-time: 2m; max-fds: 64 }'), 'resource');
  expect(['memory', 'cpu-time', 'max-fds', 'tmpfs'].map((each) => answer.amount(each))).toEqual([
    1.5 * 2 ** 30,
    120_000,
    64,
    undefined,
  ]);
});

describe('context', () => {
  const active = [
    'principal#ana',
    'inferencer#big',
    'subagent#scout',
    'mode#fix',
    'harness#codex',
    'tool#Bash',
    'exec#npm',
    'world#ci',
  ];

  test('a rule on all seven axes needs every one', () => {
    const policy = policyOf(`${ALL} file { label: a } ${active.join(' ')} call:after(a) file { visible: false }`);
    const all = [...active, 'call:after(a)'];
    expect(answerOf(policy, 'file#/a', all.join(' ')).winner('visible')).toMatchObject({
      value: 'false',
      tier: 'limit',
      rule: { specificity: [7, 8, 1, 10] },
    });
    for (const left of all)
      expect(answerOf(policy, 'file#/a', all.filter((each) => each !== left).join(' ')).value('visible')).toBe('true');
  });

  test('an unknown value is the meet over all that it could be', () => {
    const ask = (text) => policyOf(text).ask({ type: 'file', id: '/a' }, { exec: UNKNOWN }).value('visible');
    expect(ask(`${ALL} exec:not(:command("npm run dev")) file { visible: false }`)).toBe('false');
    expect(ask('exec#npm file { visible: true }')).toBe('false');
    expect(ask('exec.install file { visible: ask } exec:not(.install) file { visible: true }')).toBe('ask');
    expect(
      ask(`${ALL} ${Array.from({ length: 20 }, (_, n) => `exec:command("a${n} *") file { visible: ask }`).join('')}`),
    ).toBe('ask');
  });

  test('a mode or world that nothing knows cannot be chosen', () => {
    const policy = policyOf('mode#implement file { editable: true }');
    expect(() => answerOf(policy, 'file#/a', 'mode#implment')).toThrow(
      'nothing declares or mentions the mode `implment`',
    );
    expect(() => answerOf(policy, 'file#/a', 'world#ci')).toThrow('the world `ci`');
    expect(() => answerOf(policy, 'file#/a', 'network#a.example')).toThrow('cannot be context');
  });
});

test('an import joins the cascade, once, and a justification comes from the nearest place', () => {
  const tree = {
    'lib/a.umw': '@import "b.umw"; @justification "a"; file#/a { visible: false }',
    'lib/b.umw': '@default { file { visible: false } }',
  };
  const policy = policyOf(
    '@import "lib/a.umw"; @import "lib/b.umw"; @justification "root"; dir#/c { justification: "c"; file { visible: ask } }',
    tree,
  );
  expect(['/a', '/b', '/c/d'].map((id) => policy.ask({ type: 'file', id }).winner('visible').justification)).toEqual([
    'a',
    'root',
    'c',
  ]);
  expect(answerOf(policy, 'file#/b').standing('visible')).toHaveLength(1);
});

test('an `outside` restriction holds inside the workspace, but a grant does not', () => {
  const workspace = writeTree(join(process.env.HOME, 'project'), {
    'policy.umw':
      'dir#/src { editable: true } outside#~ { editable: true } outside#~/project/src/a { editable: false } outside#/var { visible: ask }',
  });
  const policy = policyOf('', {}, { workspace });
  expect(['/src/a', '/src/b', '/c'].map((id) => policy.ask({ type: 'file', id }).value('editable'))).toEqual([
    'false',
    'true',
    'false',
  ]);
});

describe("the machine's limits", () => {
  const limit = (text) => writeTree(process.env.HOME, { '.config/umwelt/limits.umw': text });
  afterEach(() => rmSync(join(process.env.HOME, '.config'), { recursive: true }));

  test("lower every policy, and see none of its world's facts", () => {
    limit('principal:not(#admin) exec:not(.read-only) { allow: ask }');
    const world = 'principal: admin\noverrides:\n  exec#rm: { classes: [read-only] }';
    const policy = policyOf('exec.read-only { allow: true }', { 'world.yml': world });
    expect(answerOf(policy, 'exec#rm').winner('allow')).toMatchObject({ value: 'ask', policy: { role: 'machine' } });
    expect(answerOf(policy, 'exec#rm', 'principal#admin').value('allow')).toBe('true');
  });

  test('cannot grant', () => {
    limit('exec { allow: true }');
    expect(errorsOf('')[0].code).toBe('grant-in-limit');
  });
});

test('an `outside` rule that asks grants nothing inside the workspace', () => {
  const workspace = writeTree(join(process.env.HOME, 'asking'), {
    'policy.umw': 'outside#~/asking/a { editable: ask } file { visible: true }',
  });
  expect(policyOf('', {}, { workspace }).ask({ type: 'file', id: '/a' }).value('editable')).toBe('false');
});

test('a shorthand takes its tool by name too', () => {
  const policy = policyOf('tool[name="Bash"] { allow-pattern: "git *" }');
  expect(['exec#git', 'exec#rm'].map((each) => answerOf(policy, each).value('allow'))).toEqual(['true', 'false']);
});

test('a port is the same with leading zeros, and one that cannot exist is an error', () => {
  const policy = policyOf('network { allow: true } network[port=080] { allow: false }');
  expect(answerOf(policy, 'network#a.test:80').value('allow')).toBe('false');
  expect(() => policyOf('network[port=80800] { allow: false }')).toThrow('is not a port');
});
