// What the user's machine and configuration say about the tools that a project needs.
import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome, isWithin } from '../../world/paths';
import { formatAddress, isLocalHost, parseAddress } from '../patterns/hosts';
import { hostProgram } from '../sandbox/programs';
import { entryAt } from '../system/files';
import { homeFolder } from '../system/folders';
import type { Knowledge } from './ecosystems';

/** A sandbox sees these anyway. */
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/System'];
const DEFAULT_PORTS: Readonly<Record<string, number>> = { http: 80, https: 443, git: 9418, ssh: 22 };
const NAMES_REGISTRY = /registry|index|find[-_]links|GOPROXY|^\s+\w+:\/\//i;
const CREDENTIAL = /(_auth|token|password|secret|extraheader|_key)\w*["']?\s*[=:]|:\/\/[^/\s@]*(:|\w{20})[^/\s@]*@/i;

export function holdsCredentials(text: string): boolean {
  return CREDENTIAL.test(text);
}

/** What a command prints; nothing if it is missing, fails or takes long. A project's own programs are never run. */
export function outputOf([name, ...args]: readonly [string, ...string[]], workspace: string, cwd = '/'): string {
  const program = hostProgram(name, workspace);
  if (!program) return '';
  const { status, stdout } = spawnSync(program, args, { cwd, encoding: 'utf8', timeout: 10_000 });
  return status === 0 ? stdout : '';
}

/** The text of a settings file; undefined if there is no such file. */
export function settingsIn(file: string, workspace: string): string | undefined {
  const path = resolve(workspace, expandHome(file, homeFolder()));
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : undefined;
}

export function registryLines(settings: string): string[] {
  return settings.split(/\r?\n/).filter((line) => !/^\s*[#;]/.test(line) && NAMES_REGISTRY.test(line));
}

/** The `network` id of each URL in a text. It never holds a login. A service on this machine keeps its port. */
export function hostsIn(text: string): string[] {
  const urls = text.matchAll(/\b(https?|git|ssh):\/\/(?:[^/\s]*@)?([^/\s"',|?#]+)/g);
  return [...urls].flatMap(([, scheme = '', authority = '']) => {
    const address = parseAddress(authority);
    if (!address) return [];
    const port = isLocalHost(address.host) ? (address.port ?? DEFAULT_PORTS[scheme]) : undefined;
    return formatAddress({ host: address.host, port });
  });
}

function installationOf(path: string, { managers, shared }: Knowledge): string {
  const manager = managers.find((name) => path.includes(`/${name}/`));
  if (manager) return path.slice(0, path.indexOf(`/${manager}/`) + manager.length + 1);
  const isShared = (folder: string): boolean =>
    isWithin(homeFolder(), folder) || dirname(folder) === '/' || shared.includes(basename(folder));
  const folder = dirname(path);
  if (basename(folder) !== 'bin') return isShared(folder) ? path : folder;
  const prefix = dirname(folder);
  return !isShared(prefix) && ['lib', 'libexec'].some((name) => entryAt(join(prefix, name))) ? prefix : folder;
}

/** The folders that must be visible for these programs to start. */
export function toolchainsFor(programs: readonly string[], workspace: string, knowledge: Knowledge): string[] {
  const links = programs.flatMap((name) => hostProgram(name, workspace) ?? []);
  const folders = [...links, ...links.map((link) => realpathSync(link))]
    .filter((path) => ![...SYSTEM, workspace].some((folder) => isWithin(path, folder)))
    .map((path) => installationOf(path, knowledge));
  return [...new Set(folders)].filter(
    (folder, _, all) => !all.some((other) => other !== folder && isWithin(folder, other)),
  );
}
