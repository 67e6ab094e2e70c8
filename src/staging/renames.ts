import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { groupBy } from '../system/groups';
import type { Change } from './changes';
import { inspect, sameContents } from './entries';

type Rename = readonly [from: Change, to: Change];

const LARGEST_COMPARED = 1n << 20n;
const MOST_COMPARISONS = 40_000;

/** A moved file keeps its size and its time of modification. */
function signature(path: string): string {
  const entry = inspect(path);
  return `${entry?.size}:${entry?.mtimeNs}`;
}

function movedUnchanged(vanished: readonly Change[], written: readonly Change[]): Rename[] {
  const bySignature = groupBy(vanished, ({ path }) => signature(path));
  const byName = groupBy(vanished, ({ path }) => `${signature(path)}/${basename(path)}`);
  return written.flatMap((to): Rename[] => {
    const key = signature(to.source as string);
    const candidates = [...(byName.get(`${key}/${basename(to.path)}`) ?? bySignature.get(key) ?? [])];
    const isOrigin = (from: Change): boolean => from !== to && sameContents(from.path, to.source as string);
    const origins = candidates.length * written.length > MOST_COMPARISONS ? candidates.slice(0, 1) : candidates;
    return origins.filter(isOrigin).map((from) => [from, to]);
  });
}

function linesOf(path: string): Set<string> {
  const entry = inspect(path);
  if (!entry?.isFile() || entry.size > LARGEST_COMPARED) return new Set();
  try {
    return new Set(readFileSync(path, 'latin1').split('\n').filter(Boolean));
  } catch {
    return new Set();
  }
}

/** As in git, a new file that has half of a deleted one's lines is taken for that file, moved and edited. */
function movedAndEdited(deleted: readonly Change[], written: readonly Change[]): Rename[] {
  if (deleted.length === 0 || written.length === 0) return [];
  if (deleted.length * written.length > MOST_COMPARISONS) {
    const byName = groupBy(deleted, ({ path }) => basename(path));
    return written.flatMap(
      (to) =>
        byName
          .get(basename(to.path))
          ?.slice(0, 1)
          .map((from): Rename => [from, to]) ?? [],
    );
  }
  const origins = deleted.map((from) => ({ from, lines: [...linesOf(from.path)] }));
  return written.flatMap((to) => {
    const kept = linesOf(to.source as string);
    return origins
      .filter(({ lines }) => lines.length > 0 && lines.filter((line) => kept.has(line)).length * 2 >= lines.length)
      .map(({ from }): Rename => [from, to]);
  });
}

/** An overlay records a rename as a deletion and an unrelated write. This pairs them again, erring towards pairing. */
export function renamesAmong(changes: readonly Change[], isReadable: (path: string) => boolean): Rename[] {
  const written = changes.filter(({ action }) => action === 'create' || action === 'modify');
  if (written.length === 0) return [];
  // Comparing with a hidden file would tell the command whether it had guessed the contents.
  const vanished = changes.filter(
    ({ action, path }) => (action === 'delete' || action === 'modify') && isReadable(path),
  );
  if (vanished.length === 0) return [];
  const exact = movedUnchanged(vanished, written);
  const paired = { from: new Set(exact.map(([from]) => from)), to: new Set(exact.map(([, to]) => to)) };
  const deleted = vanished.filter((change) => change.action === 'delete' && !paired.from.has(change));
  return [
    ...exact,
    ...movedAndEdited(
      deleted,
      written.filter((change) => !paired.to.has(change)),
    ),
  ];
}
