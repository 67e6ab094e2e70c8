import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Server, Socket } from 'node:net';
import { type Connections, LOOPBACK_ADDRESSES, splice } from './sockets';

/** One network namespace's loopback. */
export interface Loopback {
  /** Its `net` folder under `/proc`. */
  readonly tables: string;
  listen(address: string, port: number): Promise<Server>;
  dial(address: string, port: number): Promise<Socket>;
}

const TICK_MS = 100;
const TICKS_BETWEEN_SCANS = 10;

/** The loopback address at which to reach a listener, by the kernel's spelling of what it is bound to. */
const REACHED_AT: Readonly<Record<string, string>> = {
  '00000000': '127.0.0.1',
  '0100007F': '127.0.0.1',
  '0000000000000000FFFF00000100007F': '127.0.0.1',
  '00000000000000000000000000000000': '127.0.0.1 ::1',
  '00000000000000000000000001000000': '::1',
};

/** For each port on which something listens, the addresses to try. */
async function listenersOf({ tables }: Loopback): Promise<Map<number, string[]>> {
  const texts = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`${tables}/${name}`, 'latin1').catch(() => '')),
  );
  const listeners = new Map<number, string[]>();
  for (const [, bound = '', port = ''] of texts.join('').matchAll(/: (\w+):(\w+) 0+:0000 0A /g)) {
    const addresses = REACHED_AT[bound]?.split(' ');
    if (addresses) listeners.set(Number.parseInt(port, 16), addresses);
  }
  return listeners;
}

/** A scan walks the kernel's whole hash table. These counts cost a hundredth of that, and nearly always change with it. */
function socketCounts({ tables }: Loopback): string {
  const counts = ['sockstat', 'sockstat6'].map((name) => {
    try {
      return /^TCP6?: inuse \d+( orphan \d+ tw \d+)?/m.exec(readFileSync(`${tables}/${name}`, 'latin1'))?.[0];
    } catch {
      return undefined;
    }
  });
  return counts.join();
}

/**
 * Makes allowed ports behave as if two loopbacks were one: whichever side listens on a port, the other gets a stand-in
 * for as long as it does. A port that nobody uses is taken on neither side.
 */
export class PortMirror {
  /** By port: the side with the real listener, and the other side's stand-ins. */
  readonly #mirrored = new Map<number, { readonly owner: Loopback; readonly standIns: readonly Server[] }>();
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    private readonly sides: readonly [Loopback, Loopback],
    private readonly allows: (port: number) => boolean,
    private readonly connections: Connections,
  ) {}

  /** Resolves once the listeners that exist now are mirrored. */
  async start(): Promise<void> {
    const [outside, inside] = this.sides;
    await this.#mirror(outside, inside);
    this.#watch([], 1);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #watch(before: readonly string[], tick: number): void {
    if (this.#stopped) return;
    this.#timer = setTimeout(async () => {
      const now = this.sides.map(socketCounts);
      const due = (side: number): boolean => now[side] !== before[side] || tick % TICKS_BETWEEN_SCANS === 0;
      const [outside, inside] = this.sides;
      if (due(0)) await this.#mirror(outside, inside);
      if (due(1)) await this.#mirror(inside, outside);
      this.#watch(now, tick + 1);
    }, TICK_MS).unref();
  }

  async #mirror(owner: Loopback, other: Loopback): Promise<void> {
    const listeners = await listenersOf(owner);
    for (const [port, mirrored] of this.#mirrored) {
      if (mirrored.owner !== owner || listeners.has(port)) continue;
      for (const standIn of mirrored.standIns) standIn.close();
      this.#mirrored.delete(port);
    }
    for (const [port, addresses] of listeners) {
      if (this.#stopped || this.#mirrored.has(port) || !this.allows(port)) continue;
      const standIns = await this.#standIn(other, port, (client) => this.#relay(client, owner, addresses, port));
      if (standIns.length > 0) this.#mirrored.set(port, { owner, standIns });
    }
  }

  /** No stand-in if the port is in use on that side. IPv6 may simply be off. */
  async #standIn(side: Loopback, port: number, serve: (client: Socket) => void): Promise<Server[]> {
    const standIns: Server[] = [];
    for (const address of LOOPBACK_ADDRESSES) {
      const listener = await side.listen(address, port).catch(() => undefined);
      if (!listener) break;
      standIns.push(this.connections.accept(listener, serve));
    }
    return standIns;
  }

  async #relay(client: Socket, owner: Loopback, addresses: readonly string[], port: number): Promise<void> {
    for (const address of addresses) {
      const server = await owner.dial(address, port).catch(() => undefined);
      if (server) return splice(client, this.connections.keep(server));
    }
    client.destroy();
  }
}
