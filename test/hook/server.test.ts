import { cpSync, existsSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describeWith } from '../support/programs';
import { PROJECT, UMWELT } from '../support/workspace';
import { guarded, outputOf, POLICY, until } from './support';

const servers = [];
afterEach(() => {
  for (const child of servers.splice(0)) child.kill('SIGKILL');
});

async function serving(workspace, args = [], program = UMWELT) {
  workspace.ask('Read', { file_path: 'src/a.txt' });
  const { child, result } = workspace.start(process.execPath, [program, 'serve', ...args]);
  servers.push(child);
  const socketPath = join(workspace.state(), 'hook.sock');
  const post = (path, body) =>
    new Promise<{ status; body }>((resolve, reject) => {
      request({ socketPath, path, method: 'POST', agent: false }, async (response) =>
        resolve({ status: response.statusCode, body: await json(response) }),
      )
        .on('error', reject)
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  await until(() => post('/', '').catch(() => false));
  const decide = async (tool, input, more = {}) => (await post('/decide', { session: 's', tool, input, ...more })).body;
  return { child, result, socketPath, post, decide };
}

test('it answers as the hook does, on a private socket', async () => {
  const workspace = guarded();
  const { post, socketPath } = await serving(workspace);
  const event = workspace.event('Read', { file_path: '.env' });
  expect((await post('/hook?agent=claude-code', event)).body).toEqual(JSON.parse(workspace.hook(event).stdout));
  expect(statSync(socketPath).mode & 0o777).toBe(0o600);
  expect(workspace.umwelt(['serve'])).toMatchObject({ status: 0, stdout: `${socketPath}\n` });
});

test('other agents can ask it, and tell it results', async () => {
  const workspace = guarded({ '.umwelt/policy.umw': `${POLICY}exec#date { requires: "ls src"; }` });
  const { decide, post } = await serving(workspace);
  const edit = ['Write', { file_path: 'ci/build.yml', content: '' }] as const;
  expect((await decide(...edit)).decision).toBe('deny');
  expect((await decide(...edit, { canAsk: true, session: 'other' })).decision).toBe('ask');
  expect(await decide('Bash', { command: 'date' })).toEqual({
    decision: 'deny',
    message: expect.stringContaining('ls src'),
  });
  await decide('Bash', { command: 'ls src' }, { id: '1', reportsResult: true });
  await post('/result', {
    session: 's',
    id: '1',
    tool: 'Bash',
    input: { command: 'ls src' },
    output: 'a.txt',
    status: 0,
  });
  expect((await decide('Bash', { command: 'date' })).decision).toBe('allow');
});

test('bad requests get errors, and it goes on', async () => {
  const { post, decide } = await serving(guarded());
  const bad = [
    ['/decide', '{'],
    ['/decide', { tool: 'Read' }],
    ['/hook?agent=x', {}],
    ['/hook?agent=codex&workspace=/', {}],
    ['/constructor', {}],
  ];
  for (const [path, body] of bad)
    expect(await post(path, body)).toEqual({ status: expect.any(Number), body: { error: expect.any(String) } });
  expect((await decide('Read', { file_path: 'src/a.txt' })).decision).toBe('allow');
});

test('it notices a changed policy, a broken one, and the mode', async () => {
  const workspace = guarded();
  const { decide } = await serving(workspace);
  const read = async () => (await decide('Read', { file_path: 'src/a.txt' })).decision;
  expect(await read()).toBe('allow');
  workspace.write({ '.umwelt/policy.umw': 'file {' });
  expect(await read()).toBe('deny');
  workspace.write({ '.umwelt/policy.umw': `${POLICY}mode#blind file { visible: false; }` });
  expect(await read()).toBe('allow');
  workspace.umwelt(['mode', 'blind']);
  expect(await read()).toBe('deny');
});

test('it exits when idle', async () => {
  const workspace = guarded();
  expect(workspace.umwelt(['serve', '--idle', '0.1']).status).toBe(0);
  expect(existsSync(join(workspace.state(), 'hook.sock'))).toBe(false);
});

test('it steps aside when umwelt is upgraded', async () => {
  const workspace = guarded();
  const copy = join(workspace.top, 'umwelt');
  for (const folder of ['dist', 'vocab']) cpSync(join(PROJECT, folder), join(copy, folder), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));
  const { post, result } = await serving(workspace, [], join(copy, 'dist/umwelt.cjs'));
  utimesSync(join(copy, 'dist/umwelt.cjs'), new Date(), new Date());
  expect((await post('/decide', {})).status).toBe(503);
  expect((await result).status).toBe(0);
});

describeWith(['curl'], '`install --resident`', () => {
  const secret = (workspace) => workspace.event('Read', { file_path: '.env' });
  /** The ordinary hook would leave a server running. */
  const withoutRestart = (command) => command.replace(' --resident', '');

  test('asks the server', async () => {
    const workspace = guarded();
    const command = workspace.install('claude-code', '--resident').replace('umwelt.cjs', 'gone.js');
    await serving(workspace);
    expect(outputOf(await workspace.start('sh', ['-c', command], secret(workspace)).result).reason).toContain(
      'no secrets',
    );
  });

  test('starts one when there is none', async () => {
    const workspace = guarded();
    const command = workspace.install('claude-code', '--resident');
    expect(outputOf(await workspace.start('sh', ['-c', command], secret(workspace)).result).decision).toBe('deny');
    const socket = join(workspace.state(), 'hook.sock');
    await until(() => existsSync(socket));
    // A server also stops when its socket is taken away.
    rmSync(socket);
  });

  test.each([
    ['dies before it answers', ''],
    ['dies half way', 'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{}'],
    ['fails', 'HTTP/1.1 500 Oops\r\ncontent-length: 2\r\n\r\n{}'],
  ])('falls back on the ordinary hook when the server %s', async (_, response) => {
    const workspace = guarded();
    const command = withoutRestart(workspace.install('claude-code', '--resident'));
    const broken = createServer((socket) => socket.once('data', () => socket.end(response))).listen(
      join(workspace.state(), 'hook.sock'),
    );
    const result = await workspace.start('sh', ['-c', command], secret(workspace)).result;
    broken.close();
    expect(outputOf(result).reason).toContain('no secrets');
  });
});
