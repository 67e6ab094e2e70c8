import type { Action } from './action';
import { braceTokens, expandBraces } from './braces';
import { isKnown } from './holes';

const PORTS: Readonly<Record<string, number>> = {
  http: 80,
  ws: 80,
  https: 443,
  wss: 443,
  ftp: 21,
  ssh: 22,
  sftp: 22,
  scp: 22,
  git: 9418,
  rsync: 873,
};

export const URL_START = /^[a-z][a-z0-9+.-]*:\/\//i;

export function urlsIn(text: string): string[] {
  return (text.match(/\b[a-z][a-z0-9+]{1,15}:\/\/[^\s"'<>`]+/gi) ?? []).map((url) =>
    url.replace(/[.,;:!?)]{1,8}$/, ''),
  );
}

function readFileUrl(action: Action, rest: string, writes: boolean): void {
  const path = rest.replace(/^\/\/[^/]*/, '').replace(/[?#].*/s, '');
  const decoded = (require('node:querystring') as typeof import('node:querystring')).unescape(path);
  if (decoded.includes('\0') && isKnown(path)) action.unknown('read', `${action.quote(path)} is no path`);
  else action.touch(writes ? 'write' : 'read', decoded, { tree: {} });
}

/** Connects to a URL's host, or reads its file. Without a scheme it is `http`. */
export function visit(action: Action, word: string, { uploads = false, possible = false } = {}): void {
  for (const choice of action.scene.holes.choices(word) ?? [word]) {
    const url = choice.trim().replace(/^view-source:/i, '');
    if (/^file:/i.test(url)) {
      readFileUrl(action, url.slice('file:'.length), uploads);
      continue;
    }
    if (/^(?:about|data):/i.test(url)) continue;
    const [start = '', scheme = 'http'] = /^([a-z][a-z0-9+.-]*):\/+/i.exec(url) ?? [];
    const authority = /^[^/?#]*/.exec(url.slice(start.length))?.[0] ?? '';
    // Clients disagree about where a backslash ends the host, so every reading counts.
    for (const reading of new Set([authority, authority.split('\\')[0] as string])) {
      const host = action.scene.holes.isTame(reading) ? reading.slice(reading.lastIndexOf('@') + 1) : reading;
      action.connect(host.replace(/:$/, ''), PORTS[scheme.toLowerCase().replace(/^.*\+/, '')], possible);
    }
  }
}

/** curl reads `{a,b}` and `[1-9]` in a URL as several. */
export function curlUrls(action: Action, word: string): string[] {
  const ranges = (text: string): string =>
    text.replace(/\[\w+-\w+(?::\d+)?\]/g, (range) =>
      action.scene.holes.unknown(range, /^\[\d/.test(range) ? 'name' : 'word'),
    );
  return expandBraces(braceTokens(word)).map((url) => ranges(url.replace(/[{}]/g, '')));
}

/** The host of `user@host:path`, as ssh, rsync and git write it. */
function remoteHost(word: string): string | undefined {
  return /^(?:[^/:@]*@)?(\[[^\]/]+\]|[^/:@]+):/.exec(word)?.[1];
}

/** Connects if the word names another machine, and says whether it does. */
export function visitRemote(action: Action, word: string): boolean {
  const host = remoteHost(word);
  if (URL_START.test(word)) visit(action, word);
  else if (host !== undefined) action.connect(host, PORTS.ssh);
  return host !== undefined;
}
