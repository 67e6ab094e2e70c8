import { createServer } from 'node:http';
import { closeAll, execute, started } from '../network/servers';
import { describeWith } from '../support/programs';
import { workspaceWith } from '../support/workspace';
import { capped } from './support';

afterEach(closeAll);

/** Runs in the sandbox. `open` connects to its proxy, and `reply` gives the first line that comes back, if any. */
const CLIENT = `
  const { connect } = require('net'), { once } = require('events');
  const head = 'GET http://localhost:' + process.argv[2] + '/ HTTP/1.1\\r\\nHost: localhost\\r\\n';
  const open = async () => {
    const socket = connect(new URL(process.env.HTTP_PROXY).port, '127.0.0.1').on('error', () => {});
    await once(socket, 'connect');
    return socket;
  };
  const reply = (socket) => new Promise((resolve) =>
    socket.on('data', (data) => resolve(String(data).split('\\r')[0])).on('close', () => resolve('dropped')));
  const request = async (rest) => { const socket = await open(); socket.write(head + rest); return reply(socket); };
  (async () => {
    console.log(await request('A: ' + 'a'.repeat(20000)));
    const endless = await open(), chunk = Buffer.alloc(2 ** 20, 'a');
    endless.write(head + 'A: ');
    for (let count = 0; count < 1024; count++) endless.write(chunk);
    await reply(endless);
    console.log(await request('\\r\\n'));
    for (let count = 0; count < 1000; count++) (await open()).write(head + 'A: ' + 'a'.repeat(16000));
    console.log(await request('\\r\\n'));
    process.exit();
  })();`;

describeWith(['bwrap', 'nsenter'], 'the proxy', () => {
  test('refuses long headers, outlives a gigabyte of them, and drops connections past 1,000', async () => {
    const port = await started(createServer((_, response) => response.end()));
    const { root, env } = workspaceWith({
      'policy.umw': `file { visible: true; } network#localhost:${port} { allow: true; }`,
      'client.cjs': CLIENT,
    });
    const { status, stdout } = await execute(capped('run', '--', 'node', 'client.cjs', String(port)), {
      cwd: root,
      env,
    });
    expect({ status, lines: stdout.trim().split('\n') }).toEqual({
      status: 0,
      lines: [expect.stringContaining(' 431 '), expect.stringContaining(' 200 '), 'dropped'],
    });
  });
});
