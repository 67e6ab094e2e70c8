import { connect, createServer, isIP, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

export const LOOPBACK_ADDRESSES: readonly string[] = ['127.0.0.1', '::1'];

/** On each listener. A command must not be able to use up the descriptors of the process that guards it. */
const MAX_CONNECTIONS = 1000;

/** A host without the brackets of an IPv6 address. */
export function bareHost(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/** A connection that fails just closes: its peer, or whoever waits for it, notices that. */
export function tolerant<Stream extends Duplex>(stream: Stream): Stream {
  return stream.on('error', () => {});
}

/** Connects to the first of some IP addresses that answers. No name is looked up. */
export function dial(addresses: readonly string[], port: number): Promise<Socket> {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return new Promise((resolve, reject) => {
    if (found.length === 0) throw new Error('it has no address');
    const socket = connect({
      host: 'checked.invalid',
      port,
      lookup: (_name, _options, answer) => process.nextTick(answer, null, found),
      autoSelectFamily: true,
      // Node abandons an attempt after 250 ms, which a distant server can need.
      autoSelectFamilyAttemptTimeout: 2000,
      noDelay: true,
    });
    socket.on('error', reject).once('connect', () => resolve(socket));
  });
}

export function listen(address: string, port: number): Promise<Server> {
  return new Promise((resolve, reject) => {
    const server = createServer().on('error', reject);
    server.listen(port, address, () => resolve(server));
  });
}

/** Secures a connection to `host`, whose certificate must name it. */
export function secured(socket: Duplex, host: string): Duplex {
  const tls = require('node:tls') as typeof import('node:tls');
  const name = bareHost(host);
  return tolerant(tls.connect({ socket, host: name, servername: isIP(name) ? undefined : name }));
}

function carry(from: Duplex, to: Duplex): void {
  // A client may stop sending and still expect the answer.
  from.allowHalfOpen = true;
  const afterClose = (): unknown => (from.readableEnded ? to.end(() => to.destroy()) : to.destroy());
  if (from.destroyed) afterClose();
  else tolerant(from).once('close', afterClose).pipe(to);
}

/** Joins two connections until both directions have ended, or one side fails. */
export function splice(left: Duplex, right: Duplex): void {
  carry(left, right);
  carry(right, left);
}

/** The listeners and connections of one sandbox, which end together. */
export class Connections {
  readonly #open = new Set<Server | Duplex>();
  #closed = false;

  keep<Kept extends Server | Duplex>(kept: Kept): Kept {
    this.#open.add(kept);
    kept.once('close', () => this.#open.delete(kept));
    if (this.#closed) this.close();
    return kept;
  }

  /** Serves a listener's connections. */
  accept(server: Server, serve: (client: Socket) => void): Server {
    server.on('error', () => {}).maxConnections = MAX_CONNECTIONS;
    return this.keep(server).on('connection', (client) => {
      client.allowHalfOpen = true;
      serve(this.keep(tolerant(client.setNoDelay())));
    });
  }

  close(): void {
    this.#closed = true;
    for (const kept of this.#open) 'destroy' in kept ? kept.destroy() : kept.close();
    this.#open.clear();
  }
}
