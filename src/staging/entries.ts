import {
  type BigIntStats,
  chmodSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  rmSync,
} from 'node:fs';

export type Entry = BigIntStats;

const CHUNK = 1 << 16;
const chunks = [Buffer.allocUnsafe(CHUNK), Buffer.allocUnsafe(CHUNK)] as const;

/** What is at a path, with times to the nanosecond. A final link is not followed. */
export function inspect(path: string): Entry | undefined {
  try {
    return lstatSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** An overlay's mark for a deleted name. */
export function isWhiteout(entry: Entry): boolean {
  return entry.isCharacterDevice() && entry.rdev === 0n;
}

/** Files never get their set-id bits. */
export function modeOf(entry: Entry): number {
  return Number(entry.mode) & (entry.isDirectory() ? 0o3777 : 0o777);
}

/** Changes when an entry is edited or replaced, but not when another link to it comes or goes. */
export function versionOf(entry: Entry | undefined): string {
  if (entry === undefined) return 'absent';
  return entry.isDirectory() ? 'folder' : `${entry.ino}:${entry.size}:${entry.mtimeNs}:${entry.mode}`;
}

function sameBytes(left: number, right: number): boolean {
  for (;;) {
    const [ours, theirs] = [readSync(left, chunks[0]), readSync(right, chunks[1])];
    if (chunks[0].compare(chunks[1], 0, theirs, 0, ours) !== 0) return false;
    if (ours === 0) return true;
  }
}

/** Whether two files, or two links, hold the same. */
export function sameContents(left: string, right: string): boolean {
  const [ours, theirs] = [inspect(left), inspect(right)];
  if (!ours || ours.size !== theirs?.size) return false;
  if (ours.isSymbolicLink() && theirs.isSymbolicLink()) return readlinkSync(left) === readlinkSync(right);
  if (!ours.isFile() || !theirs.isFile()) return false;
  const open: number[] = [];
  try {
    for (const path of [left, right]) open.push(openSync(path, 'r'));
    return sameBytes(open[0] as number, open[1] as number);
  } catch {
    return false;
  } finally {
    for (const descriptor of open) closeSync(descriptor);
  }
}

function unlock(folder: Buffer): void {
  chmodSync(folder, 0o700);
  for (const child of readdirSync(folder, { withFileTypes: true, encoding: 'buffer' })) {
    if (child.isDirectory()) unlock(Buffer.concat([folder, Buffer.from('/'), child.name]));
  }
}

/** Removes a folder of ours, whatever modes the command or the kernel left inside. */
export function removeTree(folder: string): void {
  if (!inspect(folder)) return;
  unlock(Buffer.from(folder));
  rmSync(folder, { recursive: true, force: true });
}
