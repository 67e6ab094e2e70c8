import { type FSWatcher, watch } from 'node:fs';
import { dirname } from 'node:path';
import { heldPaths } from '../../compilers/mounts/host';
import type { Plan } from '../../compilers/mounts/plan';
import { isBound, MountTable } from '../../compilers/mounts/table';
import { entryAt } from '../system/files';

/** Closing an inotify descriptor takes longer than a quick command does, so those go unwatched. */
const DELAY_MS = 50;
const POLL_MS = 250;

/** A new file can get a deleted one's inode number, but not while a mount still holds that. */
function identity(path: string): string | undefined {
  const entry = entryAt(path);
  return entry && `${entry.dev}:${entry.ino}`;
}

/** The mounts that take something away from the mount around them, and whether that one is writable. */
function guards({ mounts, placeholders, traps = [] }: Plan): Map<string, boolean> {
  const table = new MountTable(mounts);
  const isInWritable = (path: string): boolean => table.above(path)?.kind === 'writable';
  const restricting = mounts.filter(({ path, kind }) =>
    kind === 'read-only' ? isInWritable(path) : (kind === 'masked' || kind === 'empty') && isBound(table.above(path)),
  );
  const paths = [...restricting, ...placeholders].map(({ path }) => path);
  return new Map([...paths, ...traps].map((path) => [path, isInWritable(path)]));
}

/**
 * The kernel drops a mount when something outside the sandbox replaces the file under it, as many editors do when they
 * save. The new file would be unprotected, so the sandbox has to end. Make one of these before the sandbox starts.
 */
export class ReplacementWatch {
  private readonly guarded: ReadonlyMap<string, boolean>;
  private readonly originals: Map<string, string | undefined>;
  private readonly watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly plan: Plan) {
    this.guarded = guards(plan);
    this.originals = new Map([...this.guarded.keys()].map((path) => [path, identity(path)]));
  }

  /** To be called once the placeholders are in place. */
  start(onReplaced: (path: string) => void): void {
    for (const path of heldPaths(this.plan)) this.originals.set(path, identity(path));
    const check = (path: string): void => {
      const now = this.guarded.has(path) ? identity(path) : this.originals.get(path);
      if (now !== this.originals.get(path) && (now !== undefined || this.guarded.get(path))) onReplaced(path);
    };
    const checkAll = (): void => {
      for (const path of this.guarded.keys()) check(path);
    };
    this.timer = setTimeout(() => {
      try {
        for (const folder of new Set([...this.guarded.keys()].map(dirname))) {
          this.watchers.push(watch(folder, (_, name) => check(`${folder}/${name}`)));
        }
      } catch {
        // The user's inotify watches are used up.
        this.timer = setInterval(checkAll, POLL_MS);
      }
      checkAll();
    }, DELAY_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }
}
