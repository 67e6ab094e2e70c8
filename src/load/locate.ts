import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestorsOf, realFolder } from '../../world/paths';
import { Failure } from '../system/failure';
import { entryAt } from '../system/files';

export interface LocateOptions {
  /** The policy file. Without it, one is looked for. */
  readonly policy?: string;
  /** The world file. By default `world.yml` beside the policy, if there is one. */
  readonly world?: string;
  /** The workspace. The policy is looked for only here. */
  readonly workspace?: string;
  /** What relative paths start from, and where the search begins. */
  readonly cwd?: string;
}

/** Absolute paths. */
export interface Location {
  readonly workspace: string;
  readonly policy: string;
  readonly world: string;
  /** Whether it is an error for the world file to be missing. */
  readonly needsWorld: boolean;
}

export const POLICY_NAMES = ['.umwelt/policy.umw', 'policy.umw'];

export function isFile(path: string): boolean {
  const entry = entryAt(path);
  const target = entry?.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
  return entry !== undefined && target?.isDirectory() !== true;
}

/** From a folder up to the top of its work tree, or to the root if it is in none. */
function searchPath(start: string): string[] {
  const folders = [start, ...ancestorsOf(start)];
  const top = folders.findIndex((folder) => isFile(join(folder, '.git')) || isFile(join(folder, '.git/HEAD')));
  return top < 0 ? folders : folders.slice(0, top + 1);
}

function policiesIn(folders: readonly string[]): { workspace: string; policy: string }[] {
  return folders
    .filter((folder) => basename(folder) !== '.umwelt')
    .flatMap((workspace) => POLICY_NAMES.map((name) => ({ workspace, policy: join(workspace, name) })))
    .filter(({ policy }) => isFile(policy));
}

function search(start: string, isPinned: boolean): { workspace: string; policy: string } {
  const near = isPinned ? [start] : searchPath(start);
  let found = policiesIn(near);
  // A work tree without a policy, such as a submodule, falls under the one around it.
  if (found.length === 0 && !isPinned) found = policiesIn(ancestorsOf(near.at(-1) as string));
  const [first, second] = found;
  if (!first)
    throw new Failure(
      `no policy found in \`${start}\`${isPinned ? '' : ' or above it'}`,
      'run `umwelt init`, or pass `--policy FILE`',
    );
  if (second)
    throw new Failure(
      `found two policies: \`${first.policy}\` and \`${second.policy}\``,
      'remove one, or choose with `--policy FILE`',
    );
  return first;
}

export function locate(options: LocateOptions): Location {
  const cwd = resolve(options.cwd ?? '.');
  const start = realFolder(resolve(cwd, options.workspace ?? '.'));
  const { workspace, policy } =
    options.policy === undefined
      ? search(start, options.workspace !== undefined)
      : { workspace: start, policy: inRealFolder(resolve(cwd, options.policy)) };
  const world =
    options.world === undefined ? join(dirname(policy), 'world.yml') : inRealFolder(resolve(cwd, options.world));
  return { workspace, policy, world, needsWorld: options.world !== undefined };
}

export function inRealFolder(path: string): string {
  return entryAt(dirname(path)) ? join(realFolder(dirname(path)), basename(path)) : path;
}
