import { addTo } from '../../src/system/groups';
import { isWithin } from '../../world/paths';
import type { Mount, Plan } from '../mounts/plan';
import { scratchFolders } from '../mounts/table';

/** Some of bubblewrap's arguments, and why they are there. */
export interface Option {
  readonly words: readonly string[];
  readonly reason?: string;
}

export interface Section {
  readonly title: string;
  readonly options: readonly Option[];
}

function isolation(keepsNetwork: boolean): Option[] {
  return [
    { words: ['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'] },
    ...(keepsNetwork ? [] : [{ words: ['--unshare-net'], reason: 'no network' }]),
    { words: ['--cap-drop', 'ALL', '--disable-userns'], reason: 'not even root can undo a mount' },
    { words: ['--die-with-parent', '--as-pid-1'], reason: 'nothing outlives the command' },
  ];
}

function isBelow(path: string, folder: string): boolean {
  return path !== folder && isWithin(path, folder);
}

/**
 * A mount point cannot be renamed, even when a later mount covers it. Covered, it is no boundary either, so files still
 * move between folders.
 */
function pins({ mounts, pins: pinned }: Plan): Option[] {
  const writable = mounts.filter(({ kind }) => kind === 'writable');
  const byRoot = new Map<string, string[]>();
  for (const pin of pinned.toReversed()) {
    const root = writable.findLast(({ path }) => isBelow(pin, path))?.path;
    if (root !== undefined) addTo(byRoot, root, pin);
  }
  return [...byRoot].flatMap(([root, folders]) => [
    { words: ['--ro-bind', root, root] },
    ...folders.map((folder) => ({ words: ['--tmpfs', folder] })),
  ]);
}

function scratch({ mounts, resources }: Plan): Option[] {
  const size = resources.tmpfs === undefined ? [] : ['--size', String(Math.max(1, Math.floor(resources.tmpfs)))];
  return [
    { words: ['--proc', '/proc', '--dev', '/dev'] },
    ...scratchFolders(mounts).map((path) => ({ words: [...size, '--perms', '1777', '--tmpfs', path] })),
  ];
}

function wordsFor(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case 'read-only':
      return ['--ro-bind', path, path];
    case 'writable':
      return [isBelow(path, '/dev') ? '--dev-bind' : '--bind', path, path];
    case 'empty':
      return [...(mount.isShut ? ['--perms', '0444'] : []), '--tmpfs', path];
    case 'staged':
      throw new Error(`no overlay was prepared for ${path}`);
    case 'masked':
      // Binds forbid devices, so opening this fails. An empty file would be read, and committed, as the truth.
      return ['--ro-bind', '/dev/null', path];
    case 'symlink':
      return ['--symlink', mount.target, path];
  }
}

/** Without this, writes to the sandbox's own folders would succeed and be lost. */
function seals({ mounts }: Plan): Option[] {
  const empty = mounts.filter(({ kind }) => kind === 'empty').map(({ path }) => path);
  const root = mounts.some(({ path }) => path === '/') ? [] : ['/'];
  return [...empty, '/proc', '/dev', ...root].map((path) => ({ words: ['--remount-ro', path] }));
}

export interface Extras {
  /** Mounts of umwelt's own, on top of the plan's. */
  readonly supplied?: readonly Option[];
  /** By path: the options that take the place of a mount whose writes are staged. */
  readonly overlays?: ReadonlyMap<string, readonly string[]>;
}

/** bubblewrap's options for a plan, in the order that it must get them. */
export function sectionsFor(plan: Plan, { supplied = [], overlays }: Extras = {}): Section[] {
  const mountOption = (mount: Mount): Option => ({
    words: overlays?.get(mount.path) ?? wordsFor(mount),
    reason: mount.reason,
  });
  const placeholders = plan.placeholders.map((place) => mountOption({ ...place, kind: 'read-only' }));
  const sections = [
    { title: 'Isolation', options: isolation(plan.network) },
    { title: 'Folders that must not be renamed; the mounts below cover these', options: pins(plan) },
    { title: 'The root', options: plan.mounts.filter(({ path }) => path === '/').map(mountOption) },
    { title: 'Private to the sandbox', options: scratch(plan) },
    { title: 'Files', options: plan.mounts.filter(({ path }) => path !== '/').map(mountOption) },
    { title: 'Paths that must stay missing', options: placeholders },
    { title: 'Supplied by umwelt', options: supplied },
    { title: 'Everything else is read-only', options: seals(plan) },
  ];
  return sections.filter(({ options }) => options.length > 0);
}

export function wordsOf(sections: readonly Section[]): string[] {
  return sections.flatMap(({ options }) => options.flatMap(({ words }) => words));
}
