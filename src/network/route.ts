import { isIP, type Socket } from 'node:net';
import { type Address, canonicalHost, formatAddress, isLocalHost } from '../patterns/hosts';
import { codeOf, messageOf } from '../system/failure';
import { Refusal } from './refusal';
import { bareHost, dial, LOOPBACK_ADDRESSES } from './sockets';
import { type Upstream, upstreamFor } from './upstream';

export type Destination = Required<Address>;

/** The policy's word on a canonical host and a port: nothing if it is allowed, else a reason that names the rule. */
export type Judge = (host: string, port: number) => string | undefined;

/** All that the proxy learns from, or does to, the world beyond it. */
export interface Surroundings {
  /** The user's own environment, for its proxy variables. */
  readonly env: NodeJS.ProcessEnv;
  resolve(name: string): Promise<readonly string[]>;
  /** Connects to the first of some IP addresses that answers. */
  dial(addresses: readonly string[], port: number): Promise<Socket>;
  ownAddresses(): readonly string[];
}

export const THIS_MACHINE: Surroundings = {
  env: process.env,
  dial,
  async resolve(name) {
    const { lookup } = require('node:dns/promises') as typeof import('node:dns/promises');
    return (await lookup(name, { all: true })).map(({ address }) => address);
  },
  ownAddresses() {
    const { networkInterfaces } = require('node:os') as typeof import('node:os');
    return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  },
};

/** Cloud metadata services that live outside the link-local ranges: AWS over IPv6, Google over IPv6, Alibaba, Azure. */
const METADATA_SERVICES = ['[fd00:ec2::254]', '[fd20:ce::254]', '100.100.100.200', '168.63.129.16'];

/** Behind a proxy, name servers often stay silent about outside names. */
const PATIENCE_BEHIND_PROXY_MS = 1000;

/** An open connection, to the destination itself or to the user's proxy. */
interface Route {
  readonly socket: Socket;
  readonly upstream?: Upstream;
}

function hostOfAddress(address: string): string | undefined {
  return canonicalHost(address.replace(/%.*/, ''));
}

/** Whoever controls a name's records must not be able to aim it at this machine: such addresses are judged too. */
function permitted(addresses: readonly string[], to: Destination, judge: Judge, around: Surroundings): string[] {
  const guarded = new Set([...METADATA_SERVICES, ...around.ownAddresses().map(hostOfAddress)]);
  const reasons = addresses.map((address) => {
    const host = hostOfAddress(address);
    if (host === undefined) return 'it is no address';
    return isLocalHost(host) || guarded.has(host) ? judge(host, to.port) : undefined;
  });
  const left = addresses.filter((_, index) => reasons[index] === undefined);
  if (left.length > 0 || addresses.length === 0) return left;
  throw new Refusal(403, `\`${to.host}\` resolves to the local address ${addresses[0]}, and ${reasons[0]}`);
}

function fixedAddresses(host: string): readonly string[] | undefined {
  if (host === 'localhost') return LOOPBACK_ADDRESSES;
  return isIP(bareHost(host)) ? [bareHost(host)] : undefined;
}

function resolveIfQuick(name: string, around: Surroundings): Promise<readonly string[]> {
  return new Promise((settle) => {
    setTimeout(settle, PATIENCE_BEHIND_PROXY_MS, []).unref();
    around.resolve(name).then(settle, () => settle([]));
  });
}

async function reach(what: string, connecting: () => Promise<Socket>): Promise<Socket> {
  try {
    return await connecting();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(502, `cannot reach ${what}: ${codeOf(error) ?? messageOf(error)}`);
  }
}

/** Judges a destination, resolves it once, and connects only to addresses that passed. */
export async function openRoute(to: Destination, secure: boolean, judge: Judge, around: Surroundings): Promise<Route> {
  const reason = judge(to.host, to.port);
  if (reason !== undefined) throw new Refusal(403, reason);
  const fixed = fixedAddresses(to.host);
  const upstream = upstreamFor(to, secure, around.env);
  if (!upstream) {
    const socket = await reach(`\`${formatAddress(to)}\``, async () =>
      around.dial(fixed ?? permitted(await around.resolve(to.host), to, judge, around), to.port),
    );
    return { socket };
  }
  // The user's proxy resolves the name for itself, so this check is all that can be done from here.
  if (!fixed) permitted(await resolveIfQuick(to.host, around), to, judge, around);
  const socket = await reach(`your proxy \`${formatAddress(upstream)}\``, async () =>
    around.dial(fixedAddresses(upstream.host) ?? (await around.resolve(upstream.host)), upstream.port),
  );
  return { socket, upstream };
}
