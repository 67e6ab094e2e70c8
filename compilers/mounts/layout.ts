import { readlinkSync } from 'node:fs';
import { type Claim, whereOf } from '../../src/query/claims';
import type { Disk } from '../../src/survey/disk';
import { isCreatable } from '../../src/survey/newcomers';
import type { Folder, Missing, Region } from '../../src/survey/survey';
import { childOf, isMangled } from '../../world/listing';
import { isWithin } from '../../world/paths';
import { ACCESS, type Access, decidingClaim } from './access';
import type { Cause, Mount, Narrowing, Place } from './plan';

/** What the mounts so far make of a folder's entries. */
type Surface = 'absent' | 'read-only' | 'writable';

export interface LayoutOptions {
  readonly maxMounts: number;
  /** Whether a folder stays writable although new files in it could break a pattern rule. */
  readonly acceptWeaker: boolean;
  /** The kinds of mount that single files go without, to stay below `maxMounts`. */
  readonly without: 'nothing' | 'grants' | 'restrictions too';
}

interface Obstacle {
  readonly cause: Cause;
  readonly loss: string;
  readonly claim?: Claim;
}

/** Thrown as soon as there are too many mounts. */
export class Crowded extends Error {}

/** Turns a survey into the fewest mounts that grant no more than it shows. */
export class Layout {
  readonly mounts: Mount[] = [];
  readonly pins: string[] = [];
  readonly placeholders: Place[] = [];
  readonly narrowed: Narrowing[] = [];
  private readonly reported = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly options: LayoutOptions,
  ) {}

  /** True if something here would be freed by renaming a folder above it. */
  place(region: Region<Access>, around: Surface): boolean {
    // Each back end has its own /proc.
    if (isWithin(region.path, '/proc')) return false;
    if (region.kind === 'folder') return this.folder(region, around);
    if (region.kind === 'missing') return this.missing(region, around);
    if (region.kind === 'file') return this.file(region, around);
    if (around === 'absent' && region.value !== ACCESS.hidden)
      this.mount({ kind: 'symlink', target: readlinkSync(region.path), ...this.placeOf(region) });
    return false;
  }

  private placeOf({ path, answer, value }: Region<Access>): Place {
    return { path, reason: whereOf(decidingClaim(answer, value)) };
  }

  private mount(mount: Mount): void {
    if (this.mounts.push(mount) > this.options.maxMounts) throw new Crowded();
  }

  /** Once for each cause below one folder. */
  private narrow(region: Region<Access>, { cause, loss, claim }: Obstacle, isWeaker = false): void {
    const { path, answer, value } = region;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (this.reported.has(`${cause} ${claim?.id} ${path.slice(0, end)}`)) return;
    }
    this.reported.add(`${cause} ${claim?.id} ${path}`);
    const grants = isWeaker
      ? []
      : [decidingClaim(answer, value), ...(value > ACCESS.readOnly ? [answer.winner('editable')] : [])];
    const claims = [...new Set([...(claim ? [claim] : []), ...grants].filter(({ rule }) => rule).map(({ id }) => id))];
    this.narrowed.push({ path, cause, loss, claims, isWeaker, reason: whereOf(claim ?? decidingClaim(answer, value)) });
  }

  private file(file: Region<Access>, around: Surface): boolean {
    const { without } = this.options;
    const isRestriction =
      file.value === ACCESS.hidden ? around !== 'absent' : around === 'writable' && file.value < ACCESS.full;
    const claim = decidingClaim(file.answer, file.value);
    if (isRestriction && without === 'restrictions too' && claim.policy.role !== 'protection') {
      this.narrow(
        { ...file, path: this.disk.names.workspace },
        { cause: 'crowded', loss: 'single files are not protected', claim },
        true,
      );
      return false;
    }
    if (file.value === ACCESS.hidden) {
      if (isRestriction) this.mount({ kind: 'masked', ...this.placeOf(file) });
    } else if (file.value === ACCESS.readOnly) {
      if (around !== 'read-only') this.mount({ kind: 'read-only', ...this.placeOf(file) });
    } else if (around === 'read-only' && without !== 'nothing') {
      this.narrow(
        { ...file, path: this.disk.names.workspace },
        { cause: 'crowded', loss: 'too many single files are editable, so they are read-only', claim },
      );
    } else if (around !== 'writable' || isRestriction) {
      this.mount({ kind: 'writable', ...this.placeOf(file) });
      this.narrow(file, { cause: 'file', loss: 'it can be changed only in place, not replaced or removed' });
    }
    return isRestriction;
  }

  private missing(missing: Missing<Access>, around: Surface): boolean {
    const { asFolder } = missing;
    if (around !== 'writable') {
      const granted = [missing, asFolder].find(({ value }) => value >= ACCESS.kept);
      if (granted) this.narrow(granted, { cause: 'missing', loss: 'it does not exist, and cannot be made' });
      else for (const child of asFolder.children) this.place(child, around);
      if (!granted) this.noteNewcomers(asFolder);
      return false;
    }
    const claim = this.forbidding(missing);
    if (claim === undefined) return false;
    this.placeholders.push({ path: missing.path, reason: whereOf(claim) });
    if (isCreatable(missing.answer) || isCreatable(asFolder.answer) || asFolder.children.length > 0) {
      this.narrow(missing, {
        cause: 'placeholder',
        loss: 'it cannot be made, since some path below it must not be',
        claim,
      });
    }
    return true;
  }

  /** A claim that forbids creating the path, or something below it. */
  private forbidding({ answer, asFolder }: Missing<Access>): Claim | undefined {
    if (!isCreatable(answer)) return answer.standing('editable')[0];
    const newcomer = this.disk.newcomer(asFolder.path, 'forbidden');
    if (newcomer) return (newcomer.example?.answer ?? answer).standing('editable')[0];
    return asFolder.children
      .map((child) => (child.kind === 'missing' ? this.forbidding(child) : undefined))
      .find(Boolean);
  }

  /** Why an editable folder cannot simply be writable. */
  private obstacleIn(folder: Folder<Access>, around: Surface): Obstacle | undefined {
    const loss = 'files can be changed only in place, and none made or removed';
    if (folder.value === ACCESS.kept) return { cause: 'undeletable', loss, claim: folder.answer.winner('deletable') };
    const link = folder.children.find(
      ({ kind, path, value }) => kind === 'link' && (value < ACCESS.full || this.disk.restrictedLinks.has(path)),
    );
    if (link)
      return {
        cause: 'link',
        loss: `${loss}, since mounts cannot hold the symlink \`${link.path}\``,
        claim: decidingClaim(link.answer, link.value),
      };
    // What could be made in a folder that no rule spells out could also be made by way of its parent.
    const newcomer =
      around === 'writable' && !folder.isNamed ? undefined : this.disk.newcomer(folder.path, 'forbidden');
    if (!newcomer) return undefined;
    const claim = newcomer.example?.answer.standing('editable')[0];
    if (this.options.acceptWeaker && claim?.policy.role !== 'protection') {
      this.narrow(folder, { cause: 'pattern', loss: 'it holds only for files that exist', claim }, true);
      return undefined;
    }
    return {
      cause: 'pattern',
      loss: `${loss}, since mounts cannot refuse a new \`${newcomer.example?.path ?? 'name'}\``,
      claim,
    };
  }

  private noteNewcomers(folder: Folder<Access>): void {
    const example = folder.isNamed ? this.disk.newcomer(folder.path, 'editable')?.example : undefined;
    if (!example) return;
    this.narrow(folder, {
      cause: 'pattern',
      loss: `new files such as \`${example.path}\` cannot be made`,
      claim: example.answer.winner('editable'),
    });
  }

  private folder(folder: Folder<Access>, around: Surface): boolean {
    const { path, value, children } = folder;
    const isUnsure =
      !folder.isReadable ||
      (!folder.isUniform && children.some((child) => isMangled(child.path) && needsMount(child, value)));
    const obstacle = value >= ACCESS.kept && !isUnsure ? this.obstacleIn(folder, around) : undefined;
    const surface: Surface =
      value === ACCESS.hidden || isUnsure ? 'absent' : value === ACCESS.readOnly || obstacle ? 'read-only' : 'writable';
    if (obstacle) this.narrow(folder, obstacle);
    else if (isUnsure)
      this.narrow(folder, {
        cause: 'unreadable',
        loss: 'what could not be examined is hidden, and nothing can be made',
      });
    else if (surface !== 'writable') this.noteNewcomers(folder);

    // In a private /tmp, a workspace that is merely absent would take writes and lose them.
    const isMounted = surface !== around || (surface === 'absent' && path === this.disk.names.workspace);
    if (isMounted) this.mount({ kind: surface === 'absent' ? 'empty' : surface, ...this.placeOf(folder) });
    const pinIndex = this.pins.length;
    const needsEachEntry =
      value !== ACCESS.hidden &&
      (isUnsure || (obstacle !== undefined && (this.options.without === 'nothing' || obstacle.cause === 'link')));
    if (obstacle && !needsEachEntry)
      this.narrow(folder, { cause: 'crowded', loss: 'too many files for a mount each, so they are read-only' });
    let holdsProtected = false;
    for (const child of needsEachEntry ? this.everyEntry(folder) : children) {
      if (!isMangled(child.path)) holdsProtected = this.place(child, surface) || holdsProtected;
    }
    if (holdsProtected && !isMounted && surface === 'writable') this.pins.splice(pinIndex, 0, path);
    return holdsProtected || isMounted;
  }

  private *everyEntry(folder: Folder<Access>): Generator<Region<Access>> {
    const listed = new Set(folder.children.map((child) => child.path));
    yield* folder.children;
    for (const entry of this.disk.list(folder.path) ?? []) {
      const path = childOf(folder.path, entry.name);
      if (listed.has(path)) continue;
      if (entry.isDirectory()) yield { ...folder, path, children: [], isUniform: true, isNamed: false };
      else yield { kind: entry.isSymbolicLink() ? 'link' : 'file', path, answer: folder.answer, value: folder.value };
    }
  }
}

function needsMount(region: Region<Access>, around: Access): boolean {
  return region.value !== around || (region.kind === 'folder' && !region.isUniform);
}
