import { closeSync, openSync } from 'node:fs';
import { type AccessOptions, type NetworkAccess, serveProxy } from './access';
import { Keeper } from './keeper';
import { type Loopback, PortMirror } from './ports';
import { Connections, dial, listen } from './sockets';

interface NamespaceOptions extends AccessOptions {
  /** Whether any `localhost` port could be allowed. The judge says which. */
  readonly localPorts: boolean;
  /** Runs the rest of its arguments in new user and network namespaces, with loopback up and nothing else changed. */
  readonly isolate: readonly string[];
  /** The path of util-linux's `nsenter`. */
  readonly nsenter: string;
}

interface NetworkNamespace extends NetworkAccess {
  /** Put this before the sandbox's command line, which must then make no network namespace of its own. */
  readonly enter: readonly string[];
}

const PRELOAD_INSIDE = '/dev/umwelt-fetch.cjs';

const HOST: Loopback = { tables: '/proc/self/net', listen, dial: (address, port) => dial([address], port) };

/** The capability lets a stand-in take a port below 1024, in the new namespace alone. */
export const ISOLATING_ARGUMENTS = {
  bwrap: '--unshare-user --unshare-net --cap-add CAP_NET_BIND_SERVICE --dev-bind / / --'.split(' '),
  nsjail: [
    ...'--really_quiet --time_limit 0 --nice_level 0 --disable_rlimits --keep_env --pass_fd 3'.split(' '),
    ...'--cap CAP_NET_BIND_SERVICE --disable_clone_newpid --disable_clone_newns --chroot / --disable_proc --'.split(
      ' ',
    ),
  ],
} as const;

/** Makes a Linux network namespace that holds only a loopback, with the proxy and the allowed local ports on it. */
export async function openNetwork(options: NamespaceOptions): Promise<NetworkNamespace> {
  const keeper = new Keeper(options.isolate);
  const connections = new Connections();
  const access = serveProxy(await keeper.listen('127.0.0.1', 0), connections, options, PRELOAD_INSIDE);
  // Descriptors outlive the keeper, and unlike its process id they cannot come to mean another namespace.
  const descriptors = ['user', 'net'].map((kind) => openSync(`/proc/${keeper.pid}/ns/${kind}`, 'r'));
  const [user, net] = descriptors.map((descriptor) => `/proc/${process.pid}/fd/${descriptor}`);
  const inside: Loopback = {
    tables: `/proc/${keeper.pid}/net`,
    listen: (address, port) => keeper.listen(address, port),
    dial: (address, port) => keeper.dial(address, port),
  };
  const allows = (port: number): boolean => port !== access.proxyPort && options.judge('localhost', port) === undefined;
  const mirror = new PortMirror([HOST, inside], allows, connections);
  if (options.localPorts) await mirror.start();
  else keeper.close();
  return {
    ...access,
    enter: [options.nsenter, `--user=${user}`, `--net=${net}`, '--preserve-credentials', '--'],
    close() {
      mirror.stop();
      keeper.close();
      access.close();
      for (const descriptor of descriptors.splice(0)) closeSync(descriptor);
    },
  };
}
