import { isAbsolute } from 'node:path';
import { parseAddress } from '../patterns/hosts';
import { type Effect, heedsIgnores, type PathEffect, type Tree, type UnknownEffect, type WriteEffect } from './effect';
import { holdsAny } from './found';
import { isKnown, type Place } from './holes';
import type { Draft, Scene } from './scene';
import { within } from './tree';
import { escapeWildcards } from './wildcard';

export type Touch = Pick<WriteEffect, 'tree' | 'possible' | 'whole' | 'folder' | 'link' | 'from'>;

/** Stands for the pipe of a process substitution. */
export const PIPE = '/dev/fd/63';
const MAX_PATH = 4096;
const OUTPUTS = 'null zero full random urandom tty stdout stderr fd/1 fd/2 fd/63'
  .split(' ')
  .map((name) => `/dev/${name}`);
const SYSTEM_FACTS = ['/proc/cpuinfo', '/proc/meminfo', '/proc/version', '/proc/loadavg', '/proc/uptime'];

/** Whether a path is a pipe or a device that holds no file's contents. */
export function isStream(path: string): boolean {
  const isDescriptor = path.includes('/fd/') && /^\/(?:dev|proc\/self)\/fd\/\d+$/.test(path);
  return isDescriptor || path === '/dev/stdin' || OUTPUTS.includes(path);
}

function isHarmless(kind: PathEffect['kind'], path: string): boolean {
  return kind === 'read' ? isStream(path) || SYSTEM_FACTS.includes(path) : kind === 'write' && OUTPUTS.includes(path);
}

/** Records the effects of one step, for words that are read from one folder. */
export class Action {
  constructor(
    readonly scene: Scene,
    readonly step: Draft,
    public cwd: string,
    /** The text on its standard input; undefined if that is left open. */
    public stdin?: string,
  ) {}

  add(effect: Effect): void {
    this.scene.budget.spend('effects');
    this.step.effects.push(effect);
  }

  unknown(about: UnknownEffect['about'], reason: string): void {
    if (about === 'code' || about === 'program') this.step.opaque = true;
    this.add({ kind: 'unknown', about, reason });
  }

  /** A word in backticks, for a message. */
  quote(word: string): string {
    const text = this.scene.holes.show(word).replace(/\s+/g, ' ');
    return `\`${text.length > 80 ? `${text.slice(0, 79)}…` : text}\``;
  }

  /** The places that a word may name; undefined if they cannot be known. */
  locate(word: string): Place[] | undefined {
    const { holes } = this.scene;
    const hole = holes.only(word);
    if (hole?.kind === 'paths') return hole.cwd === this.cwd ? [...hole.places] : undefined;
    const spellings = holes
      .choices(word)
      ?.filter((text) => text !== '')
      .flatMap((text) => (isAbsolute(text) ? [text] : (holes.choices(`${this.cwd}/${text}`) ?? [undefined])));
    if (!spellings) return undefined;
    if (spellings.some((path) => path === undefined || holes.within(path).some((it) => it.kind !== 'name')))
      return undefined;
    return (spellings as string[]).flatMap((path) => [
      // A made-up number stands for any that is new.
      { path: holes.replace(path, () => '0'), ...(spellings.length > 1 && { possible: true }) },
      ...this.namesakes(path).map((other) => ({ path: other, possible: true })),
    ]);
  }

  /** What exists that a path with numbers in it may name. A command that fails gives no number at all. */
  private namesakes(path: string): string[] {
    if (isKnown(path)) return [];
    const { holes, files } = this.scene;
    const emptied = holes.replace(path, ({ source }) => (/^\$(?:!|\((?!\(|mktemp))/.test(source) ? '' : '0'));
    return [
      ...files.glob(
        holes.replace(escapeWildcards(path), () => '[0-9]*'),
        '/',
      ),
      ...(files.exists(emptied) ? [emptied] : []),
    ];
  }

  /** The one path that a word names, if there is just one. */
  pathOf(word: string): string | undefined {
    const [place, another] = this.locate(word) ?? [];
    return another || place?.tree ? undefined : place?.path;
  }

  touch(kind: PathEffect['kind'], word: string, how: Touch = {}): void {
    const places = this.locate(word);
    if (!places) {
      const unsure = isKnown(word) ? `the folder that holds ${this.quote(word)}` : `the path ${this.quote(word)}`;
      this.unknown(kind, `${unsure} cannot be known`);
    }
    for (const place of places ?? []) this.touchPlace(kind, place, how);
  }

  touchPlace(kind: PathEffect['kind'], place: Place, how: Touch = {}): void {
    const { files } = this.scene;
    const { path, possible = how.possible } = place;
    // The kernel refuses a longer one, but a program that tidies paths first may not.
    if (path.length > MAX_PATH) return void this.unknown(kind, `the path ${this.quote(path)} is too long to follow`);
    if (isHarmless(kind, path)) return;
    const tree = this.treeOf(kind, place, how);
    // A folder cannot be read or replaced as a file.
    const isOnFile = !tree && !how.link && (kind === 'read' || how.whole);
    if (isOnFile && files.isFolder(path) === true) return;
    const followLast = kind !== 'delete' && !how.link;
    const meetsNewLink = tree?.links && (files.hasNewLinks || (tree.links === 'follow' && this.hasCopiedLinks(path)));
    if (meetsNewLink || (kind === 'write' && files.crossesRemovedLink(path, followLast))) {
      this.unknown(kind, `the line changes a link that ${this.quote(path)} may go through`);
    }
    const detour = files.detour(path, followLast);
    for (const each of detour === undefined ? [path] : [path, detour]) {
      const effect = { kind, ...how, path: each, tree, possible } as PathEffect;
      this.add(effect);
      files.note(effect);
    }
  }

  /** A link that is copied or moved with its folder may lead somewhere else from there. */
  private hasCopiedLinks(path: string): boolean {
    return this.scene.files.foldersCopiedTo(path).some((source) => holdsAny(source, { type: 'link' }) !== false);
  }

  private treeOf(kind: PathEffect['kind'], place: Place, { tree: asked, from }: Touch): Tree | undefined {
    const { files } = this.scene;
    const tree = place.tree
      ? foundTree(kind, place.tree, asked)
      : asked && files.isFolder(from ?? place.path)
        ? asked
        : undefined;
    return heedsIgnores(tree?.git) && files.changesIgnores ? { ...tree, git: undefined } : tree;
  }

  /** Takes `host` or `host:port`. */
  connect(word: string, defaultPort?: number, possible = false): void {
    for (const text of this.scene.holes.choices(word) ?? [word]) {
      const address = isKnown(text) ? parseAddress(text) : undefined;
      const port = address?.port ?? defaultPort;
      if (address) this.add({ kind: 'connect', ...address, ...(port && { port }), ...(possible && { possible }) });
      else if (!possible) this.unknown('connect', `the host ${this.quote(text)} cannot be known`);
    }
  }
}

/** What a program touches when it is given the paths that a search found. */
function foundTree(kind: PathEffect['kind'], found: Tree, recursion: Tree | undefined): Tree {
  const asked = found.links === 'follow' ? 'follow' : (recursion?.links ?? found.links);
  const links = asked ?? (kind === 'delete' ? undefined : 'open');
  return {
    ...found,
    ...(links && { links }),
    ...(recursion && kind === 'read' && { entersLinks: true }),
    ...(recursion && found.filter && { filter: within(found.filter) }),
  };
}
