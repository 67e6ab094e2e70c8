import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { remembered } from './groups';

export function homeFolder(): string {
  const { HOME } = process.env;
  return HOME?.startsWith('/') ? HOME : (require('node:os') as typeof import('node:os')).userInfo().homedir;
}

function ownFolder(variable: string, fallback: string): string {
  const chosen = process.env[variable];
  return chosen && isAbsolute(chosen) ? join(chosen, 'umwelt') : join(homeFolder(), fallback, 'umwelt');
}

export function configFolder(): string {
  return ownFolder('XDG_CONFIG_HOME', '.config');
}

/** Holds caches, journals and approved policies. No policy can make it visible. */
export function stateFolder(): string {
  return ownFolder('XDG_STATE_HOME', '.local/state');
}

/** A short file name for a long key. Not collision-proof: whoever reads the file checks the key. */
export function shortName(key: string): string {
  const { imul } = Math;
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < key.length; index++) {
    high = imul(high ^ key.charCodeAt(index), 0x01000193);
    low = imul(low ^ (high >>> 7), 0x85ebca6b);
  }
  return (high >>> 0).toString(36) + (low >>> 0).toString(36);
}

const stateNames = new Map<string, string>();

function stateName(workspace: string): string {
  const label = basename(workspace).replace(/[^\w-]/g, '_');
  return `${label.slice(0, 24)}-${shortName(workspace)}`;
}

/** Where one workspace's state lives. The folder may not exist yet: see `makePrivateFolder`. */
export function workspaceState(workspace: string): string {
  return `${stateFolder()}/${remembered(stateNames, workspace, () => stateName(workspace))}`;
}

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

function findPackage(folder: string): string {
  return existsSync(join(folder, 'vocab')) || folder === '/' ? folder : findPackage(dirname(folder));
}

/** umwelt's own installation: the folder that holds `dist` and `vocab`. */
export const PACKAGE_FOLDER: string = /* @__PURE__ */ (() => findPackage(__dirname))();
