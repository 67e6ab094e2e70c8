import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compileShipped } from '../../src/effects/catalogue/compile';
import { printerNames } from '../../src/effects/programs/printers';
import { roleNames } from '../../src/effects/roles';
import { decide } from '../../src/guard/decide';
import { errorsOf, policyOf } from '../support/policy';
import { writeTree } from '../support/scratch';
import { PROJECT } from '../support/workspace';

const POLICY =
  'tool, exec { allow: true; } file { editable: true; } file#/.env { visible: false; } dir#/config { editable: false; } exec.publish { allow: ask; }';
const WORLD = `
programs:
  shipit:
    options:
      write: -o --output
    commands:
      release: { classes: publish }
      pack: { operands: read..., recursive: true }
  mygrep: { like: grep }
entities:
  - type: tool
    id: mcp__notes__save
    effects:
      input: { notes.file: write }
`;
const verdictIn = (policy, tool, input) => decide(policy, { tool, input, cwd: policy.workspace }).verdict;

test('a world file describes more programs and tools', () => {
  const policy = policyOf(POLICY, { 'world.yml': WORLD, '.env': '' });
  const lines = [
    'shipit pack -o out src',
    'shipit release',
    'shipit pack .',
    'shipit --out config/a',
    'mygrep .env a',
    'mygrep -r a',
  ];
  expect(lines.map((command) => verdictIn(policy, 'Bash', { command }))).toEqual([
    'allow',
    'ask',
    'deny',
    'deny',
    'allow',
    'deny',
  ]);
  expect(verdictIn(policy, 'mcp__notes__save', { notes: [{ file: 'a' }] })).toBe('allow');
  expect(verdictIn(policy, 'mcp__notes__save', { notes: [{ file: 'a' }, { file: 'config/a' }] })).toBe('deny');
});

test('a nested policy cannot describe away what its parent would ask about', () => {
  const policy = policyOf(POLICY, { 'world.yml': WORLD, 'parent/outer.umw': POLICY }, { within: ['parent/outer.umw'] });
  expect(verdictIn(policy, 'mcp__notes__save', { notes: [{ file: 'a' }] })).toBe('ask');
});

test("a description does not hide a call from the machine's limits", () => {
  const limits = writeTree(process.env.HOME, {
    '.config/umwelt/limits.umw': '@limit { exec:not(.read-only) { allow: false; } }',
  });
  const policy = policyOf(POLICY, { 'world.yml': WORLD });
  rmSync(join(limits, '.config'), { recursive: true });
  expect(['grep a b', 'mygrep a b'].map((command) => verdictIn(policy, 'Bash', { command }))).toEqual([
    'allow',
    'deny',
  ]);
});

test.each([
  ['programs:\n  git: {}', '`git` is already described', 'never changed'],
  ['programs:\n  x: { operand: read }', 'unknown key `operand` at `x`', '`operands`'],
  ['programs:\n  x: { operands: raed... }', 'unknown role `raed` at `x > operands`', '`read`'],
  ['programs:\n  x: { classes: readonly }', 'unknown class `readonly`', '`read-only`'],
  ['programs:\n  x: { flags: --force, when: { forse: {} } }', 'unknown flag `forse`', '`force`'],
  ['programs:\n  x: { options: { read: output } }', '`output` is no option', '-o --output'],
  ['programs:\n  x: { like: nothing }', '`nothing` is not described', 'catalogue'],
  ['programs:\n  x: [a]', 'expected a mapping', 'key: value'],
  ['entities:\n  - { type: tool, id: Read, effects: {} }', '`Read` is already described', 'never changed'],
])('a wrong description is an error with a position: %j', (world, message, help) => {
  expect(errorsOf(POLICY, { 'world.yml': world })).toMatchObject([
    { file: 'world.yml', line: 2, message: expect.stringContaining(message), help: expect.stringContaining(help) },
  ]);
});

test('every role and output is used by the catalogue, and the manual lists each', () => {
  const shipped = [...compileShipped().values()].join('');
  const manual = readFileSync(join(PROJECT, 'docs/catalogue.md'), 'utf8');
  const names = [...roleNames(), ...printerNames()];
  expect(names.filter((name) => !shipped.includes(`"${name}"`))).toEqual([]);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
