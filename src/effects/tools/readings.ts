// A tool is not the kernel: it may trim or tidy a path before it opens it. Where that matters, each reading counts.
import { isAbsolute, resolve } from 'node:path';
import { expandHome } from '../../../world/paths';
import type { Action } from '../action';
import type { RoleName } from '../roles';

const PATH_ROLES: readonly RoleName[] = ['load', 'read', 'write', 'change', 'edit', 'delete'];
const PATCH_HEADER = /(\*\*\* (?:\w+ File|Move to):)([^\n]*)/g;

/** The path with `..` taken out of its text, if a link makes that another place. */
function tidied({ cwd, scene }: Action, path: string): string {
  if (!path.includes('..')) return path;
  const tidy = resolve(cwd, path);
  return scene.files.real(tidy) === scene.files.real(isAbsolute(path) ? path : `${cwd}/${path}`) ? path : tidy;
}

function patchReadings(action: Action, patch: string): string[] {
  if (!patch.includes('..')) return [patch];
  const tidy = patch.replace(PATCH_HEADER, (line, header: string, rest: string) => {
    const path = tidied(action, rest.trim());
    return path === rest.trim() ? line : `${header} ${path}`;
  });
  return tidy === patch ? [patch] : [patch, tidy];
}

/** The words that one string in a tool's input may stand for. */
export function readingsOf(action: Action, role: RoleName, word: string): string[] {
  if (role === 'shell' || role === 'globs') return [word];
  const trimmed = word.trim();
  if (role === 'patch') return patchReadings(action, trimmed);
  const expanded = expandHome(trimmed, action.scene.surroundings.home);
  if (!PATH_ROLES.includes(role)) return [expanded];
  // Only a program has a standard stream to call `-`. A blank path is the folder that the tool runs in.
  const paths = [expanded === '-' ? './-' : expanded || '.', ...(trimmed === word ? [] : [word])];
  return [...new Set(paths.flatMap((path) => [path, tidied(action, path)]))];
}
