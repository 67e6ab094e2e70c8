import { basename, dirname } from 'node:path';
import { childOf } from '../../world/listing';
import { isWithin, resolvePath } from '../../world/paths';
import { followsLast, type PathEffect, type Tree } from '../effects/effect';
import { typeOf } from '../effects/entries';
import { barrenFolders, type Entry, EVERYTHING, goesByName, testOf } from '../effects/tree';
import type { Answer } from '../query/answer';
import type { Disk } from '../survey/disk';
import type { Folder, Region } from '../survey/survey';
import { entryAt } from '../system/files';
import { gitTest, isPassedOver } from './git-standing';

/** So many folders in one are mostly installed packages, which git may ignore. */
const CROWD = 40;
/** Asking git about a folder takes as long as surveying some hundreds. */
const MAX_QUESTIONS = 4;
/** Links can give a folder any number of names. Past so many, it is walked once more, with no filter. */
const MAX_NAMES = 8;

/** An entry that an effect really touches. */
export interface Reached {
  /** Real. */
  readonly path: string;
  /** From the effect's own path. */
  readonly relative: string;
  readonly answer: Answer;
}

/** Walks a tree, but only where a survey says that a wanted answer could be, or where links must be looked for. */
class Walk {
  private readonly passes: (entry: Entry) => boolean;
  private readonly isBarren: (entry: Entry) => boolean;
  /** How often each folder was entered, and those that the walk is in now. */
  private readonly visits = new Map<string, number>();
  private readonly way = new Set<string>();
  /** How many links lie on that way. Git says nothing of what is reached through one. */
  private linksFollowed = 0;
  private unfiltered?: Walk;
  private questions = 0;
  private standsWithGit?: (path: string) => boolean;

  constructor(
    private readonly disk: Disk,
    private readonly effect: PathEffect,
    private readonly tree: Tree,
    private readonly root: string,
    private readonly isWanted: (answer: Answer) => boolean,
  ) {
    const { filter = EVERYTHING } = tree;
    this.passes = testOf(filter, effect.path);
    this.isBarren = testOf(barrenFolders(filter), effect.path);
  }

  *from(path: string, relative: string): Generator<Reached> {
    const region = this.disk.survey(path, {
      valueOf: this.isWanted,
      matters: (folder, breadth) =>
        this.matters(folder, (relative + folder.slice(path.length)).replace(/^\//, ''), breadth),
    });
    if (region.kind === 'folder') yield* this.folder(path, relative, region);
    else yield* this.leaf(path, relative, region.kind === 'link' ? 'link' : 'file', region);
  }

  private *folder(path: string, relative: string, region: Folder<boolean>): Generator<Reached> {
    if (region.isUniform && !region.value && !this.tree.links) return;
    const entry = { path: relative, type: 'folder' } as const;
    // An empty folder has no contents to be judged by.
    if (this.effect.kind === 'delete' && region.value && this.disk.list(path)?.length === 0 && this.passes(entry)) {
      const answer = this.disk.answerForNewFolder(path);
      if (this.isWanted(answer) && !this.tree.git) yield { path, relative, answer };
    }
    if (this.isBarren(entry) || this.way.has(path)) return;
    if (this.tree.links) {
      const { filter = EVERYTHING, git } = this.tree;
      const earlier = this.visits.get(path) ?? 0;
      if (earlier > MAX_NAMES || (earlier > 0 && !git && goesByName(filter))) return;
      this.visits.set(path, earlier + 1);
      if (earlier === MAX_NAMES) return yield* this.whole(path, relative);
    }
    this.way.add(path);
    yield* this.contents(path, relative, region);
    this.way.delete(path);
  }

  private whole(path: string, relative: string): Generator<Reached> {
    this.unfiltered ??= new Walk(this.disk, this.effect, { links: this.tree.links }, this.root, this.isWanted);
    return this.unfiltered.from(path, relative);
  }

  private *contents(path: string, relative: string, region: Folder<boolean>): Generator<Reached> {
    const listsAll = region.value || this.tree.links !== undefined;
    const below = (name: string): string => (relative === '' ? name : `${relative}/${name}`);
    for (const child of region.children) {
      const name = below(basename(child.path));
      if (child.kind === 'folder') yield* this.folder(child.path, name, child);
      else if (child.kind !== 'missing') yield* this.leaf(child.path, name, child.kind, child);
    }
    const surveyed = new Set(region.children.map((child) => basename(child.path)));
    const uniform = { ...region, children: [], isUniform: true };
    for (const child of listsAll ? (this.disk.list(path) ?? []) : []) {
      const type = typeOf(child);
      if (surveyed.has(child.name) || (type === 'file' && !region.value)) continue;
      if (type === 'folder') yield* this.folder(childOf(path, child.name), below(child.name), uniform);
      else yield* this.leaf(childOf(path, child.name), below(child.name), type, region);
    }
  }

  private *leaf(
    path: string,
    relative: string,
    type: 'file' | 'link',
    { answer, value }: Region<boolean>,
  ): Generator<Reached> {
    const { links } = this.tree;
    if (type === 'file' || !links || (this.effect.kind === 'delete' && links === 'open')) {
      // Reading a link that is not followed gives only a name.
      const counts = value && (type === 'file' || this.effect.kind !== 'read');
      if (counts && this.passes({ path: relative, type }) && this.isListed(path)) yield { path, relative, answer };
      return;
    }
    const target = this.follow(path);
    if (!target) return;
    const isHanded = (links === 'open' || this.tree.entersLinks) && this.passes({ path: relative, type: 'link' });
    if (!entryAt(target.path)?.isDirectory()) {
      const isOpened = isHanded || (links === 'follow' && this.passes({ path: relative, type: 'file' }));
      if (isOpened && this.isWanted(target.answer) && this.isListed(path))
        yield { path: target.path, relative, answer: target.answer };
    } else if (isHanded && this.tree.entersLinks) {
      if (this.isListed(path)) yield* this.whole(target.path, relative);
    } else if (links === 'follow' && this.isListed(path)) {
      this.linksFollowed++;
      yield* this.from(target.path, relative);
      this.linksFollowed--;
    }
  }

  private follow(link: string): { path: string; answer: Answer } | undefined {
    try {
      const target = this.disk.judge(link);
      return this.effect.kind === 'write' || entryAt(target.path) ? target : undefined;
    } catch {
      // A loop of links leads nowhere.
      return undefined;
    }
  }

  /** False only where the walk would find nothing. */
  private matters(folder: string, relative: string, breadth: number): boolean {
    if (breadth === 0) return true;
    if (this.isBarren({ path: relative, type: 'folder' })) return false;
    const { git, links } = this.tree;
    if (!git || links || breadth < CROWD || ++this.questions > MAX_QUESTIONS) return true;
    return !isPassedOver(this.root, git, folder);
  }

  private isListed(path: string): boolean {
    if (!this.tree.git || this.linksFollowed > 0) return true;
    this.standsWithGit ??= gitTest(this.root, this.tree.git);
    return this.standsWithGit(path);
  }
}

/** The files that an effect would really touch and whose answer is wanted, as far as they are there now. */
export function* filesTouched(
  disk: Disk,
  effect: PathEffect,
  isWanted: (answer: Answer) => boolean,
): Generator<Reached> {
  const { path, answer } = disk.judge(effect.path, followsLast(effect));
  const entry = entryAt(path);
  if (effect.tree && entry?.isDirectory()) yield* new Walk(disk, effect, effect.tree, path, isWanted).from(path, '');
  else if (isWanted(answer) && !entry?.isDirectory() && passesRoot(effect)) yield { path, relative: '', answer };
}

function passesRoot({ tree, path }: PathEffect): boolean {
  const passes = testOf(tree?.filter ?? EVERYTHING, path);
  return (['file', 'link', 'folder'] as const).some((type) => passes({ path: '', type }));
}

/** Whether an effect reaches the file at a real path, other than through a link below its own path. */
export function touches(effect: PathEffect, path: string): boolean {
  const root = resolvePath(effect.path, dirname(path), followsLast(effect)).path;
  if (!effect.tree || root === path) return root === path;
  if (!isWithin(path, root)) return false;
  const { filter = EVERYTHING, git } = effect.tree;
  const relative = path.slice(root.length).replace(/^\//, '');
  return testOf(filter, effect.path)({ path: relative, type: 'file' }) && (!git || gitTest(root, git)(path));
}
