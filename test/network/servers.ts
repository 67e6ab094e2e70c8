import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { dial } from '../../src/network/sockets';

const closers = [];

export function closeLater(close) {
  closers.push(close);
}

export function closeAll() {
  for (const close of closers.splice(0)) close();
}

/** Starts a server on loopback and gives its port. */
export async function started(server, port = 0) {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', resolve));
  closeLater(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await started(server);
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Answers with a description of the request. */
export function describeRequest(request, response) {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const { method, url, headers } = request;
    response.end(JSON.stringify({ method, url, headers, body: Buffer.concat(chunks).toString() }));
  });
}

/**
 * A made-up internet. Names resolve from `records`; whatever address the proxy dials is only noted, and the connection
 * goes to the test's own loopback server for that port.
 */
export function madeUpInternet({ records = {}, ports = {}, env = {}, own = [] }) {
  const lookups = [];
  const dialled = [];
  return {
    lookups,
    dialled,
    env,
    ownAddresses: () => own,
    resolve: async (name) => {
      lookups.push(name);
      if (!Object.hasOwn(records, name)) throw Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
      return typeof records[name] === 'function' ? records[name]() : records[name];
    },
    dial: async (addresses, port) => {
      dialled.push({ addresses, port });
      if (!ports[port]) throw Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
      return dial(['127.0.0.1'], ports[port]);
    },
  };
}

/** Allows the listed hosts and `host:port` pairs. */
export function allowing(...allowed) {
  return (host, port) =>
    allowed.includes(host) || allowed.includes(`${host}:${port}`) ? undefined : `\`${host}:${port}\` is not allowed`;
}

/** Sends bytes and gives all that comes back. With `end`, stops sending first; with `linger`, at the first answer or a pause. */
export function exchange(port, bytes, { end = false, linger = false } = {}): Promise<string> {
  return new Promise((resolve) => {
    let received = '';
    const socket = connect(port, '127.0.0.1');
    socket.on('error', () => {}).on('close', () => resolve(received));
    socket.on('data', (chunk) => {
      received += chunk;
    });
    socket[end ? 'end' : 'write'](bytes);
    if (linger)
      socket
        .setTimeout(20)
        .once('timeout', () => socket.end())
        .once('data', () => socket.end());
  });
}

/** Runs a program without blocking this process, whose servers it needs. */
export function execute([program, ...args], options): Promise<{ status: unknown; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(program, args, { ...options, encoding: 'utf8' }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export async function eventually(attempt) {
  for (;;) {
    const result = await attempt();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
