import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../../world/paths';
import { readText } from '../system/files';
import { homeFolder, PACKAGE_FOLDER } from '../system/folders';
import { type Ecosystem, readKnowledge, type Tooling } from './ecosystems';
import { holdsCredentials, hostsIn, outputOf, registryLines, settingsIn, toolchainsFor } from './machine';

/** A settings file or variable that a tool needs. */
export interface Setting {
  readonly kind: 'file' | 'variable';
  /** A file is from the workspace, from `~`, or absolute. */
  readonly name: string;
  readonly credentials: boolean;
  /** The programs that read it. */
  readonly readers: 'git' | 'installers';
}

/** What a policy for this project must know. Paths are absolute. */
export interface Findings {
  readonly ecosystems: readonly (Ecosystem & { readonly preset: string })[];
  readonly toolchains: readonly string[];
  readonly caches: readonly string[];
  readonly settings: readonly Setting[];
  readonly registries: readonly string[];
  readonly remotes: readonly string[];
  /** Remotes that are folders on this machine. */
  readonly localRemotes: readonly string[];
  readonly ports: readonly number[];
  /** False where the home folder is below /tmp, so that a grant of one would open the other. */
  readonly sharesTmp: boolean;
}

const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

function projectFolders(workspace: string): string[] {
  const inner = readdirSync(workspace, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$|vendor$)/.test(entry.name))
    .map((entry) => join(workspace, entry.name));
  return [workspace, ...inner];
}

/** Each of the tooling's settings that exists here, with its text. */
function settingsOf(tooling: Tooling, readers: Setting['readers'], workspace: string): [Setting, string][] {
  const files = tooling.settings.map((name) => ['file', name, settingsIn(name, workspace)] as const);
  const variables = (tooling.variables ?? []).map(
    (name) => ['variable', name, process.env[name] && `${name}=${process.env[name]}`] as const,
  );
  return [...files, ...variables].flatMap(([kind, name, text]) =>
    text ? [[{ kind, name, readers, credentials: holdsCredentials(text) }, text]] : [],
  );
}

/** A login that names no registry of its own is for the public one, and installing needs none. It stays hidden. */
function isOnlyForPublishing({ name, credentials }: Setting, text: string): boolean {
  return credentials && /^[~/]/.test(name) && hostsIn(registryLines(text).join('\n')).length === 0;
}

function registriesOf(ecosystem: Ecosystem, workspace: string): string[] {
  const lines = settingsOf(ecosystem, 'installers', workspace).flatMap(([, text]) => registryLines(text));
  const answers = (ecosystem.registries ?? [])
    .filter(({ when }) => !when || existsSync(join(workspace, when)))
    .filter(({ unless }) => !unless || !lines.some((line) => new RegExp(unless, 'i').test(line)))
    .map(({ run }) => outputOf(run, workspace));
  return hostsIn([...lines, ...answers].join('\n'));
}

/** Only those that the preset does not name already. */
function cachesOf({ caches = [] }: Ecosystem, preset: string, workspace: string): string[] {
  const granted = readText(join(PACKAGE_FOLDER, 'vocab/presets', `${preset}.umw`)).matchAll(/outside#~([^\s,]+)/g);
  const known = [workspace, ...[...granted].map(([, path]) => homeFolder() + path)];
  return caches
    .flatMap(({ run }) => outputOf(run, workspace).split('\n'))
    .filter((path) => isAbsolute(path) && !isWithin(homeFolder(), path))
    .filter((path) => !known.some((folder) => isWithin(path, folder)));
}

function remotesOf(workspace: string): { remotes: string[]; localRemotes: string[] } {
  const listing = outputOf(['git', 'remote', '-v'], workspace, workspace);
  const urls = unique([...listing.matchAll(/\t(.+?) \((?:fetch|push)\)/g)].map(([, url = '']) => url));
  const asUrl = (url: string): string => url.replace(/^([^/:]+):(?!\/\/)/, 'ssh://$1/');
  const folders = urls
    .filter((url) => hostsIn(asUrl(url)).length === 0)
    .map((url) => resolve(workspace, url.replace(/^file:\/\//, '')));
  return {
    remotes: unique(hostsIn(urls.map(asUrl).join('\n'))),
    // Only a bare repository: another's work tree is not ours to open.
    localRemotes: folders.filter((folder) => existsSync(join(folder, 'HEAD')) && !isWithin(folder, workspace)),
  };
}

/** Ports that the project's own scripts name. */
function portsNamedIn(folders: readonly string[]): number[] {
  const texts = folders.flatMap((folder) =>
    ['package.json', 'Makefile', 'Procfile'].map((name) => settingsIn(name, folder)),
  );
  const ports = texts.join('\n').matchAll(/(?:--port[ =]|\bPORT=|http\.server |runserver )(\d{4,5})\b/g);
  return [...ports].map(([, port]) => Number(port)).filter((port) => port < 65536);
}

export function detect(workspace: string): Findings {
  const knowledge = readKnowledge();
  const folders = projectFolders(workspace);
  const ecosystems = Object.entries(knowledge.ecosystems)
    .filter(([, { markers }]) => markers.some((marker) => folders.some((folder) => existsSync(join(folder, marker)))))
    .map(([preset, ecosystem]) => ({ ...ecosystem, preset }));
  const programs = [knowledge.common, ...ecosystems].flatMap((tooling) => tooling.programs);
  const certificates = knowledge.certificates.filter((name) => isAbsolute(process.env[name] ?? ''));
  const harmless = (kind: Setting['kind'], name: string): Setting => ({
    kind,
    name,
    credentials: false,
    readers: 'installers',
  });
  return {
    ecosystems,
    toolchains: toolchainsFor(programs, workspace, knowledge),
    caches: unique(ecosystems.flatMap((ecosystem) => cachesOf(ecosystem, ecosystem.preset, workspace))),
    settings: [
      ...settingsOf(knowledge.common, 'git', workspace).map(([setting]) => setting),
      ...ecosystems
        .flatMap((ecosystem) => settingsOf(ecosystem, 'installers', workspace))
        .filter(([setting, text]) => !isOnlyForPublishing(setting, text))
        .map(([setting]) => setting),
      ...unique(certificates.map((name) => process.env[name] as string)).map((path) => harmless('file', path)),
      ...certificates.map((name) => harmless('variable', name)),
    ],
    registries: unique(ecosystems.flatMap((ecosystem) => registriesOf(ecosystem, workspace))),
    ...remotesOf(workspace),
    ports: unique([...ecosystems.flatMap(({ ports }) => ports), ...portsNamedIn(folders)]).sort((a, b) => a - b),
    sharesTmp: ![homeFolder(), workspace].some((folder) =>
      ['/tmp', '/private/tmp'].some((tmp) => isWithin(folder, tmp)),
    ),
  };
}
