import { type Dirent, realpathSync } from 'node:fs';
import { gitLayout } from '../../world/git';
import { childOf, listFolder } from '../../world/listing';
import { isWithin, resolvePath } from '../../world/paths';
import type { Answer } from '../query/answer';
import type { Context, Entity } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { entryAt } from '../system/files';
import { factsOfHistory, type History, historyOf } from './history';
import { LinkFinder } from './links';
import { Names } from './names';
import { type Goal, type Newcomer, Newcomers } from './newcomers';
import { Outlines } from './outlines';
import { type Region, Survey, type SurveyOptions } from './survey';

/** Stands for an ordinary entry of a folder. */
export const ANY_NAME = '\u2026';

export interface Judgement {
  /** Where the path leads. */
  readonly path: string;
  readonly entity: Entity;
  readonly answer: Answer;
}

/** What all contexts share about the disk at one moment. */
interface Tree {
  readonly names: Names;
  readonly outlines: Outlines;
  readonly listings: Map<string, Dirent[] | undefined>;
  links: ReadonlySet<string>;
}

/** A policy in one context, applied to the disk as it is now. It remembers what it has read, so it should not live long. */
export class Disk {
  private newcomers: Newcomers | undefined;
  private knownHistory: History | undefined;

  private constructor(
    readonly scope: Scope,
    private readonly tree: Tree,
  ) {}

  /** With `quick`, restricted symlinks deep in the tree may come from a recent search. Sandboxes never use that. */
  static open(policy: Policy, context: Context = {}, { quick = false } = {}): Disk {
    const names = new Names(policy.workspace, gitLayout(policy.workspace));
    const disk = new Disk(policy.under(context), {
      names,
      outlines: new Outlines(policy, names),
      listings: new Map(),
      links: new Set(),
    });
    disk.tree.links = new LinkFinder(disk).find(quick);
    return disk;
  }

  get policy(): Policy {
    return this.scope.policy;
  }

  get outlines(): Outlines {
    return this.tree.outlines;
  }

  get names(): Names {
    return this.tree.names;
  }

  /** The symlinks through which a restriction reaches something else. Replacing one would lift it. */
  get restrictedLinks(): ReadonlySet<string> {
    return this.tree.links;
  }

  get history(): History {
    this.knownHistory ??= historyOf(this);
    return this.knownHistory;
  }

  /** The same disk in another context. */
  under(context: Context): Disk {
    const scope = this.policy.under(context);
    return scope === this.scope ? this : new Disk(scope, this.tree);
  }

  /** A path as anyone might spell it, absolute or from the workspace root. With `followLast` false, a link stands for itself. */
  judge(path: string, followLast = true): Judgement {
    const resolved = resolvePath(path, this.names.workspace, followLast);
    const real = this.policy.header.ignoreCase ? this.respelled(resolved.path) : resolved.path;
    const entity = this.entityAt(real, entryAt(real)?.isDirectory() === false, resolved.spellings);
    return { path: real, entity, answer: this.scope.ask(entity) };
  }

  /** About a real path. `exists` is for files and links: a folder has no value of its own. */
  answerAt(path: string, exists: boolean): Answer {
    return this.scope.ask(this.entityAt(path, exists, []));
  }

  /** Where the answer changes at and below a real path. */
  survey<Value>(path: string, options: SurveyOptions<Value>): Region<Value> {
    const region = new Survey(this, options).of(path);
    this.outlines.save();
    return region;
  }

  /** A new path below a real folder that meets the goal, leaving out the entries that a survey lists as named. */
  newcomer(folder: string, goal: Goal): Newcomer | undefined {
    this.newcomers ??= new Newcomers(this);
    return this.newcomers.find(folder, goal);
  }

  /** A folder can be made where some path below it is editable. Gives the answer for the most editable such path. */
  answerForNewFolder(path: string): Answer {
    const real = this.judge(path).path;
    // Nothing could be more editable, and finding that out needs no search.
    const plain = entryAt(real)?.isDirectory() === false ? undefined : this.answerAt(childOf(real, ANY_NAME), false);
    if (plain?.allows('editable')) return plain;
    const scale = this.policy.header.properties.editable?.scale ?? [];
    const below = (region: Region<unknown>): Answer[] => {
      if (region.kind === 'missing') return [region.answer, ...below(region.asFolder)];
      if (region.kind !== 'folder') return [region.answer];
      const newcomer = this.newcomer(region.path, 'editable') ?? this.newcomer(region.path, 'askable');
      const named = region.children.filter((child) => child.kind !== 'folder' || child.isNamed);
      return [region.answer, ...(newcomer?.example ? [newcomer.example.answer] : []), ...named.flatMap(below)];
    };
    const region = this.survey(real, { valueOf: () => 0 });
    const rank = (answer: Answer): number => scale.indexOf(answer.value('editable') as string);
    return below(region.kind === 'missing' ? region.asFolder : region).reduce((best, each) =>
      rank(each) > rank(best) ? each : best,
    );
  }

  /** Undefined if the folder cannot be read. */
  list(folder: string): Dirent[] | undefined {
    const { listings } = this.tree;
    if (!listings.has(folder)) listings.set(folder, listFolder(folder));
    return listings.get(folder);
  }

  /** The entries of a folder that a rule's spelling of a name matches; the name itself if there are none. */
  entriesSpelled(folder: string, name: string): string[] {
    const { ignoreCase } = this.policy.header;
    if (!ignoreCase && !/[^\0-\x7f]/.test(name)) return [name];
    const fold = (text: string): string => text.normalize('NFC').toUpperCase();
    const found = (this.list(folder) ?? []).map((entry) => entry.name).filter((each) => fold(each) === fold(name));
    return found.length > 0 ? found : [name];
  }

  private entityAt(path: string, exists: boolean, spellings: readonly string[]): Entity {
    const { names } = this;
    const [own, ...aliases] = [path, ...spellings]
      .flatMap((each) => names.all(each))
      .map((name): Entity => {
        if (name.type !== 'file') return name;
        const history = isWithin(name.id.toLowerCase(), '/.git') ? factsOfHistory(this.history) : {};
        return { ...name, facts: { ...history, exists: exists ? 'true' : undefined } };
      });
    return { ...(own as Entity), aliases };
  }

  /** In the volume's own letter case, as far as the path exists. */
  private respelled(path: string): string {
    const slash = path.lastIndexOf('/');
    if (entryAt(path)?.isSymbolicLink() === false) return realpathSync.native(path);
    return childOf(this.respelled(path.slice(0, slash) || '/'), path.slice(slash + 1));
  }
}
