import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../world/paths';
import { entryAt, writeAtomically } from '../system/files';
import { inspect, removeTree } from './entries';

/** A file or folder whose writes are held back. */
export interface Subtree {
  readonly path: string;
  /** Paths below it that must seem absent. */
  readonly hidden: readonly string[];
}

export interface Layer {
  /** The real folder. */
  readonly path: string;
  /** Receives the writes. */
  readonly upper: string;
  /** The overlay's own scratch folder. */
  readonly work: string;
  /** A further lower layer, of whiteouts. */
  readonly mask?: string;
  /** An overlay needs a folder, so a lone file is copied into `upper` under this name. */
  readonly file?: string;
}

export interface Stage {
  /** Holds the records of this run, in umwelt's state. */
  readonly folder: string;
  /** Holds the layers. */
  readonly store: string;
  readonly layers: readonly Layer[];
  /** When the run began, in nanoseconds by the file system's clock. */
  readonly since: string;
  readonly dryRun: boolean;
}

/** The paths of the programs that do what Node has no call for. */
export interface Tools {
  readonly bwrap: string;
  readonly cp: string;
  readonly find: string;
  readonly mknod: string;
}

const OVERLAY_MAGIC = 0x794c7630;
const LINKS_PER_FILE = 30_000;

/** The model may be a folder that the launcher has yet to make. */
function makeLike(folder: string, model: string): void {
  mkdirSync(folder);
  chmodSync(folder, (entryAt(model)?.mode ?? 0o755) & 0o3777);
}

/** An overlay shows a folder's mode from its top layer, so the mask's folders copy the real ones. */
function makeMask(mask: string, { path, hidden }: Subtree, mknod: string): void {
  const folders = new Set<string>();
  const mirror = (folder: string): void => {
    if (folders.has(folder)) return;
    if (folder !== path) mirror(dirname(folder));
    mkdirSync(mask + folder.slice(path.length));
    folders.add(folder);
  };
  let whiteout = '';
  for (const [index, each] of hidden.entries()) {
    mirror(dirname(each));
    const name = mask + each.slice(path.length);
    if (index % LINKS_PER_FILE === 0) {
      whiteout = name;
      execFileSync(mknod, [name, 'c', '0', '0'], { stdio: 'pipe' });
    } else linkSync(whiteout, name);
  }
  for (const folder of [...folders].reverse()) chmodSync(mask + folder.slice(path.length), statSync(folder).mode);
}

function layerFor({ path, hidden }: Subtree, base: string): Layer {
  const places = { upper: `${base}.upper`, work: `${base}.work` };
  if (entryAt(path)?.isDirectory() === false) return { ...places, path: dirname(path), file: basename(path) };
  return { ...places, path, mask: hidden.length > 0 ? `${base}.mask` : undefined };
}

/** An overlay's upper layer can lie neither in its lower one nor on another overlay, as a container's files do. */
function storeFor(folder: string, subtrees: readonly Subtree[]): string {
  const real = realpathSync.native(folder);
  const isUsable = statfsSync(real).type !== OVERLAY_MAGIC && !subtrees.some(({ path }) => isWithin(real, path));
  return mkdtempSync(isUsable ? join(real, 'layers-') : '/dev/shm/umwelt-layers-');
}

/** Prepares the layers for one run, in a new folder. */
export function makeStage(folder: string, subtrees: readonly Subtree[], { mknod }: Tools, dryRun: boolean): Stage {
  writeFileSync(join(folder, 'began'), '');
  const since = String(inspect(join(folder, 'began'))?.ctimeNs);
  const store = storeFor(folder, subtrees);
  const layers = subtrees.map((subtree, index) => layerFor(subtree, join(store, String(index))));
  const stage = { folder, store, layers, since, dryRun };
  writeAtomically(join(folder, 'stage.json'), JSON.stringify(stage), { durable: false });
  layers.forEach(({ path, upper, work, mask, file }, index) => {
    mkdirSync(work);
    if (file === undefined) makeLike(upper, path);
    else cpSync(join(path, file), join(upper, file), { preserveTimestamps: true });
    if (mask !== undefined) makeMask(mask, subtrees[index] as Subtree, mknod);
  });
  return stage;
}

/** The stage that an earlier run left in a folder, if it got as far as making one. */
export function stageIn(folder: string): Stage | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, 'stage.json'), 'utf8'));
  } catch {
    return undefined;
  }
}

export function removeStage({ folder, store }: Pick<Stage, 'folder' | 'store'>): void {
  // A stage that is half removed must not be taken for the work of a killed command.
  writeFileSync(join(folder, 'done'), '');
  removeTree(store);
  removeTree(folder);
}
