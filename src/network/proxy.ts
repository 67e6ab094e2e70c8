import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { formatAddress, parseAddress } from '../patterns/hosts';
import { codeOf, messageOf } from '../system/failure';
import { Refusal } from './refusal';
import { type Destination, type Judge, openRoute, type Surroundings } from './route';
import { type Connections, secured, splice, tolerant } from './sockets';
import type { Upstream } from './upstream';

interface ProxyOptions {
  readonly judge: Judge;
  readonly surroundings: Surroundings;
  readonly connections: Connections;
  /** Most clients show only the status of a refused tunnel, so the reason needs another way to the user. */
  onRefusal(reason: string): void;
}

/** Headers about one hop. `Host` is among them so that a request cannot name a site other than the one judged. */
const NOT_FORWARDED = ['host', 'connection', 'keep-alive', 'te', 'upgrade', 'expect'];
const ABSOLUTE_URL = /^(https?):\/\/(?:[^/?#\\]*@)?([^/?#]*)([^#]*)/i;
const MAX_HOST_LENGTH = 253;

function forwardedHeaders({ rawHeaders }: IncomingMessage): string[] {
  return rawHeaders.filter((_, index) => {
    const name = (rawHeaders[index & ~1] as string).toLowerCase();
    return !NOT_FORWARDED.includes(name) && !name.startsWith('proxy-');
  });
}

function destinationOf(authority: string, usualPort?: number): Destination {
  const { host, port = usualPort } = parseAddress(authority) ?? {};
  if (host === undefined || port === undefined || host.length > MAX_HOST_LENGTH) {
    throw new Refusal(400, `\`${authority.slice(0, 100)}\` is not a host and port`);
  }
  return { host, port };
}

function askForTunnel(proxy: Duplex, upstream: Upstream, to: Destination): Promise<Duplex> {
  const path = formatAddress(to);
  const headers = ['Host', path, 'Connection', 'keep-alive', ...upstream.headers];
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path, headers, createConnection: () => proxy })
      .on('error', reject)
      .on('connect', ({ statusCode }, tunnel, early) => {
        tunnel.unshift(early);
        if (statusCode === 200) return resolve(tunnel);
        tunnel.destroy();
        reject(new Refusal(502, `your proxy \`${formatAddress(upstream)}\` answered ${statusCode} for \`${path}\``));
      })
      .end();
  });
}

/** A connection that carries bytes to the destination, or, with `upstream`, a proxy that takes the request itself. */
async function connectTo(
  to: Destination,
  tunnel: boolean,
  { judge, surroundings, connections }: ProxyOptions,
): Promise<{ stream: Duplex; upstream?: Upstream }> {
  const { socket, upstream } = await openRoute(to, tunnel, judge, surroundings);
  connections.keep(tolerant(socket));
  const stream = upstream?.secure ? secured(socket, upstream.host) : socket;
  return upstream && tunnel ? { stream: await askForTunnel(stream, upstream, to) } : { stream, upstream };
}

async function forward(incoming: IncomingMessage, response: ServerResponse, options: ProxyOptions): Promise<void> {
  const [, scheme, authority = '', rest = ''] = ABSOLUTE_URL.exec(incoming.url ?? '') ?? [];
  if (!scheme) throw new Refusal(400, 'this is a proxy, and takes only `CONNECT` and whole http or https addresses');
  const secure = scheme.length === 'https'.length;
  const usualPort = secure ? 443 : 80;
  const to = destinationOf(authority, usualPort);
  const { stream, upstream } = await connectTo(to, secure, options);
  if (incoming.socket.destroyed) return void stream.destroy();
  response.once('close', () => stream.destroy());
  const site = to.port === usualPort ? to.host : formatAddress(to);
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request({
      method: incoming.method,
      path: `${upstream ? `http://${site}` : ''}${rest.startsWith('/') ? '' : '/'}${rest}`,
      headers: ['Host', site, 'Connection', 'close', ...forwardedHeaders(incoming), ...(upstream?.headers ?? [])],
      createConnection: () => (secure ? secured(stream, to.host) : stream),
    });
    outgoing.on('response', resolve).on('error', reject);
    incoming.pipe(outgoing.on('close', () => reject(new Error('the server closed the connection'))));
  });
  // Node frames the body afresh, in a way that this client understands.
  const headers = forwardedHeaders(answer).filter(
    (_, index, all) => !/^transfer-encoding$/i.test(`${all[index & ~1]}`),
  );
  response.writeHead(answer.statusCode as number, answer.statusMessage, headers);
  pipeline(answer, response, () => {});
}

async function tunnel(authority: string, client: Duplex, options: ProxyOptions): Promise<void> {
  const { stream } = await connectTo(destinationOf(authority), true, options);
  client.write('HTTP/1.1 200 Connection established\r\n\r\n');
  splice(client, stream);
}

function refuse(client: Duplex, error: unknown, options: ProxyOptions): void {
  const { status, message } =
    error instanceof Refusal ? error : new Refusal(502, `the request failed: ${codeOf(error) ?? messageOf(error)}`);
  if (status === 403) options.onRefusal(message);
  const body = `umwelt: ${message}\n`;
  const head = [
    // pip and git show the status line and drop the body.
    `HTTP/1.1 ${status} ${body
      .slice(0, -1)
      .replace(/[^ -~]/g, '?')
      .slice(0, 500)}`,
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  client.resume().end(`${head.join('\r\n')}\r\n\r\n${body}`);
}

/** An HTTP proxy that asks the judge about every request. The result serves one client's connection. */
export function createProxy(options: ProxyOptions): (client: Socket) => void {
  // Uploads take as long as they take, and the address in the request line is the only one that counts.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false });
  server.on('request', (incoming, response) => {
    forward(incoming, response, options).catch((error) => {
      // Only the response whose turn it is holds the socket.
      if (response.socket) refuse(response.socket, error, options);
      else response.once('socket', (client) => refuse(client, error, options));
      incoming.unpipe().resume();
    });
  });
  server.on('connect', (incoming, client, early) => {
    client.unshift(early);
    tunnel(incoming.url ?? '', client, options).catch((error) => refuse(client, error, options));
  });
  return (client) => server.emit('connection', client);
}
