import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { PACKAGE_FOLDER } from '../system/folders';
import { type Judge, type Surroundings, THIS_MACHINE } from './route';
import { Connections, listen } from './sockets';

export interface AccessOptions {
  readonly judge: Judge;
  /** Called once for each distinct refusal. */
  onRefusal?(reason: string): void;
  readonly surroundings?: Surroundings;
}

/** A sandbox's only way out. */
export interface NetworkAccess {
  readonly proxyPort: number;
  /** Points programs at the proxy. */
  readonly env: Readonly<Record<string, string>>;
  /** Files that the sandbox must be able to read, each at its `target`. */
  readonly files: readonly { readonly source: string; readonly target: string }[];
  close(): void;
}

const FETCH_PRELOAD = join(PACKAGE_FOLDER, 'vocab/preload/fetch.cjs');
const MAX_REPORTED_REFUSALS = 100;

function proxyEnvironment(port: number, preload: string): Record<string, string> {
  const proxy = `http://127.0.0.1:${port}`;
  // The sandbox has a loopback of its own, and a test that starts a server there must reach it.
  const direct = 'localhost,127.0.0.1,::1';
  return {
    http_proxy: proxy,
    HTTP_PROXY: proxy,
    https_proxy: proxy,
    HTTPS_PROXY: proxy,
    no_proxy: direct,
    NO_PROXY: direct,
    NODE_OPTIONS: `--require "${preload.replace(/["\\]/g, '\\$&')}"`,
  };
}

/** Runs the proxy on a listener. `preload` is where the sandbox will see the script that routes Node's `fetch`. */
export function serveProxy(
  listener: Server,
  connections: Connections,
  options: AccessOptions,
  preload = FETCH_PRELOAD,
): NetworkAccess {
  const { judge, surroundings = THIS_MACHINE } = options;
  const reported = new Set<string>();
  const onRefusal = (reason: string): void => {
    if (reported.has(reason) || reported.size >= MAX_REPORTED_REFUSALS) return;
    reported.add(reason);
    options.onRefusal?.(reason);
  };
  let serve: ((client: Socket) => void) | undefined;
  connections.accept(listener, (client) => {
    // Most commands never connect, and need not wait for `node:http` to load.
    serve ??= (require('./proxy') as typeof import('./proxy')).createProxy({
      judge,
      surroundings,
      connections,
      onRefusal,
    });
    serve(client);
  });
  const proxyPort = (listener.address() as AddressInfo).port;
  return {
    proxyPort,
    env: proxyEnvironment(proxyPort, preload),
    files: [{ source: FETCH_PRELOAD, target: preload }],
    close: () => connections.close(),
  };
}

/** A proxy on this machine's own loopback, for a sandbox that shares it and is confined to the proxy's port. */
export async function openLoopbackProxy(options: AccessOptions): Promise<NetworkAccess> {
  return serveProxy(await listen('127.0.0.1', 0), new Connections(), options);
}
