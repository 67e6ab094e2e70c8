import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { KINDS } from '../../src/analysis/checks/finding';
import { rewritten } from '../../src/analysis/rewrite';
import { findingsOf, seriousFindings } from '../../src/load/findings';
import { loadPolicy } from '../../src/load/load';
import { PROJECT, workspaceWith } from '../support/workspace';
import { grantsMore, rulesOn } from './policies';
import { compiled } from './support';

const TOOLS = 'tool.builtin { allow: true }\n';
const found = (text, options = {}, root = undefined) => findingsOf(compiled(text, root), options).diagnostics;
const codes = (text, options = {}, root = undefined) =>
  found(TOOLS + text, options, root).map(({ code, line }) => `${code}@${line - 1}`);

test.each([
  ['file[name="a"][name="b"] { visible: false }', 'never-matches@1'],
  ['file:glob("a/*"):not(#/a) { visible: true }', 'never-matches@1'],
  ['file[path*="//"] { visible: true }', 'never-matches@1'],
  ['mode#a mode#b env { allow: true }', 'never-matches@1'],
  ['exec#git:command("npm *") { allow: true }', 'never-matches@1'],
  ['file { editable: false }\nmode#a dir#/src { editable: true }', 'defeated-grant@2'],
  ['exec { allow: ask }\nexec#git { allow: true }', 'defeated-grant@2'],
  ['dir#/a { visible: false }\ndir#/a/b { editable: true }', 'defeated-grant@2'],
  ['dir#/.git/hooks { editable: true }', 'defeated-grant@1'],
  ['dir#/a { deletable: true }', 'defeated-grant@1'],
  ['mode#a env, mode:not(#a) env { allow: false }\nenv#CI { allow: true }', 'defeated-grant@2'],
  ['dir#/a { editable: true }\nfile#/a { editable: false }', 'contradiction@1'],
  ['dir#/a { editable: true; visible: false }', 'contradiction@1'],
  ['resource { memory: 1GB }\nresource { memory: 2GB }', 'contradiction@2'],
  ['resource { memory: 2GB }\nmode#big resource { memory: 8GB }', 'defeated-grant@2'],
  ['@default { exec#rm { allow: ask } }\nexec { allow: true }', 'unreachable-default@1'],
  ['hook#before-push { run: "x" }', 'unenforced-rule@1'],
  ['tool#Read resource { memory: 1GB }', 'unenforced-rule@1'],
  ['exec { allow: true }\nexec:command("git push") { allow: false }', 'missed-aim@2'],
  ['exec { allow: true }\nexec:command("git push *")[flags~=froce] { allow: false }', 'missed-aim@2'],
  ['exec { allow: true }\nexec:command("git push *")[flags~=f] { allow: false }', 'missed-aim@2'],
  ['exec { allow: true }\nexec#git[flags=force] { allow: ask }', 'missed-aim@2'],
  ['tool#Bash, tool#Monitor, tool#PowerShell { allow: false }\nexec#git { allow: true }', 'unusable-grant@2'],
  ['tool#Read dir#/src { editable: true }', 'unusable-grant@1'],
  ['file { visible: true }\ndir#/docs { visible: true }', 'redundant-rule@2'],
  ['env#CI { allow: true }\nenv#CI { allow: true }', 'redundant-rule@2'],
  ['file[name$=".pem"] { visible: false }\nfile:glob("keys/*.pem") { visible: false }', 'redundant-rule@2'],
  ['file#/.env { label: secret }', 'advisory-rule@1'],
])('`%s` gives %s', (text, expected) => {
  expect(codes(text)).toEqual([expected]);
});

test.each([
  'dir#/src { editable: true } dir#/src/generated { editable: false }',
  '@default { exec { allow: ask } } exec#git { allow: true }',
  '@limit { exec { allow: ask } } exec#git { allow: true }',
  'mode#review file { editable: false } dir#/src { editable: true }',
  'exec#sudo { allow: false } dir#/secrets { visible: false }',
  'file { editable: false } dir#/a { editable: false; justification: "generated" }',
  'tool { max-calls: 5 } tool#Read { max-calls: 9 }',
  'resource { memory: 2GB } mode#a resource { memory: 1GB }',
  'exec:command("git status") { allow: true }',
  'exec { allow: true } exec#git[flags~=hard], exec#deploy[flags~=prod], exec#rm[flags~=unlisted] { allow: false }',
  'hook[event="after-change"] { run: "make" }',
])('`%s` is fine', (text) => {
  expect(codes(text)).toEqual([]);
});

test('the sample of every finding in the manual gives that finding', () => {
  const manual = readFileSync(join(PROJECT, 'docs/findings.md'), 'utf8');
  const { root, commit } = workspaceWith({ '.env': '', 'api/.env': '', 'dev.pem': '' });
  commit('dev.pem');
  for (const code of Object.keys(KINDS)) {
    const section = manual.split(`\n## ${code}\n`)[1].split('\n## ')[0];
    const sample = /```css\n([^`]*)```/.exec(section)?.[1];
    if (code === 'unchecked-rule') expect(sample).toBeUndefined();
    else expect(found(sample, { requireJustification: true }, root).map((each) => each.code)).toContain(code);
  }
});

test.each([
  ['file', 'dir#/src', 'file:not(dir#/src)'],
  ['dir#/a', 'dir#/a/b', 'dir#/a:not(#/a/b)'],
  ['mode#a file', 'mode#a dir#/src file[name$=".py"]', 'mode#a file:not([name$=".py"]:is(dir#/src))'],
])('the exception offered for `%s` lets `%s` win', (restricted, granted, exception) => {
  const grant = `${granted} { editable: true }`;
  expect(found(`${TOOLS}${restricted} { editable: false } ${grant}`)[0].help).toContain(
    `\`${exception} { editable: false }\``,
  );
  expect(codes(`${exception} { editable: false } ${grant}`)).toEqual([]);
});

test('a missing justification is reported only on request, and a search that gives up says so', () => {
  const text = 'exec#sudo, exec#su { allow: false }\nexec#rm { allow: ask; justification: "why" }';
  expect(codes(text)).toEqual([]);
  expect(codes(text, { requireJustification: true })).toEqual(['missing-justification@1']);
  expect(codes('file[name="a"][name="b"] { visible: false }', { budget: { each: 0, total: 0 } })).toContain(
    'unchecked-rule@1',
  );
});

test.each([
  ['// umwelt-ignore never-matches\nRULE\nRULE', ['never-matches@3']],
  ['RULE /* umwelt-ignore: redundant-rule, never-matches because */\nRULE', ['never-matches@2']],
  ['RULE\nRULE\n// umwelt-ignore-file never-matches', []],
  ['// umwelt-ignore contradiction\nRULE', ['never-matches@2']],
])('silencing: %j', (text, expected) => {
  expect(codes(text.replaceAll('RULE', 'env#A[name="B"] { allow: true }'))).toEqual(expected);
});

describe('with files on the disk', () => {
  const place = () =>
    workspaceWith({
      '.env': '',
      'api/.env': '',
      'api/package.json': '',
      'secrets/a.key': '',
      'node_modules/x/.npmrc': '',
    });
  const OPEN = 'file { editable: true }\n';

  test.each([
    ['file#.env { visible: false }', 'file[name=".env"]'],
    ['file:glob("*.key") { visible: false }', 'file:glob("**/*.key")'],
    ['dir#/secret { visible: false }', 'dir#"/secrets"'],
    ['file#package.json { editable: false }', 'file[name="package.json"]'],
  ])('`%s` misses its aim', (rule, fix) => {
    expect(found(TOOLS + OPEN + rule, {}, place().root)).toMatchObject([
      { code: 'missed-aim', help: expect.stringContaining(fix) },
    ]);
  });

  test.each([
    'file#/package.json { editable: false }',
    'file#.env, dir#/api { visible: false }',
    'file#.npmrc { visible: false }',
  ])('`%s` does not', (rule) => expect(codes(OPEN + rule, {}, place().root)).toEqual([]));

  test('the cached warnings follow the disk and the policy', () => {
    const { root, write, commit } = workspaceWith({
      'policy.umw': `${TOOLS}${OPEN}file#.env { visible: false }`,
      '.env': '',
    });
    const warnings = () => seriousFindings(loadPolicy({ workspace: root })).map(({ code }) => code);
    expect([warnings(), warnings()]).toEqual([[], []]);
    write({ 'api/.env': '' });
    commit('.env');
    expect(warnings()).toEqual(['missed-aim', 'tracked-hidden-file']);
    write({ 'policy.umw': 'env#A[name="B"] { allow: true }' });
    expect([warnings(), warnings()]).toEqual([['never-matches'], ['never-matches']]);
  });
});

const fixed = (text) => [...rewritten(findingsOf(compiled(text)).fixes).values()][0] ?? text;

describe('fixes', () => {
  test.each([
    ['\n// why\nenv#A { allow: true }\n// next', '\n// why\n// next'],
    ['\n\nenv#A { allow: true }\n\n// next', '\n\n// next'],
    ['\nenv#A { /* inside */ allow: true }', '\n/* inside */\n'],
    ['\nenv#A, exec#a, env#B { allow: true }', '\nexec#a { allow: true }'],
    ['\r\nenv#A, // first\r\nexec#a { allow: true }\r\n', '\r\n// first\r\nexec#a { allow: true }\r\n'],
    ['\nenv#A {\n  allow: true;\n  label: x;\n}', '\nenv#A {\n  label: x;\n}'],
    [
      '\nenv#A, tool#Read { allow: true; label: x } // both',
      '\nenv#A, tool#Read { label: x } // both\ntool#Read { allow: true; }',
    ],
    ['\nenv#A { allow: true; &[name="A"] { label: x } }', '\nenv#A { &[name="A"] { label: x } }'],
    ['\nmode#a { env#A, exec#a { allow: true } }', '\nmode#a { exec#a { allow: true } }'],
    ['\nmode#a {\n  env#A { allow: true }\n}\n// next', '\n// next'],
    ['\nmode#a { tool#Bash { env#A { allow: true } env#B { allow: true } } }\n', '\n'],
    ['\nenv#A { allow: true; justification: "a { b"; &[name="A"] { allow: true } }\n', '\n'],
    ['\nmode#a {\n  // why\n  env#A { allow: true }\n}', '\n// why\n'],
    ['\n@limit { env#B { allow: ask } }\n@limit { env#B { allow: ask } }\n', '\n@limit { env#B { allow: ask } }\n'],
    ['\n@default {}\nmode#a { exec {} env#A { allow: true } }', '\n@default {}\nmode#a { exec {} }'],
  ])('%j becomes %j', (before, after) => {
    const head = 'env { allow: true }';
    expect(fixed(head + before)).toBe(head + after);
  });

  test('leave a nested rule that one of its parents needs', () => {
    const text = 'mode#a env { allow: true } mode#a, mode#b { env#A { allow: true } }';
    expect(fixed(text)).toBe(text);
  });

  test.each(['file', 'exec'])('keep the meaning of generated %s policies, and dead grants grant nothing', (type) => {
    let changed = 0;
    fc.assert(
      fc.property(fc.array(rulesOn(type), { minLength: 3, maxLength: 8 }), (rules) => {
        const before = compiled(rules.join('\n'));
        const { diagnostics, fixes } = findingsOf(before);
        const after = compiled([...rewritten(fixes).values()][0] ?? rules.join('\n')).policy;
        changed += Math.sign(fixes.length);
        expect([grantsMore(after, before.policy, type), grantsMore(before.policy, after, type)]).toEqual([
          false,
          false,
        ]);
        for (const { line } of diagnostics.filter(({ code }) =>
          /never-matches|defeated-grant|contradiction/.test(code),
        )) {
          // A grant of `editable` may still be what makes a file visible.
          if (!/editable/.test(rules[line - 1]))
            expect(grantsMore(before.policy, compiled(rules.toSpliced(line - 1, 1).join('\n')).policy, type)).toBe(
              false,
            );
        }
      }),
      { numRuns: Number(process.env.RUNS ?? 30), seed: 5 },
    );
    expect(changed).toBeGreaterThan(2);
  });
});

describe('the command', () => {
  test.each([
    ['', [], 0],
    ['env { allow: true } env#A { allow: true }', ['--strict'], 0],
    ['tool#Read dir#/src { editable: true }', [], 0],
    ['tool#Read dir#/src { editable: true }', ['--strict'], 1],
    ['env { allow: false } env#A { allow: true }', [], 1],
    ['env { allow: false } env#A { allow: true }', ['--ignore', 'defeated-grant'], 0],
    ['env { allow: false }', ['--require-justification'], 1],
    ['', ['--ignore', 'defeated'], 2],
    ['env { alow: true }', [], 2],
  ])('`%s` with %j exits %i', (text, args, status) => {
    expect(workspaceWith({ 'policy.umw': TOOLS + text }).umwelt(['check', ...args]).status).toBe(status);
  });

  test('--fix writes through a link, and keeps a byte order mark and line ends', () => {
    const kept = '\ufefftool { allow: true }\r\n';
    const { umwelt, read } = workspaceWith({
      'real.umw': `${kept}tool#Read { allow: true }\r\n`,
      'policy.umw': { link: 'real.umw' },
    });
    expect(umwelt(['check', '--fix'])).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('removed 1'),
    });
    expect(read('real.umw')).toBe(kept);
  });

  test('--fix never leaves a mode unknown', () => {
    const policy = 'tool { allow: true }\nmode#a tool#Read { allow: true }\n';
    const { umwelt, read, write } = workspaceWith({ 'policy.umw': policy });
    expect(umwelt(['check', '--fix'])).toMatchObject({ status: 2, stderr: expect.stringContaining('the mode `a`') });
    expect(read('policy.umw')).toBe(policy);
    write({ 'world.yml': 'modes: [a, b]' });
    expect([umwelt(['check', '--fix']).status, read('policy.umw')]).toEqual([0, 'tool { allow: true }\n']);
  });

  test('SARIF names files from the root of the repository', () => {
    const { umwelt, commit } = workspaceWith({ 'my app/policy.umw': `${TOOLS}env#A[name="B"] { allow: true }` });
    commit('.');
    const { version, runs } = JSON.parse(umwelt(['check', '--workspace', 'my app', '--format', 'sarif']).stdout);
    expect([version, runs[0].tool.driver.rules[0].id]).toEqual(['2.1.0', 'never-matches']);
    const physicalLocation = {
      artifactLocation: { uri: 'my%20app/policy.umw' },
      region: { startLine: 2, startColumn: 1 },
    };
    expect(runs[0].results).toMatchObject([
      { ruleId: 'never-matches', level: 'warning', locations: [{ physicalLocation }] },
    ]);
  });
});
