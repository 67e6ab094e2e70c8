import { dirname } from 'node:path';
import { isWithin } from '../../world/paths';
import type { Mount } from './plan';

/** Finds the mount that decides what a path is like. */
export class MountTable {
  private readonly byPath: ReadonlyMap<string, Mount>;

  constructor(mounts: readonly Mount[]) {
    this.byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  }

  at(path: string): Mount | undefined {
    return this.byPath.get(path);
  }

  /** The innermost mount at or above a path. */
  holding(path: string): Mount | undefined {
    return this.at(path) ?? this.above(path);
  }

  /** The innermost mount above a path. */
  above(path: string): Mount | undefined {
    return path === '/' ? undefined : this.holding(dirname(path));
  }
}

/** Whether it shows the host's own file or folder. */
export function isBound(mount: Mount | undefined): boolean {
  return mount?.kind === 'read-only' || mount?.kind === 'writable';
}

/** Whether other mounts lie in the one at this index. */
export function holdsMounts(mounts: readonly Mount[], index: number): boolean {
  return isWithin(mounts[index + 1]?.path ?? '', (mounts[index] as Mount).path);
}

/** The writable folders that a back end makes in memory. */
export function scratchFolders(mounts: readonly Mount[]): string[] {
  const hasTmp = mounts.some(({ path, kind }) => path === '/tmp' || (path === '/' && kind === 'writable'));
  return hasTmp ? ['/dev/shm'] : ['/dev/shm', '/tmp'];
}
