import { constants, lstatSync, type Stats } from 'node:fs';
import { binding, IS_NODE_20 } from './internals';

/** What umwelt asks about a file, folder or link. */
export type Entry = Pick<
  Stats,
  | 'dev'
  | 'mode'
  | 'nlink'
  | 'uid'
  | 'ino'
  | 'size'
  | 'mtimeMs'
  | 'ctimeMs'
  | 'isFile'
  | 'isDirectory'
  | 'isSymbolicLink'
>;

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK } = constants;

class BareEntry implements Entry {
  readonly dev: number;
  readonly mode: number;
  readonly nlink: number;
  readonly uid: number;
  readonly ino: number;
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;

  /** `fields` are in Node's own order. */
  constructor(fields: Float64Array) {
    this.dev = fields[0] as number;
    this.mode = fields[1] as number;
    this.nlink = fields[2] as number;
    this.uid = fields[3] as number;
    this.ino = fields[7] as number;
    this.size = fields[8] as number;
    this.mtimeMs = (fields[12] as number) * 1e3 + (fields[13] as number) / 1e6;
    this.ctimeMs = (fields[14] as number) * 1e3 + (fields[15] as number) / 1e6;
  }

  isFile(): boolean {
    return (this.mode & S_IFMT) === S_IFREG;
  }

  isDirectory(): boolean {
    return (this.mode & S_IFMT) === S_IFDIR;
  }

  isSymbolicLink(): boolean {
    return (this.mode & S_IFMT) === S_IFLNK;
  }
}

/** Node 20 makes four dates for each entry, which takes twice as long as the system call. */
const handle = IS_NODE_20 && Number.parseInt(process.version.slice(4), 10) >= 19 ? binding('fs') : undefined;

/** What is at a path, without following a final link; undefined if nothing can be reached there. */
export function unobservedEntryAt(path: string): Entry | undefined {
  try {
    if (!handle || path.includes('\0')) return lstatSync(path, { throwIfNoEntry: false });
    const fields = handle.lstat(path, false, undefined, false);
    return fields && new BareEntry(fields);
  } catch {
    // A file on the way, or a folder that may not be entered.
    return undefined;
  }
}
