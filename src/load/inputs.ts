import { readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestorsOf, isWithin, type ResolvedPath, resolvePath, shownPath } from '../../world/paths';
import type { Source } from '../language/diagnostic';
import { codeOf, Failure, messageOf } from '../system/failure';
import { entryAt, readText, stampOf } from '../system/files';
import { PACKAGE_FOLDER } from '../system/folders';
import { remembered } from '../system/groups';
import { isShippedName, shippedName } from '../system/shipped';

export const MAX_FILE_SIZE = 4 * 2 ** 20;
export const VOCAB_FOLDER: string = join(PACKAGE_FOLDER, 'vocab');

/** Gives the text at an absolute path, or undefined if there is no file. */
export type TextReader = (path: string) => string | undefined;

/**
 * A folder, and what was at each step taken from it: `->` and a link's target, `/` for a folder or file, or nothing if
 * it was missing. While the folder keeps its stamp, none of them can have changed.
 */
type Passage = readonly [folder: string, stamp: string, steps: [path: string, found: string][]];

/** All that a compile depended on. The compiled policy is current for as long as these read the same. */
export interface Dependencies {
  /** Null for a file that was missing. */
  readonly texts: Readonly<Record<string, string | null>>;
  readonly stamps: Readonly<Record<string, string>>;
  /** The folders that `outside` paths lead through. */
  readonly folders: readonly Passage[];
}

export function readFromDisk(path: string): string | undefined {
  try {
    const entry = statSync(path, { throwIfNoEntry: false });
    if (!entry || entry.isDirectory()) return undefined;
    if (!entry.isFile()) throw new Error('it is not a regular file');
    if (entry.size > MAX_FILE_SIZE) throw new Failure(`\`${path}\` is larger than 4 MiB`, 'split it with `@import`');
    return readText(path);
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new Failure(`\`${path}\` is not UTF-8 text`, 'save it as UTF-8');
    throw error instanceof Failure
      ? error
      : new Failure(`cannot read \`${path}\`: ${messageOf(error)}`, 'check the file and its permissions');
  }
}

/** Whether any further change to an entry would give it a new change time. Some volumes count in whole seconds. */
function hasSettled(path: string): boolean {
  const entry = entryAt(path);
  return (
    entry !== undefined &&
    !entry.isSymbolicLink() &&
    Date.now() - entry.ctimeMs > (entry.ctimeMs % 1000 === 0 ? 2500 : 25)
  );
}

function stepAt(path: string): string {
  const entry = entryAt(path);
  return entry?.isSymbolicLink() ? `->${readlinkSync(path)}` : entry ? '/' : '';
}

function isAsItWas([folder, stamp, steps]: Passage): boolean {
  return stampOf(folder) === stamp || steps.every(([path, found]) => stepAt(path) === found);
}

export function areCurrent({ texts, stamps, folders }: Dependencies): boolean {
  return (
    Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp) &&
    Object.entries(texts).every(([path, text]) => (readFromDisk(path) ?? null) === text) &&
    folders.every(isAsItWas)
  );
}

/** Reads what a compile needs, and keeps a record of it. */
export class Inputs {
  readonly texts: Record<string, string | null> = {};
  readonly stamps: Record<string, string> = {};
  private readonly found = new Map<string, string>();
  private readonly passages = new Map<string, Passage>();

  constructor(
    private readonly workspace: string,
    private readonly reader: TextReader = readFromDisk,
  ) {}

  /** `from` stands in for the disk, except for umwelt's own files. */
  read = (path: string, from?: TextReader): Source | undefined => {
    const isShipped = isWithin(path, VOCAB_FOLDER);
    const isStamped = isShipped || (!from && this.reader === readFromDisk && hasSettled(path));
    if (isStamped) this.stamp(path);
    const text = isShipped ? readFromDisk(path) : (from ?? this.reader)(path);
    if (!isShipped && !from) this.texts[path] = text ?? null;
    if (text === undefined) return undefined;
    const shown = shownPath(path, this.workspace);
    const ownName = isShippedName(shown) ? `./${shown}` : shown;
    return { path, name: isShipped ? shippedName(basename(path, '.umw')) : ownName, text };
  };

  stamp(path: string): void {
    this.stamps[path] = stampOf(path);
  }

  resolve = (path: string): ResolvedPath => {
    const resolved = resolvePath(path, '/');
    for (const each of [...resolved.links, resolved.path]) {
      for (const step of [each, ...ancestorsOf(each)].reverse()) {
        if (remembered(this.found, step, () => this.take(step)) === '') break;
      }
    }
    return resolved;
  };

  /** Without the texts that a stamp vouches for, which are slow to read and compare. */
  quickest(): Dependencies {
    const texts = Object.entries(this.texts).filter(([path]) => !Object.hasOwn(this.stamps, path));
    return { ...this.toJSON(), texts: Object.fromEntries(texts) };
  }

  toJSON(): Dependencies {
    return { texts: this.texts, stamps: this.stamps, folders: [...this.passages.values()] };
  }

  private take(step: string): string {
    const folder = dirname(step);
    const open = (): Passage => [folder, hasSettled(folder) ? stampOf(folder) : 'unsettled', []];
    const [, , steps] = remembered(this.passages, folder, open);
    const found = stepAt(step);
    steps.push([step, found]);
    return found;
  }
}
