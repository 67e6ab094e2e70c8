import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Mount, Plan } from '../../compilers/mounts/plan';
import { entryAt } from '../system/files';

const POLL_MS = 250;

function identity(path: string): string | undefined {
  const entry = entryAt(path);
  // A new file can get a deleted one's inode number, but not while a mount still holds that.
  return entry && `${entry.dev}:${entry.ino}`;
}

/** The mounts that take something away from the mount around them, and whether that one is writable. */
function guards({ mounts, placeholders }: Plan): [path: string, inWritable: boolean][] {
  const kinds = new Map<string, Mount['kind']>(mounts.map(({ path, kind }) => [path, kind]));
  const around = (path: string): Mount['kind'] | undefined =>
    path === '/' ? undefined : (kinds.get(dirname(path)) ?? around(dirname(path)));
  const restricting = mounts.filter(({ path, kind }) => {
    if (kind === 'read-only') return around(path) === 'writable';
    return (kind === 'masked' || kind === 'empty') && (around(path) === 'writable' || around(path) === 'read-only');
  });
  return [...restricting, ...placeholders].map(({ path }) => [path, around(path) === 'writable']);
}

/**
 * The kernel drops a mount when something outside the sandbox replaces the file under it, as many editors do when they
 * save. The new file would be unprotected, so `onReplaced` must end the sandbox. Returns a function that stops watching.
 */
export function watchForReplacement(plan: Plan, onReplaced: (path: string) => void): () => void {
  const byFolder = new Map<string, Map<string, () => void>>();
  for (const [path, inWritable] of guards(plan)) {
    const original = identity(path);
    const checks = byFolder.get(dirname(path)) ?? new Map();
    byFolder.set(dirname(path), checks);
    checks.set(basename(path), () => {
      const now = identity(path);
      if (now !== original && (now !== undefined || inWritable)) onReplaced(path);
    });
  }
  const watchers: FSWatcher[] = [];
  const polled: (() => void)[] = [];
  for (const [folder, checks] of byFolder) {
    try {
      watchers.push(watch(folder, (_, name) => checks.get(name ?? '')?.()).on('error', () => {}));
    } catch {
      // The user's inotify watches are used up.
      polled.push(...checks.values());
    }
  }
  const timer = polled.length > 0 ? setInterval(() => polled.map((check) => check()), POLL_MS) : undefined;
  return () => {
    clearInterval(timer);
    for (const watcher of watchers) watcher.close();
  };
}
