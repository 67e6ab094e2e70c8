import { accessSync, constants, readlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { ancestorsOf, isWithin } from '../../world/paths';
import { entryAt } from '../system/files';
import type { PathEffect } from './effect';
import { entriesOf, targetAt } from './entries';
import type { Budget } from './limits';
import { hasWildcard, unescapeWildcards, wildcard } from './wildcard';

const MAX_LINKS = 40;
const MAX_NAME = 255;

/** The disk as a command of the line may find it: what is there now, and what earlier commands may have done. */
export class Files {
  private readonly made = new Map<string, Set<string>>();
  private readonly removed = new Set<string>();
  /** What is written other than as a folder. */
  private readonly written = new Set<string>();
  private readonly links = new Map<string, string>();
  private readonly linksOnDisk = new Map<string, string | undefined>();
  private readonly copies = new Map<string, string>();
  /** Most lines never look back, so changes are only worked out when one does. */
  private readonly pending: PathEffect[] = [];

  private removes = false;
  /** The folders that `mktemp` has made, as it printed them. */
  readonly temporary = new Set<string>();
  /** What git and search tools ignore now may not be what they will. */
  changesIgnores = false;

  constructor(private readonly budget: Budget) {}

  note(effect: PathEffect): void {
    if (effect.kind === 'write' && effect.from !== undefined) {
      this.copies.set(this.resolve(effect.path, false), this.origin(this.resolve(effect.from, false)));
    }
    if (effect.kind === 'read') return;
    this.pending.push(effect);
    if (effect.kind === 'delete') this.removes = true;
    if (effect.path.endsWith('ignore') || effect.path.endsWith('/info/exclude')) this.changesIgnores = true;
  }

  noteLink(path: string, target: string): void {
    this.links.set(this.resolve(path, false), target);
    this.pending.push({ kind: 'write', path });
  }

  /** Grows whenever the line writes a path that it had not written before. */
  get changes(): number {
    this.catchUp();
    return this.written.size + this.made.size;
  }

  get hasNewLinks(): boolean {
    return this.links.size > 0;
  }

  /** Where a path leads if it goes through a link that the line itself made, copied or moved. */
  detour(path: string, followLast: boolean): string | undefined {
    if (this.links.size + this.copies.size === 0) return undefined;
    const reached = this.resolve(path, followLast);
    return reached === this.resolve(path, followLast, false) ? undefined : reached;
  }

  isFolder(path: string): boolean | 'maybe' {
    const isNow = targetAt(path)?.isDirectory() ?? false;
    if (!this.catchUp()) return isNow;
    const real = this.resolve(path);
    if (!isNow) return this.made.has(real) || targetAt(this.origin(real))?.isDirectory() ? 'maybe' : false;
    if (real !== this.resolve(path, true, false)) return 'maybe';
    for (const start of [real, this.resolve(path, false)]) {
      for (let above = start; above !== '/'; above = dirname(above)) if (this.removed.has(above)) return 'maybe';
    }
    return true;
  }

  /** Whether `cd` is sure to get there: as things are, or if `isMade`, after a `mkdir -p` of it. */
  canEnter(path: string, isMade: boolean): boolean {
    this.catchUp();
    const real = this.resolve(path);
    const way = [real, ...ancestorsOf(real), this.resolve(path, false)];
    if (way.some((it) => this.removed.has(it) || this.written.has(it) || Buffer.byteLength(basename(it)) > MAX_NAME))
      return false;
    const start = isMade ? (way.find((it) => entryAt(it)) as string) : real;
    try {
      accessSync(`${start}/`, start === real ? constants.X_OK : constants.X_OK | constants.W_OK);
      return true;
    } catch {
      return false;
    }
  }

  real(path: string): string {
    return this.resolve(path);
  }

  /** The file that a path is a link to, or that the line copied there. */
  original(path: string, followLast = true): string {
    return this.origin(this.resolve(path, followLast));
  }

  /** The folders that the line has copied or moved to a path, or above or below it. */
  foldersCopiedTo(path: string): string[] {
    if (this.copies.size === 0) return [];
    const real = this.resolve(path);
    this.budget.spend('names', this.copies.size);
    return [...this.copies]
      .filter(([copy, source]) => (isWithin(copy, real) || isWithin(real, copy)) && entryAt(source)?.isDirectory())
      .map(([, source]) => source);
  }

  /** The files that the line has written below a folder, from that folder. */
  madeBelow(folder: string): string[] {
    this.catchUp();
    const below = (path: string): string[] =>
      [...(this.made.get(path) ?? [])].flatMap((name) =>
        this.made.has(join(path, name)) ? below(join(path, name)).map((rest) => `${name}/${rest}`) : [name],
      );
    return below(this.resolve(folder));
  }

  isLink(path: string): boolean {
    return this.linkAt(this.resolve(path, false), true) !== undefined && !path.endsWith('/');
  }

  /** Whether it is there now, and the line has not removed it. */
  isSettled(path: string): boolean {
    if (!this.catchUp()) return true;
    const real = this.resolve(path, false);
    return entryAt(path) !== undefined && ![real, ...ancestorsOf(real)].some((it) => this.removed.has(it));
  }

  /** Whether the path goes through a link that the line has removed, so that anything may be in its place. */
  crossesRemovedLink(path: string, followLast: boolean): boolean {
    if (!this.removes) return false;
    this.catchUp();
    const links: string[] = [];
    this.resolve(path, followLast, false, links);
    return links.some(
      (link) => !this.links.has(link) && [link, ...ancestorsOf(link)].some((it) => this.removed.has(it)),
    );
  }

  exists(path: string): boolean {
    if (entryAt(path)) return true;
    if (!this.catchUp()) return false;
    const real = this.resolve(path, false);
    return Boolean(this.made.get(dirname(real))?.has(basename(real)) || entryAt(this.origin(real)));
  }

  /** The paths that a shell pattern matches, as it spells them. With `wide`, dotfiles and any letter case match. */
  glob(pattern: string, cwd: string, wide = false): string[] {
    const absolute = (path: string): string => (isAbsolute(path) ? path : `${cwd}/${path}`);
    const visible = (folder: string, dots: boolean): string[] =>
      this.list(absolute(folder)).filter((name) => dots || name[0] !== '.');
    const segments = pattern.split('/');
    let found = [''];
    segments.forEach((segment, index) => {
      const slash = index < segments.length - 1 ? '/' : '';
      if (!hasWildcard(segment)) {
        found = found.map((folder) => folder + unescapeWildcards(segment) + slash);
        return;
      }
      // `**` descends in zsh and with globstar. Elsewhere it is `*`, which matches less.
      if (segment === '**') {
        const all = new Set(found);
        const entered = [...found];
        for (const folder of entered) {
          for (const path of visible(folder, wide).map((name) => folder + name)) {
            if (!this.isFolder(absolute(path))) continue;
            if (!all.has(`${path}/`) && !entryAt(absolute(path))?.isSymbolicLink()) entered.push(`${path}/`);
            all.add(`${path}/`);
          }
        }
        found = slash ? [...all] : entered;
        if (slash) return;
      }
      const matches = wildcard(segment, { anyCase: wide });
      found = found.flatMap((folder) =>
        visible(folder, wide || /^\\?\./.test(segment))
          .filter(matches)
          .map((name) => folder + name + slash),
      );
    });
    if (hasWildcard(segments.at(-1) as string)) return found;
    return found.filter((path) => (path.endsWith('/') ? this.isFolder(absolute(path)) : this.exists(absolute(path))));
  }

  private list(folder: string): string[] {
    const namesIn = (path: string): string[] => entriesOf(path).map((entry) => entry.name);
    let names = namesIn(folder);
    if (this.catchUp()) {
      const real = this.resolve(folder);
      names = [...new Set([...names, ...namesIn(this.origin(real)), ...(this.made.get(real) ?? [])])];
    }
    this.budget.spend('entries', names.length + 1);
    return names.sort();
  }

  /** Whether the line has changed anything so far. */
  private catchUp(): boolean {
    for (const effect of this.pending.splice(0)) {
      const path = this.resolve(effect.path, false);
      if (effect.kind === 'delete') this.removed.add(path);
      if (effect.kind !== 'write') continue;
      if (!effect.folder) this.written.add(path);
      if (effect.folder && !this.made.has(path)) this.made.set(path, new Set());
      for (let child = path; child !== '/'; child = dirname(child)) {
        this.made.set(dirname(child), (this.made.get(dirname(child)) ?? new Set<string>()).add(basename(child)));
      }
    }
    return this.made.size + this.removed.size > 0;
  }

  /** Where the entry that will be at a path is now. */
  private origin(path: string): string {
    for (let above = path; above !== '/' && this.copies.size > 0; above = dirname(above)) {
      const source = this.copies.get(above);
      const copied = source === undefined ? undefined : source + path.slice(above.length);
      // A folder that is copied onto another leaves the rest of that one as it was.
      if (copied !== undefined && (entryAt(copied) || this.links.has(copied))) return copied;
    }
    return path;
  }

  private linkAt(path: string, withChanges: boolean): string | undefined {
    if (withChanges && this.links.has(path)) return this.links.get(path);
    const origin = withChanges ? this.origin(path) : path;
    if (origin !== path && this.links.has(origin)) return this.links.get(origin);
    return this.linkOnDisk(origin) ?? this.linkOnDisk(path);
  }

  private linkOnDisk(path: string): string | undefined {
    if (!this.linksOnDisk.has(path))
      this.linksOnDisk.set(path, entryAt(path)?.isSymbolicLink() ? readlinkSync(path) : undefined);
    return this.linksOnDisk.get(path);
  }

  private resolve(path: string, followLast = true, withChanges = true, links: string[] = []): string {
    const pending = path.split('/').reverse();
    this.budget.spend('names', pending.length);
    let reached = '/';
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      const next = join(reached, name);
      const follows = name !== '' && (followLast || pending.length > 0) && links.length < MAX_LINKS;
      const target = follows ? this.linkAt(next, withChanges) : undefined;
      if (target === undefined) reached = next;
      else {
        links.push(next);
        if (isAbsolute(target)) reached = '/';
        pending.push(...target.split('/').reverse());
      }
    }
    return reached;
  }
}
