import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceWith } from '../support/workspace';
import { filling, MIB, nest, numbered, runCapped } from './support';

const RULE = '{ visible: false; }';
const policyOfFullSize = (piece) => filling(4 * MIB, piece);
const worldOfFullSize = (piece) => filling(MIB, piece);
const files = (count, make) => Object.fromEntries(numbered(count, make));
const list = (count, make) => numbered(count, make).join(',');

function expectRefusal(tree, message, prepare = (_root) => {}) {
  const workspace = workspaceWith({ 'policy.umw': '', ...tree });
  prepare(workspace.root);
  const { status, stdout, stderr } = runCapped(workspace, ['check']);
  const printed = stdout + stderr;
  expect({ status, printed: printed.slice(0, 2000) }).toEqual({ status: 2, printed: expect.stringContaining(message) });
  return printed;
}

test.each(['policy.umw', 'world.yml'])('a %s of 4 GiB', (name) => {
  expectRefusal({ [name]: '' }, 'is larger than', (root) => truncateSync(join(root, name), 4096 * MIB));
});

test.each([
  ['rules', () => policyOfFullSize('file{}'), 'more than 100000 selectors'],
  ['selectors in lists', () => policyOfFullSize(`${'env,'.repeat(10_000)}env{}`), 'more than 100000 selectors'],
  ['selectors once nested', () => nest('env,env{', '', '}', 10).repeat(1000), 'more than 100000 selectors'],
  ['declarations', () => `file{${policyOfFullSize('a:b;')}}`, 'more than 500000 declarations'],
  [
    'declarations times selectors',
    () => `${'env,'.repeat(10_000)}env { ${'allow: false;'.repeat(10_000)} }`,
    'more than 500000 declarations',
  ],
  ['a selector list', () => `file${policyOfFullSize('[name]')} ${RULE}`, 'longer than 65536 characters'],
  ['one selector', () => `${'dir '.repeat(16_000)}file ${RULE}`, 'more than 64 parts'],
  ['a string', () => `file[name="${policyOfFullSize('a')}"] ${RULE}`, 'longer than 4096 characters'],
  ['an id', () => `file#${policyOfFullSize('a')} ${RULE}`, 'longer than 4096 characters'],
  ['nested blocks', () => policyOfFullSize('a{'), 'deeper than 32 levels'],
  ['nested brackets', () => `file${policyOfFullSize(':is(')}`, 'deeper than 32 levels'],
  ['braces', () => `file:glob("${'{a,b}'.repeat(800)}") ${RULE}`, 'more than 1024 alternatives'],
  ['nested braces', () => `file:glob("${nest('{a,', 'b', '}', 1000)}") ${RULE}`, 'nest more than 16 deep'],
  ['globstars', () => `file:glob("${'a/**/'.repeat(800)}a") ${RULE}`, 'more than 1024 alternatives'],
  [
    'braces times globstars',
    () => `file:glob("${'{a,b}'.repeat(10)}/${'a/**/'.repeat(10)}${'a'.repeat(200)}") ${RULE}`,
    'more than 1024 alternatives',
  ],
  ['stars in a command', () => `exec:command("${'a * '.repeat(1000)}") { allow: false; }`, 'more than 1024'],
  ['lists', () => `exec${':is(#a, .install)'.repeat(100)} { allow: false; }`, 'more than 1024 alternatives'],
  ['nested lists', () => nest('env, env {', 'allow: false', '}', 30), 'more than 1024 alternatives'],
  ['negation', () => `exec:not(${list(100, (n) => `#a${n}.install`)}) { allow: false; }`, 'more than 1024'],
  [
    'one folder that passes many globs',
    () => `dir${numbered(40, (n) => `:glob("*${n}*")`).join('')} ${RULE}`,
    'more than 1024 alternatives',
  ],
  ['long globs of one folder', () => `dir${`:glob("${'*a'.repeat(2000)}")`.repeat(2)} ${RULE}`, 'too intricate'],
])('a policy with too much of %s', (_, make, message) => {
  expectRefusal({ 'policy.umw': make() }, message);
});

test.each([
  ['a long chain', files(40, (n) => [`${n}.umw`, `@import "${n + 1}.umw";`]), 'more than 16 deep'],
  [
    'many files',
    { ...files(300, (n) => [`${n}.umw`, '']), '0.umw': numbered(299, (n) => `@import "${n + 1}.umw";`).join('\n') },
    'more than 256 files',
  ],
])('imports of %s', (_, tree, message) => {
  expectRefusal({ ...tree, 'policy.umw': '@import "0.umw";' }, message);
});

test.each([
  ['on many lines', () => 'fiel { visible: true; }\n'.repeat(1000)],
  ['on one line', () => 'file{a:b}'.repeat(1000)],
])('only 200 errors are reported, of many %s', (_, make) => {
  const printed = expectRefusal({ 'policy.umw': make() }, 'error[unknown-');
  expect(printed.match(/error\[/g)).toHaveLength(200);
});

function chainOfFacts(length, selectorOf) {
  const lines = numbered(length, (n) => `  ${selectorOf(n + 1)}: { classes: c${n} }`);
  return ['overrides:', ...lines, `  file#/a: { classes: c${length} }`].join('\n');
}

const laughs = numbered(30, (n) => `a${n + 1}: &a${n + 1} [${list(3, () => `*a${n}`)}]`);

test.each([
  ['size', () => `modes: [${'a,'.repeat(MIB)}]`, 'larger than 1 MiB'],
  ['nested lists', () => worldOfFullSize('['), 'deeper than 32 levels'],
  ['nested lists with items', () => worldOfFullSize('[a,'), 'deeper than 32 levels'],
  ['nested mappings', () => worldOfFullSize('{"a":'), 'deeper than 32 levels'],
  ['nested items', () => worldOfFullSize('- '), 'deeper than 32 levels'],
  ['indentation', () => numbered(1400, (n) => `${' '.repeat(n)}a:`).join('\n'), 'deeper than 32 levels'],
  ['aliases of aliases', () => ['a0: &a0 x', ...laughs].join('\n'), '100 aliases'],
  ['aliases', () => `mode: &a x\nmodes: [${worldOfFullSize('*a,')}]`, '100 aliases'],
  ['aliases of many anchors', () => `modes: [${list(40_000, (n) => `&a${n} m,*a${n}`)}]`, '100 aliases'],
  ['braces', () => `discover: { include: "${'{a,b}'.repeat(800)}" }`, 'more than 1024 alternatives'],
  ['an endless alias', () => 'programs: { a: &a { commands: { b: *a } } }', 'inside the value that it names'],
  ['facts that double', () => chainOfFacts(40, (n) => `file.c${n}.c${n}`), 'more than 250000 tests'],
  ['facts built on facts', () => chainOfFacts(4000, (n) => `file.c${n}`), 'too intricate'],
  ['a glob', () => `discover: { include: "${'{a,b}'.repeat(10)}${worldOfFullSize('a')}" }`, 'longer than 4096'],
])('a world file with too much of %s', (_, make, message) => {
  expectRefusal({ 'world.yml': make() }, message);
});

test('a policy too large to approve is refused, and still loads', () => {
  const comment = `/*${filling(3 * MIB, 'a')}*/`;
  const workspace = workspaceWith({ 'policy.umw': `@import "a.umw"; ${comment}`, 'a.umw': comment });
  expect(runCapped(workspace, ['approve', '--yes'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('too large to approve'),
  });
  expect(runCapped(workspace, ['why', 'a']).status).toBe(0);
});

test('a long chain of world files', () => {
  const chain = files(40, (n) => [`${n}.yml`, `include: ${n + 1}.yml`]);
  expectRefusal({ ...chain, 'world.yml': 'include: 0.yml' }, 'more than 16 deep');
});
