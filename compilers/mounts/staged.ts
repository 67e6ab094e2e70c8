import type { Disk } from '../../src/survey/disk';
import type { Folder, Region } from '../../src/survey/survey';
import { isMangled } from '../../world/listing';
import { ACCESS, type Access, decidingClaim } from './access';
import { admittedNewcomer, everyEntry, grantsBelow, isMeantAsFolder, isUnsure, obstacleIn } from './obstacles';

/**
 * How much of a folder an overlay stands for. `whole`: all of it. `entries`: its own files, while its subfolders get
 * mounts. `hiding`: it takes no writes, and only hides more files than mounts could.
 */
export type Extent = 'whole' | 'entries' | 'hiding';

interface Overlay {
  readonly hidden: readonly string[];
  /** What gets a mount of its own on top. */
  readonly mounted: readonly Region<Access>[];
}

/** Start-up grows with the square of the mounts; past this many in one folder, an overlay is quicker. */
const CROWD = 200;
const MOST_ENTRIES = 64;

/** Decides where overlays can say what mounts cannot. */
export class Stager {
  private readonly costs = new WeakMap<Region<Access>, number>();

  constructor(
    private readonly disk: Disk,
    private readonly remade: readonly string[],
  ) {}

  extentFor(folder: Folder<Access>, isInWritable: boolean): Extent | undefined {
    const { disk } = this;
    if (this.isOutOfReach(folder) || (folder.value === ACCESS.hidden && folder.answer.type === 'outside'))
      return undefined;
    const isCrowded = this.costOf(folder) > CROWD;
    if (folder.value >= ACCESS.kept) {
      const holdsKeptFile = folder.children.some(({ kind, value }) => kind === 'file' && value === ACCESS.kept);
      return isCrowded || holdsKeptFile || obstacleIn(disk, folder, isInWritable) ? 'whole' : undefined;
    }
    if (admittedNewcomer(disk, folder)) return 'whole';
    const children = folder.answer.type === 'file' ? folder.children : [];
    const remade = children.filter(({ path }) => this.remade.includes(path));
    if (remade.some(({ kind }) => kind === 'folder')) return 'whole';
    if (remade.length > 0 || children.some((child) => this.isEditableFile(child))) {
      return isCrowded || (disk.list(folder.path)?.length ?? 0) > MOST_ENTRIES ? 'whole' : 'entries';
    }
    return isCrowded ? 'hiding' : undefined;
  }

  overlayOf(top: Folder<Access>, extent: Extent): Overlay {
    const hidden: Region<Access>[] = [];
    const mounted: Region<Access>[] = [];
    const visit = (folder: Folder<Access>): void => {
      const needsEach = folder.value === ACCESS.hidden || extent === 'entries';
      for (const child of needsEach ? everyEntry(this.disk, folder) : folder.children) {
        if (child.kind === 'missing') {
          if (extent === 'hiding') mounted.push(child);
        } else if (child.value === ACCESS.hidden && (child.kind !== 'folder' || this.isClosed(child))) {
          hidden.push(child);
        } else if (this.needsMount(child, extent)) mounted.push(child);
        else if (child.kind === 'folder') visit(child);
      }
    };
    visit(top);
    // A few are better masked: programs then see that their folders are not empty, and do not try to remove them.
    const isMasked = ({ kind }: Region<Access>): boolean => kind !== 'link' && hidden.length <= MOST_ENTRIES;
    return {
      hidden: hidden.filter((region) => !isMasked(region)).map(({ path }) => path),
      mounted: [...mounted, ...hidden.filter(isMasked)],
    };
  }

  /** Whether a hidden folder can go whole, since nothing in it can be seen or made. */
  private isClosed(folder: Folder<Access>): boolean {
    const isGit = folder.path === this.disk.names.git?.commonDir;
    return folder.isUniform && (isGit || !grantsBelow(this.disk, { ...folder, isNamed: true }));
  }

  /** In a folder that is not editable, such a file could not be made, replaced or removed. */
  private isEditableFile(region: Region<Access>): boolean {
    return (
      region.kind !== 'folder' && region.value >= ACCESS.kept && (region.kind !== 'missing' || !isMeantAsFolder(region))
    );
  }

  private needsMount(region: Region<Access>, extent: Extent): boolean {
    if (region.kind === 'link' || isMangled(region.path)) return false;
    const isFolder = region.kind === 'folder';
    if (isFolder && this.isOutOfReach(region)) return true;
    if (extent === 'entries') return isFolder || region.value === ACCESS.readOnly;
    if (extent === 'hiding') {
      const extentBelow = isFolder ? this.extentFor(region, false) : undefined;
      return region.value >= ACCESS.kept || extentBelow === 'whole' || extentBelow === 'entries';
    }
    // Other programs refresh git's index all the time, and a staged copy would lose to them.
    if (isFolder && region.path === this.disk.names.git?.commonDir) return !this.extentFor(region, false);
    const isProtected = decidingClaim(region.answer, region.value).policy.role === 'protection';
    return isProtected && region.value === ACCESS.readOnly && (!isFolder || region.isUniform);
  }

  /** Whether it holds something to hide that cannot be named. */
  private isOutOfReach(folder: Folder<Access>): boolean {
    if (isUnsure(folder)) return true;
    if (folder.value !== ACCESS.hidden || folder.answer.type === 'outside') return false;
    return this.disk.list(folder.path)?.some(({ name }) => isMangled(name)) ?? true;
  }

  /** Roughly how many mounts a folder's contents need, where a crowded subfolder needs one. */
  private costOf(folder: Folder<Access>): number {
    let cost = this.costs.get(folder);
    if (cost !== undefined) return cost;
    cost = 0;
    for (const child of folder.isUniform ? [] : folder.children) {
      const below = child.kind === 'folder' ? this.costOf(child) : 0;
      cost += below > CROWD ? 1 : below + Number(child.kind !== 'missing' && child.value !== folder.value);
    }
    this.costs.set(folder, cost);
    return cost;
  }
}
