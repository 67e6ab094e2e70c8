import { closeSync, openSync } from 'node:fs';
import { guarded, outputOf } from '../hook/support';
import { filling, MIB, nest, numbered, runCapped } from './support';

const workspace = guarded(Object.fromEntries(numbered(30, (n) => [`src/${n}/`, ''])));
workspace.commit('src');
const hook = (options) => runCapped(workspace, ['hook', '--agent', 'claude-code'], options);
const ofFullLength = (piece) => filling(1_000_000, piece);

function expectRefusal({ status, stderr }, message) {
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
}

test('a payload that never ends', () => {
  const zeros = openSync('/dev/zero', 'r');
  expectRefusal(hook({ stdio: [zeros, 'pipe', 'pipe'] }), 'payload is over 16 MiB');
  closeSync(zeros);
});

test('a payload of nothing but brackets', () => {
  const input = workspace.event('mcp__a__b', { a: 'HERE' }).replace('"HERE"', nest('[', '', ']', 7 * MIB));
  expectRefusal(hook({ input }), 'nests more than 100 deep');
});

test('a payload of millions of values', () => {
  const input = workspace.event('mcp__a__b', { a: 'HERE' }).replace('"HERE"', `[${filling(15 * MIB, '{},')}0]`);
  expectRefusal(hook({ input }), 'more than 500,000 values');
});

test('brackets in text are no nesting', () => {
  const content = `\\\\"${'['.repeat(200)}\\`;
  const input = workspace.event('Write', { file_path: 'src/a.txt', content, more: '['.repeat(200) });
  expect(outputOf(hook({ input })).decision).toBe('allow');
});

test("a tool's input nested too deep", () => {
  const input = workspace.event('mcp__a__b', { a: JSON.parse(nest('[', '', ']', 90)) });
  expect(outputOf(hook({ input }))).toMatchObject({ decision: 'deny', reason: expect.stringContaining('64 levels') });
});

test.each([
  ['1,000,000 characters', () => `echo ${'a '.repeat(7 * MIB)}`],
  ['64 levels of nesting', () => nest('( ', 'ls', ' )', 140_000)],
  ['64 levels of nesting', () => nest('echo $(', 'ls', ')', 10_000)],
  ['64 levels of nesting', () => `echo ${nest('{a,', 'b', '}', 200_000)}`],
  ['64 levels of nesting', () => `${'env '.repeat(10_000)}ls`],
  ['1,000,000 arguments', () => `${ofFullLength('env ')}ls`],
  ['150,000 line breaks and operators', () => ofFullLength(':;')],
  ['50,000 commands', () => ':;'.repeat(149_000)],
  ['50,000 commands', () => nest('for a in 1 2 3 4 5 6 7 8 9; do ', ':', '; done', 12)],
  ['500 variables', () => numbered(80_000, (n) => `v${n}=1;`).join('')],
  ['100,000 words', () => `echo ${ofFullLength('{a,b}')}`],
  ['100,000 words', () => 'echo {1..99999999999}'],
  ['16,000,000 characters after expansion', () => `x=aaaaaaaa; ${'x=$x$x; '.repeat(60)}`],
  ['200,000 folder entries', () => `ls src/${'*/../'.repeat(30)}*`],
  ['1,000,000 names', () => `mkdir -p a/b; touch a/b/c; ${'cp -r a a/b; cp -r a/. a/x; '.repeat(40)}`],
  ['200 git commands', () => 'git nuke; '.repeat(1000)],
  ['100,000 effects', () => `cat ${ofFullLength('a ')}`],
])('a shell line with more than %s', (limit, make) => {
  expect(outputOf(hook({ input: workspace.event('Bash', { command: make() }) }))).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining(`the call has more than ${limit}`),
  });
});
