import { dirname } from 'node:path';
import { childOf } from '../../world/listing';
import { resolvePath } from '../../world/paths';
import type { Entity } from '../query/entity';
import { notePlace } from '../query/notes';
import { readNote, writeNote } from '../system/caches';
import { entryAt, stampOf } from '../system/files';
import { Cursor, type Kind } from './cursor';
import type { Disk } from './disk';
import type { Mirror } from './names';
import { CLOCK_SLACK_MS } from './outlines';

/** A remembered search is checked against this many of the shallowest folders, and repeated whole when this old. */
const WATCHED_FOLDERS = 64;
const MAX_AGE_MS = 10 * 60_000;
/** More than these are not worth looking through at every call. */
const FEW = { folders: 8, entries: 400 };
/** Each round follows one more link, and the kernel follows no more than 40 on one path. */
const MAX_ROUNDS = 40;

interface Search {
  readonly links: readonly string[];
  readonly stamps: readonly [folder: string, stamp: string][];
  readonly time: number;
}

/**
 * Finds the symlinks whose names a rule restricts, in any context. Their targets take on those names, so that the
 * restriction holds however the target is reached.
 */
export class LinkFinder {
  private readonly links = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private readonly restrictedKinds = new Map<Kind, boolean>();
  private restricting: Set<number> | undefined;
  private hasNews = false;

  constructor(private readonly disk: Disk) {}

  /** Walks the tree, unless `mayRecall` and the last walk still seems to hold. */
  find(mayRecall: boolean): ReadonlySet<string> {
    const { policy, names } = this.disk;
    const [file, key] = notePlace(policy, 'links');
    const last = mayRecall ? readNote<Search>(file, key) : undefined;
    const isRecent = last !== undefined && Date.now() - last.time < MAX_AGE_MS;
    if (isRecent) {
      for (const link of last.links) this.consider(link);
      const changed = last.stamps.filter(([folder, stamp]) => stampOf(folder) !== stamp).map(([folder]) => folder);
      if (changed.length === 0) return this.links;
      for (const [folder, stamp] of last.stamps) this.stamps.set(folder, stamp);
      const isNew = (folder: string): boolean =>
        !this.stamps.has(folder) && (entryAt(folder)?.ctimeMs ?? 0) >= last.time - CLOCK_SLACK_MS;
      if (this.surelyHoldNoLink(changed, isNew)) return this.links;
      this.walk(changed, isNew);
    }
    const time = isRecent ? last.time : Date.now();
    // A target can hold links of its own, whose names are restricted only now.
    for (let round = 0; !isRecent && round < MAX_ROUNDS && (round === 0 || this.hasNews); round++) {
      this.hasNews = false;
      this.walk([names.workspace, ...(names.git ? [names.git.commonDir] : [])], () => true);
    }
    writeNote(file, key, { links: [...this.links], stamps: [...this.stamps], time });
    return this.links;
  }

  /** Nearly every edit changes a folder, and nearly none makes a link. Seeing that takes no rule, and no new note. */
  private surelyHoldNoLink(roots: readonly string[], mayEnter: (folder: string) => boolean): boolean {
    const folders = new Set([...roots, ...this.disk.names.turningPoints.filter(mayEnter)]);
    let seen = 0;
    for (const folder of folders) {
      if (folders.size > FEW.folders) return false;
      for (const entry of this.disk.list(folder) ?? []) {
        if (entry.isSymbolicLink() || ++seen > FEW.entries) return false;
        if (entry.isDirectory() && mayEnter(childOf(folder, entry.name))) folders.add(childOf(folder, entry.name));
      }
    }
    return true;
  }

  private walk(roots: readonly string[], mayEnter: (folder: string) => boolean): void {
    const { disk } = this;
    const turningPoints = new Set(disk.names.turningPoints);
    const pending = roots.map((path) => ({ path, cursor: Cursor.at(disk.policy, disk.names.all(path)) }));
    for (const path of turningPoints) {
      if (mayEnter(path) && !roots.includes(path) && entryAt(path)?.isDirectory())
        pending.push({ path, cursor: Cursor.at(disk.policy, disk.names.all(path)) });
    }
    for (const { path, cursor } of pending) {
      if (cursor.isSettled && !this.isRestricted(path, cursor, cursor.ordinaryName)) continue;
      if (this.stamps.size < WATCHED_FOLDERS || this.stamps.has(path)) this.stamps.set(path, stampOf(path));
      const outline = disk.outlines.of(path, cursor);
      for (const name of outline?.folders ?? []) {
        const child = childOf(path, name);
        if (!turningPoints.has(child) && mayEnter(child)) pending.push({ path: child, cursor: cursor.enter(name) });
      }
      for (const name of outline?.links ?? []) {
        const [link, inside] = [childOf(path, name), cursor.enter(name)];
        const mayMatter = this.isRestricted(path, cursor, name) || this.isRestricted(link, inside, inside.ordinaryName);
        if (mayMatter || inside.namedEntries.length > 0) this.consider(link);
      }
    }
    disk.outlines.save();
  }

  private isRestricted(folder: string, cursor: Cursor, name: string): boolean {
    const kind = cursor.kindOf(name);
    if (!this.restrictedKinds.has(kind))
      this.restrictedKinds.set(kind, this.restrictionsOn(childOf(folder, name)).length > 0);
    return this.restrictedKinds.get(kind) as boolean;
  }

  /** The compounds of the restrictions that match a path. */
  private restrictionsOn(path: string): number[] {
    const { policy, names } = this.disk;
    this.restricting ??= new Set(
      policy
        .statement<{ compound: number }>('select distinct compound from claims where restricts')
        .all()
        .map((row) => row.compound),
    );
    const matched = names
      .all(path)
      .flatMap((name): number[] => JSON.parse(policy.match({ ...name, facts: { exists: 'true' } })));
    return matched.filter((id) => this.restricting?.has(id));
  }

  /** The paths, relative to a folder, that rules spell out below it. */
  private namedBelow(cursor: Cursor): string[] {
    const named = cursor.namedEntries.flatMap((name) => [
      `/${name}`,
      ...this.namedBelow(cursor.enter(name)).map((rest) => `/${name}${rest}`),
    ]);
    return [`/${cursor.ordinaryName}`, ...named];
  }

  private consider(link: string): void {
    const { policy, names } = this.disk;
    const resolved = this.follow(link);
    if (!resolved || this.isSystemPath(resolved.path)) return;
    const mayBeFolder = entryAt(resolved.path)?.isDirectory() ?? true;
    const below = mayBeFolder ? this.namedBelow(Cursor.at(policy, names.all(link))) : [];
    const addsRestriction = ['', ...below].some((rest) => {
      const already = this.restrictionsOn(resolved.path + rest);
      return this.restrictionsOn(link + rest).some((compound) => !already.includes(compound));
    });
    if (!addsRestriction) return;
    for (const each of resolved.links) this.links.add(each);
    for (const mirror of names.all(link).map((name): Mirror => ({ path: resolved.path, name }))) {
      if (names.add(mirror)) this.hasNews ||= mayBeFolder;
    }
  }

  private follow(link: string): ReturnType<typeof resolvePath> | undefined {
    try {
      const resolved = resolvePath(link, dirname(link));
      return resolved.links.length > 0 ? resolved : undefined;
    } catch {
      // A loop of links leads nowhere.
      return undefined;
    }
  }

  /** A link in the workspace must not hide the system's interpreter or certificates. */
  private isSystemPath(path: string): boolean {
    const name: Entity = this.disk.names.own(path);
    const candidates = name.type === 'outside' ? this.disk.scope.ask(name).candidates('visible') : [];
    return candidates.some(({ claim }) => claim.rule?.file === 'umwelt:base');
  }
}
