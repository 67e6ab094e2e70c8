import { readdirSync, readFileSync, rmdirSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';

const OPEN = 'file { visible: true; }';
const visible = ({ umwelt }, ...args) => /^visible: (\w+)/m.exec(umwelt(['why', 'a', 'visible', ...args]).stdout)?.[1];
const stateFiles = ({ home }) =>
  readdirSync(join(home, '.local/state/umwelt'), { recursive: true }).map((name) =>
    join(home, '.local/state/umwelt', String(name)),
  );

test('the policy is found above the current folder, and two are an error', () => {
  const { umwelt, root, write, commit } = workspaceWith({ '.umwelt/policy.umw': OPEN, 'src/deep/': '' });
  commit('.umwelt');
  const why = () => umwelt(['why', 'a'], { cwd: join(root, 'src/deep') });
  expect(why().stdout).toContain('file#/src/deep/a');
  expect(umwelt(['why', 'a'], { cwd: join(root, '.umwelt') }).stdout).toContain('file#/.umwelt/a');
  write({ 'src/policy.umw': '' });
  expect(why()).toMatchObject({ status: 2, stderr: expect.stringContaining('found two policies') });
});

test('without a policy, the error says how to get one', () => {
  expect(workspaceWith().umwelt(['why', 'a'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('umwelt init'),
  });
});

test('every edit takes effect at once, even one that keeps size and time', () => {
  const workspace = workspaceWith({
    'policy.umw': '@import "more.umw"; mode#a file { visible: false }',
    'more.umw': 'file { visible: true }',
  });
  const file = join(workspace.root, 'more.umw');
  expect(visible(workspace)).toBe('true');
  const { atime, mtime } = statSync(file);
  writeFileSync(file, 'file { visible: ask  }');
  utimesSync(file, atime, mtime);
  expect(visible(workspace)).toBe('ask');
  workspace.write({ 'world.yml': 'mode: a' });
  expect(visible(workspace)).toBe('false');
  workspace.write({ 'more.umw': 'file { visble: true }' });
  expect(workspace.umwelt(['why', 'a'])).toMatchObject({ status: 2, stdout: '' });
});

test('a restricted folder that becomes a link is followed at once', async () => {
  const workspace = workspaceWith({ 'policy.umw': 'outside { visible: true; } outside#~/keys { visible: false; }' });
  const { home, umwelt } = workspace;
  writeTree(home, { 'keys/': '', 'vault/a': '', '.local/state/': '' });
  const verdict = () => umwelt(['why', join(home, 'vault/a'), 'visible']).stdout;
  // Only a folder that has been still for a while is checked by its stamp.
  await setTimeout(50);
  expect(verdict()).toContain('visible: true');
  rmdirSync(join(home, 'keys'));
  symlinkSync('vault', join(home, 'keys'));
  expect(verdict()).toContain('visible: false');
});

test('`--within` only shrinks', () => {
  const workspace = workspaceWith({ 'policy.umw': OPEN, 'up/ask.umw': 'file { visible: ask }', 'up/empty.umw': '' });
  expect(visible(workspace, '--within', 'up/ask.umw')).toBe('ask');
  expect(visible(workspace, '--within', 'up/ask.umw', '--within', 'up/empty.umw')).toBe('false');
});

test('state is private, and the workspace is left as it was', () => {
  const workspace = workspaceWith({ 'policy.umw': OPEN });
  visible(workspace);
  expect(readdirSync(workspace.root)).toEqual(['policy.umw']);
  expect(stateFiles(workspace).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test.each([
  ['emptied', () => Buffer.alloc(0)],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length * 0.7)],
  ['zeroed towards the end', (bytes) => bytes.fill(0, Math.floor(bytes.length * 0.3))],
  [
    'changed in one word',
    (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('visibleask', 'visibleass'), 'latin1'),
  ],
])('caches that were %s are rebuilt', (_, damage) => {
  const workspace = workspaceWith({ 'policy.umw': 'file { visible: ask }' });
  visible(workspace);
  for (const path of stateFiles(workspace).filter((each) => statSync(each).isFile()))
    writeFileSync(path, damage(readFileSync(path)));
  expect(visible(workspace)).toBe('ask');
});

test('a state folder that cannot be written costs only time', () => {
  const { umwelt } = workspaceWith({ 'policy.umw': OPEN });
  expect(umwelt(['why', 'a'], { env: { XDG_STATE_HOME: '/dev/null' } }).stdout).toContain('visible: true');
});

test('`check` prints every error with a code frame, or as JSON', () => {
  const { umwelt } = workspaceWith({ 'my policy é.umw': '\ufefffile {\r\n\tvisble: true;\r\n}\r\nfiel { }' });
  expect(umwelt(['check', 'my policy é.umw'])).toMatchObject({
    status: 2,
    stdout: expect.stringContaining(`my policy é.umw:2:2: error[unknown-property]: unknown property \`visble\`
  2 |   visble: true;
    |   ^^^^^^
  help: did you mean \`visible\`?`),
  });
  const { diagnostics } = JSON.parse(umwelt(['check', 'my policy é.umw', '--format', 'json']).stdout);
  expect(diagnostics).toMatchObject([
    { code: 'unknown-property', severity: 'error', line: 2, column: 2 },
    { code: 'unknown-type', line: 4 },
  ]);
});

test('a compile that is killed at any moment leaves a whole file, and the next one tidies up', () => {
  const rules = (value) => Array.from({ length: 5 }, (_, n) => `dir#/d${n} { visible: ${value} }`).join('\n');
  const { umwelt, write, read, root, top } = workspaceWith({ 'policy.umw': rules('true') });
  const args = ['compile', '--target', 'prompt', '-o', 'out.md'];
  const whole = ['true', 'false'].map((value) => {
    write({ 'policy.umw': rules(value) });
    expect(umwelt(args).status).toBe(0);
    return read('out.md');
  });
  // Dies at the nth call that changes the disk.
  writeFileSync(
    join(top, 'die.cjs'),
    `const fs = require('node:fs');
    let left = Number(process.env.STEP);
    for (const name of ['writeFileSync', 'fsyncSync', 'renameSync']) {
      const real = fs[name];
      fs[name] = (...given) => (left-- === 0 ? process.kill(process.pid, 'SIGKILL') : real(...given));
    }`,
  );
  for (let step = 0, signal = 'SIGKILL'; signal; step++) {
    const value = step % 2 === 0 ? 'true' : 'false';
    write({ 'policy.umw': rules(value) });
    ({ signal } = umwelt(args, { env: { STEP: String(step), NODE_OPTIONS: `--require ${join(top, 'die.cjs')}` } }));
    if (step === 0) expect(signal).toBe('SIGKILL');
    expect(whole).toContain(read('out.md'));
    expect(umwelt(args).status).toBe(0);
    expect(read('out.md')).toBe(whole[step % 2]);
    expect(readdirSync(root).sort()).toEqual(['out.md', 'policy.umw']);
  }
});
