import { chmodSync, readdirSync } from 'node:fs';
import { RUN_MARKER } from '../../world/listing';
import { type Entry, inspect, isWhiteout, modeOf, sameContents, versionOf } from './entries';
import { remadeFolders } from './opaque';
import type { Layer, Stage, Tools } from './stage';

/** `touch` leaves the contents and the mode as they are. `set-mode` is for folders. */
export type Action = 'create' | 'modify' | 'touch' | 'delete' | 'make-folder' | 'set-mode' | 'remove-folder';

/** One difference between what the command left and the real tree. */
export interface Change {
  readonly action: Action;
  readonly path: string;
  /** The real entry's version, which must still be there when the change is applied. */
  readonly before: string;
  /** The staged file, link or folder. */
  readonly source?: string;
  readonly mode?: number;
  readonly isLink?: boolean;
  /** The outermost removed folder that this deletion is part of. */
  readonly removal?: string;
  /** Whether this deletion makes way for an entry of another kind. */
  readonly makesWay?: boolean;
  /** Why it cannot be applied, whatever the policy says. */
  readonly obstacle?: string;
}

export const CHANGED_OUTSIDE = 'it was changed outside the sandbox while the command ran';
const UNREADABLE = 'its name is not UTF-8, or it cannot be read';

const isNotOurs = (name: string): boolean => !name.startsWith(RUN_MARKER);

/** Reads one layer. The command chose everything in it, so no link is followed and no mode is trusted. */
class LayerReader {
  readonly changes: Change[] = [];
  /** Folders that exist on both sides, with the real names that the upper layer does not mention. */
  private readonly unmentioned = new Map<string, string[]>();
  /** Modes as they were before we made entries readable. Hard links share one. */
  private readonly modes = new Map<bigint, number>();

  constructor(
    private readonly layer: Layer,
    private readonly since: bigint,
  ) {}

  read(tools: Tools): Change[] {
    chmodSync(this.layer.upper, 0o700);
    this.readFolder('', true);
    for (const folder of remadeFolders(this.layer, [...this.unmentioned.keys()], tools)) {
      for (const name of this.unmentioned.get(folder) ?? []) this.remove(this.realPath(`${folder}/${name}`), false);
    }
    return this.changes;
  }

  private realPath(relative: string): string {
    return this.layer.path === '/' ? relative : this.layer.path + relative;
  }

  private conflict(real: Entry | undefined): string | undefined {
    return real !== undefined && real.ctimeNs > this.since ? CHANGED_OUTSIDE : undefined;
  }

  private readFolder(relative: string, isReal: boolean): void {
    const names = readdirSync(this.layer.upper + relative)
      .filter(isNotOurs)
      .sort();
    if (isReal && relative !== '') {
      const mentioned = new Set(names);
      const others = namesIn(this.realPath(relative))?.filter((name) => !mentioned.has(name)) ?? [];
      if (others.length > 0) this.unmentioned.set(relative, others);
    }
    for (const name of names) this.readEntry(`${relative}/${name}`, isReal);
  }

  private readEntry(relative: string, hasRealParent: boolean): void {
    const [source, path] = [this.layer.upper + relative, this.realPath(relative)];
    const staged = inspect(source);
    let real = hasRealParent ? inspect(path) : undefined;
    if (staged === undefined) {
      this.changes.push({ action: 'create', path, source, before: versionOf(real), obstacle: UNREADABLE });
      return;
    }
    if (real !== undefined && (isWhiteout(staged) || real.isDirectory() !== staged.isDirectory())) {
      this.remove(path, !isWhiteout(staged));
      real = undefined;
    }
    if (isWhiteout(staged)) return;
    const mode = this.open(source, staged);
    const isLink = staged.isSymbolicLink();
    const change = { path, source, mode, isLink, before: versionOf(real), obstacle: this.conflict(real) };
    if (staged.isDirectory()) {
      if (real === undefined) this.changes.push({ ...change, action: 'make-folder' });
      else if (modeOf(real) !== mode) this.changes.push({ ...change, action: 'set-mode' });
      this.readFolder(relative, real !== undefined);
    } else if (!staged.isFile() && !staged.isSymbolicLink()) {
      this.changes.push({ ...change, action: 'create', obstacle: 'it is not a file, folder or link' });
    } else if (real === undefined) {
      this.changes.push({ ...change, action: 'create' });
    } else if (modeOf(real) !== mode || !sameContents(source, path)) {
      this.changes.push({ ...change, action: 'modify' });
    } else {
      this.changes.push({ ...change, action: 'touch' });
    }
  }

  private open(source: string, staged: Entry): number {
    const mode = this.modes.get(staged.ino) ?? modeOf(staged);
    const needed = staged.isDirectory() ? 0o700 : 0o400;
    if (!staged.isSymbolicLink() && (mode & needed) !== needed) {
      this.modes.set(staged.ino, mode);
      chmodSync(source, mode | needed);
    }
    return mode;
  }

  /** One whiteout stands for all that the real folder holds, hidden files included. Children come first. */
  private remove(path: string, makesWay: boolean, within?: string): void {
    const real = inspect(path);
    const change = { path, before: versionOf(real), makesWay, removal: within };
    if (!real?.isDirectory()) {
      this.changes.push({ ...change, action: 'delete', obstacle: real ? this.conflict(real) : UNREADABLE });
      return;
    }
    const removal = within ?? path;
    const names = namesIn(path);
    for (const name of names ?? []) this.remove(`${path}/${name}`, makesWay, removal);
    this.changes.push({ ...change, action: 'remove-folder', removal, obstacle: names ? undefined : UNREADABLE });
  }
}

function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).filter(isNotOurs).sort();
  } catch {
    return undefined;
  }
}

/** What the command did, once every process of its sandbox has gone. New folders come before what they hold. */
export function changesIn({ layers, since }: Stage, tools: Tools): Change[] {
  return layers.flatMap((layer) => new LayerReader(layer, BigInt(since)).read(tools));
}
