import { readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { childOf, isPlaceholder } from '../../world/listing';
import type { Answer } from '../query/answer';
import type { Disk } from '../survey/disk';
import type { Region } from '../survey/survey';
import { Failure } from '../system/failure';
import { type Access, accessOf } from './access';

export interface Entry {
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'link' | 'missing';
  /** For a link, about what it leads to. For a folder with `entries`, about anything else in it. */
  readonly access: Access;
  readonly labels: readonly string[];
  readonly rule?: string;
  readonly target?: string;
  /** Only where they differ from one another, and at the top. */
  readonly entries?: readonly Entry[];
}

type Standing = Pick<Entry, 'access' | 'labels' | 'rule'>;

/** Equal for entries that look the same to the agent. */
export function likeness({ access, labels }: Standing): string {
  return [access, ...labels].join();
}

class TreeBuilder {
  private readonly standings = new Map<Answer, Standing>();

  constructor(private readonly disk: Disk) {}

  of(path: string): Entry {
    return this.entryOf(this.disk.survey(path, { valueOf: (answer) => likeness(this.standing(answer)) }), true);
  }

  private standing(answer: Answer): Standing {
    if (!this.standings.has(answer)) this.standings.set(answer, { ...accessOf(answer), labels: answer.items('label') });
    return this.standings.get(answer) as Standing;
  }

  private link(path: string): Entry {
    const link = { name: basename(path), kind: 'link', target: readlinkSync(path) } as const;
    try {
      return { ...link, ...this.standing(this.disk.judge(path).answer) };
    } catch (error) {
      // A loop of links leads nowhere.
      if (error instanceof Failure) return { ...link, access: 'hidden', labels: [] };
      throw error;
    }
  }

  private entryOf(region: Region<string>, isTop = false): Entry {
    if (region.kind === 'link') return this.link(region.path);
    const own = { name: basename(region.path), kind: region.kind, ...this.standing(region.answer) };
    if (region.kind !== 'folder' || (region.isUniform && !isTop)) return own;
    const apart = new Map(region.children.map((child) => [basename(child.path), child]));
    const entries = (this.disk.list(region.path) ?? []).flatMap((entry): Entry | [] => {
      const [child, path] = [apart.get(entry.name), childOf(region.path, entry.name)];
      if (entry.isSymbolicLink()) return this.link(path);
      if (child) return child.kind === 'missing' ? [] : this.entryOf(child);
      if (entry.isDirectory() && isPlaceholder(path)) return [];
      return { ...own, name: entry.name, kind: entry.isDirectory() ? 'folder' : 'file' };
    });
    const [first = own] = entries;
    if (!isTop && entries.every((entry) => !entry.entries && likeness(entry) === likeness(first)))
      return { ...own, access: first.access, labels: first.labels, rule: first.rule };
    const rank = (entry: Entry): number => Number(entry.kind !== 'folder');
    entries.sort((left, right) => rank(left) - rank(right) || (left.name < right.name ? -1 : 1));
    return { ...own, entries };
  }
}

/** A real path as the agent sees it. Folders whose contents are all alike are not opened. */
export function treeAt(disk: Disk, path: string): Entry {
  return new TreeBuilder(disk).of(path);
}
