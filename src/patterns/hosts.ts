export interface Address {
  /** Lower case and punycode, without a final dot. An IPv6 address keeps its brackets. */
  readonly host: string;
  readonly port?: number;
}

const LOOPBACK =
  /^(?:(?:.+\.)?localhost|localhost\.localdomain|ip6-(?:localhost|loopback)|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const LINK_LOCAL = /^(?:169\.254\.\d+\.\d+|\[fe[89ab][0-9a-f]:.*)$/;
const MAPPED_IPV4 = /^\[::ffff:([0-9a-f]+):([0-9a-f]+)\]$/;
const ALREADY_CANONICAL = /^(?:(?!xn--)[a-z0-9_-]+\.)*(?!xn--)[a-z][a-z0-9-]*$/;

function parseHost(text: string): string | undefined {
  if (ALREADY_CANONICAL.test(text)) return text;
  const bracketed = text.includes(':') && !text.startsWith('[') ? `[${text}]` : text;
  if (/[\s/\\@?#*]|\]./.test(bracketed) || !URL.canParse(`http://${bracketed}`)) return undefined;
  const host = new URL(`http://${bracketed}`).hostname.replace(/\.+$/, '');
  const halves = MAPPED_IPV4.exec(host)?.slice(1);
  return (
    halves
      ?.map((hex) => Number.parseInt(hex, 16))
      .map((half) => `${half >> 8}.${half & 255}`)
      .join('.') ?? host
  );
}

/** The one spelling of a host name or IP address; undefined if it is neither. */
export function canonicalHost(text: string): string | undefined {
  const host = parseHost(text);
  if (!host) return undefined;
  return LOOPBACK.test(host) ? 'localhost' : host;
}

/** Reads `host` or `host:port`. */
export function parseAddress(text: string): Address | undefined {
  const [, name = text, digits] = /^([^:]*|\[.*\]):(\d+)$/.exec(text) ?? [];
  const host = canonicalHost(name);
  if (host === undefined) return undefined;
  if (digits === undefined) return { host };
  const port = Number(digits);
  return port >= 1 && port <= 65_535 ? { host, port } : undefined;
}

export function formatAddress({ host, port }: Address): string {
  return port === undefined ? host : `${host}:${port}`;
}

/** Whether a canonical host is this machine or its link: only a grant that names it, or a bare one, reaches it. */
export function isLocalHost(host: string): boolean {
  return host === 'localhost' || LINK_LOCAL.test(host);
}
