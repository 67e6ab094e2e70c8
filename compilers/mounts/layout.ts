import { readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { whereOf } from '../../src/query/claims';
import type { Disk } from '../../src/survey/disk';
import type { Folder, Missing, Region } from '../../src/survey/survey';
import { entryAt } from '../../src/system/files';
import { isMangled } from '../../world/listing';
import { isWithin } from '../../world/paths';
import { ACCESS, type Access, decidingClaim } from './access';
import { Narrowings } from './narrowings';
import {
  admittedNewcomer,
  canBeMade,
  everyEntry,
  forbidding,
  grantsAnything,
  grantsBelow,
  IN_PLACE_ONLY,
  isMeantAsFolder,
  isUnsure,
  type Obstacle,
  obstacleIn,
  protectedBelow,
} from './obstacles';
import type { Mount, Place } from './plan';
import type { Extent, Stager } from './staged';

/** What the mounts so far make of a folder's entries. */
type Surface = 'absent' | 'read-only' | 'writable' | 'staged';

export interface LayoutOptions {
  readonly maxMounts: number;
  /** Whether a folder stays writable although new files in it could break a pattern rule. */
  readonly acceptWeaker: boolean;
  /** The kinds of mount that single files go without, to stay below `maxMounts`. */
  readonly without: 'nothing' | 'grants' | 'restrictions too';
  /** Whether a launcher will make missing folders on the host, and remove them again. */
  readonly placeholders: boolean;
  /** Present if overlays can be had. */
  readonly stager?: Stager;
}

/** Thrown as soon as there are too many mounts. */
export class Crowded extends Error {}

/** Turns a survey into the fewest mounts that grant no more than it shows. */
export class Layout {
  readonly mounts: Mount[] = [];
  readonly pins: string[] = [];
  readonly placeholders: Place[] = [];
  readonly scaffolds: string[] = [];
  readonly narrowings = new Narrowings();

  constructor(
    private readonly disk: Disk,
    private readonly options: LayoutOptions,
  ) {}

  /** True if something here would be freed by renaming a folder above it. */
  place(region: Region<Access>, around: Surface): boolean {
    // Each back end has its own /proc.
    if (isWithin(region.path, '/proc') || isMangled(region.path)) return false;
    if (region.kind === 'folder') return this.folder(region, around);
    if (region.kind === 'missing')
      return around === 'writable' ? this.keepMissing(region) : this.letMake(region, around);
    if (region.kind === 'file') return this.file(region, around);
    // Looking at the link also ties a kept plan to its target.
    if (around === 'absent' && region.value !== ACCESS.hidden && entryAt(region.path)) {
      this.mount({ kind: 'symlink', target: readlinkSync(region.path), ...this.placeOf(region) });
    }
    return false;
  }

  private placeOf({ path, answer, value }: Region<Access>): Place {
    return { path, reason: whereOf(decidingClaim(answer, value)) };
  }

  private mount(mount: Mount): void {
    if (this.mounts.push(mount) > this.options.maxMounts) throw new Crowded();
  }

  private file(file: Region<Access>, around: Surface): boolean {
    const { without } = this.options;
    const { path, value, answer } = file;
    const claim = decidingClaim(answer, value);
    const everywhere = { ...file, path: this.disk.names.workspace };
    const isRestriction =
      value === ACCESS.hidden
        ? around !== 'absent'
        : around === 'writable' && (value < ACCESS.full || protectedBelow(this.disk, path) !== undefined);
    if (isRestriction && without === 'restrictions too' && claim.policy.role !== 'protection') {
      this.narrowings.add(everywhere, { cause: 'crowded', loss: 'single files are not protected', claim }, true);
      return false;
    }
    if (value === ACCESS.hidden) {
      if (isRestriction) this.mount({ kind: 'masked', ...this.placeOf(file) });
    } else if (value === ACCESS.readOnly) {
      if (around !== 'read-only') this.mount({ kind: 'read-only', ...this.placeOf(file) });
    } else if (around === 'read-only' && without !== 'nothing') {
      const loss = 'too many single files are editable, so they are read-only';
      this.narrowings.add(everywhere, { cause: 'crowded', loss, claim });
    } else if (around !== 'writable' || isRestriction) {
      this.mount({ kind: 'writable', ...this.placeOf(file) });
      this.narrowings.add(file, { cause: 'file', loss: 'it can be changed only in place, not replaced or removed' });
    }
    return isRestriction;
  }

  /** Plans a missing folder as if it were there, which it will be for the length of the run. */
  private scaffold(missing: Missing<Access>, around: Surface): boolean {
    this.scaffolds.push(missing.path);
    const loss = 'it is made as a folder before the command starts';
    this.narrowings.addStandIn(this.placeOf(missing), loss);
    return this.folder(missing.asFolder, around);
  }

  /** A missing path in a folder that takes no writes. */
  private letMake(missing: Missing<Access>, around: Surface): boolean {
    if (!grantsAnything(this.disk, missing)) {
      // A killed run may have left a placeholder here. Holding it for a while is what removes it.
      if (this.options.placeholders && entryAt(missing.path) && canBeMade(missing.path))
        this.scaffolds.push(missing.path);
      return false;
    }
    if (this.options.placeholders && isMeantAsFolder(missing) && canBeMade(missing.path)) {
      return this.scaffold(missing, around);
    }
    const granted = [missing, missing.asFolder].find(({ value }) => value >= ACCESS.kept);
    if (granted) this.narrowings.add(granted, { cause: 'missing', loss: 'it does not exist, and cannot be made' });
    else {
      for (const child of missing.asFolder.children) this.place(child, around);
      this.noteNewcomers(missing.asFolder);
    }
    return false;
  }

  /** A missing path in a writable folder. */
  private keepMissing(missing: Missing<Access>): boolean {
    const claim = forbidding(this.disk, missing);
    if (claim === undefined || !canBeMade(missing.path)) return false;
    // A repository needs the files that are protected, and one made without them could point git elsewhere.
    if (!missing.path.endsWith('/.git') && grantsBelow(this.disk, missing.asFolder)) this.scaffold(missing, 'writable');
    else {
      const placeholder = { path: missing.path, reason: whereOf(claim) };
      this.placeholders.push(placeholder);
      const loss = 'it cannot be made, since some path below it must not be';
      if (missing.value >= ACCESS.kept) this.narrowings.addStandIn(placeholder, loss);
    }
    return true;
  }

  private obstacleIn(folder: Folder<Access>, around: Surface): Obstacle | undefined {
    const { disk, options } = this;
    const obstacle = obstacleIn(disk, folder, around === 'writable');
    if (obstacle?.cause === 'pattern' && options.acceptWeaker && obstacle.claim?.policy.role !== 'protection') {
      this.narrowings.add(folder, { ...obstacle, loss: 'it holds only for files that exist' }, true);
    } else if (obstacle) return obstacle;
    for (const child of options.placeholders ? [] : folder.children) {
      const claim = child.kind === 'missing' ? forbidding(disk, child) : undefined;
      if (claim)
        return { cause: 'placeholder', loss: `${IN_PLACE_ONLY}, since \`${child.path}\` must stay missing`, claim };
    }
    return undefined;
  }

  private noteNewcomers(folder: Folder<Access>): void {
    const example = admittedNewcomer(this.disk, folder);
    if (!example) return;
    const loss = `new files such as \`${example.path}\` cannot be made`;
    this.narrowings.add(folder, { cause: 'pattern', loss, claim: example.answer.winner('editable') });
  }

  private stage(folder: Folder<Access>, stager: Stager, extent: Extent): void {
    const { hidden, mounted } = stager.overlayOf(folder, extent);
    this.mount({ kind: 'staged', hidden, takesWrites: extent !== 'hiding', ...this.placeOf(folder) });
    for (const region of mounted) this.place(region, 'staged');
  }

  private folder(folder: Folder<Access>, around: Surface): boolean {
    const { path, value, children } = folder;
    const { stager, without } = this.options;
    const extent = stager?.extentFor(folder, around === 'writable');
    if (stager && extent) {
      this.stage(folder, stager, extent);
      return true;
    }
    const isBlind = isUnsure(folder);
    const obstacle = value >= ACCESS.kept && !isBlind ? this.obstacleIn(folder, around) : undefined;
    const surface: Surface =
      value === ACCESS.hidden || isBlind ? 'absent' : value === ACCESS.readOnly || obstacle ? 'read-only' : 'writable';
    if (obstacle) this.narrowings.add(folder, obstacle);
    else if (isBlind) {
      this.narrowings.add(folder, {
        cause: 'unreadable',
        loss: 'what could not be examined is hidden, and nothing can be made',
      });
    } else if (surface !== 'writable') this.noteNewcomers(folder);

    // In a private /tmp, the workspace and the folders around it would take writes and lose them if merely absent.
    const { workspace } = this.disk.names;
    const needsSeal = path === workspace || (dirname(path) === '/tmp' && isWithin(workspace, path));
    const isMounted = surface !== around || (surface === 'absent' && needsSeal);
    if (isMounted) this.mount({ kind: surface === 'absent' ? 'empty' : surface, ...this.placeOf(folder) });
    const pinIndex = this.pins.length;
    // The subfolders of one that is read-only for a reason of its own stay writable, however many mounts that takes.
    const isLocal = obstacle?.cause === 'link' || obstacle?.cause === 'placeholder';
    const needsEachEntry = value !== ACCESS.hidden && (isBlind || (obstacle && (without === 'nothing' || isLocal)));
    if (obstacle && !needsEachEntry) {
      this.narrowings.add(folder, { cause: 'crowded', loss: 'too many files for a mount each, so they are read-only' });
    }
    let holdsProtected = false;
    for (const child of needsEachEntry ? everyEntry(this.disk, folder) : children) {
      holdsProtected = this.place(child, surface) || holdsProtected;
    }
    if (holdsProtected && !isMounted && surface === 'writable') this.pins.splice(pinIndex, 0, path);
    return holdsProtected || isMounted;
  }
}
