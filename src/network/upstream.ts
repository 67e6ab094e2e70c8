import { BlockList, isIP } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { type Address, canonicalHost, parseAddress } from '../patterns/hosts';
import { Refusal } from './refusal';
import { bareHost } from './sockets';

/** The user's own proxy. Its password stays outside the sandbox. */
export interface Upstream extends Required<Address> {
  readonly secure: boolean;
  /** Names and values in turn, as in `rawHeaders`. */
  readonly headers: readonly string[];
}

function inSubnet(host: string, subnet: string): boolean {
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(subnet) ?? [];
  const version = isIP(network);
  if (version === 0 || isIP(bareHost(host)) !== version || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(bareHost(host), family);
}

/** Whether an entry of `no_proxy` covers a destination, as curl and Go read it. */
function exempts(entry: string, { host, port }: Required<Address>): boolean {
  if (entry === '*' || inSubnet(host, entry)) return true;
  const named = parseAddress(entry.replace(/^\*?\./, ''));
  if (!named || (named.port ?? port) !== port) return false;
  return host === named.host || host.endsWith(`.${named.host}`);
}

function parseUpstream(variable: string, value: string): Upstream {
  const text = value.includes('://') ? value : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const host = url && /^https?:$/.test(url.protocol) ? canonicalHost(url.hostname) : undefined;
  // The value may hold a password, so the message names only the variable.
  if (!url || !host) throw new Refusal(502, `\`${variable}\` outside the sandbox is not an http or https address`);
  const secure = url.protocol === 'https:';
  const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64');
  const headers = url.username || url.password ? ['Proxy-Authorization', `Basic ${login}`] : [];
  return { host, port: Number(url.port || (secure ? 443 : 80)), secure, headers };
}

/** The proxy that the user's environment names for a destination, if any. */
export function upstreamFor(to: Required<Address>, secure: boolean, env: NodeJS.ProcessEnv): Upstream | undefined {
  const variable = [secure ? 'https_proxy' : 'http_proxy', 'all_proxy']
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => env[name]);
  if (!variable || to.host === 'localhost') return undefined;
  const exemptions = (env.no_proxy || env.NO_PROXY || '').split(/[\s,]+/);
  return exemptions.some((entry) => exempts(entry, to)) ? undefined : parseUpstream(variable, env[variable] as string);
}
