import { isAbsolute, normalize } from 'node:path';
import { parseAddress } from '../patterns/hosts';
import type { Effect, PathEffect, Tree, UnknownEffect, WriteEffect } from './effect';
import { isKnown, type Place } from './holes';
import type { Draft, Scene } from './scene';
import { within } from './tree';
import { escapeWildcards } from './wildcard';

export type Touch = Pick<WriteEffect, 'tree' | 'possible' | 'whole' | 'folder' | 'link' | 'from'>;

/** Stands for the pipe of a process substitution. */
export const PIPE = '/dev/fd/63';
const MAX_PATH = 4096;
const STREAMS = /^\/dev\/(?:null|zero|full|u?random|tty|stdout|stderr|fd\/(?:1|2|63))$/;
const SYSTEM_FACTS = /^\/proc\/(?:cpuinfo|meminfo|version|loadavg|uptime)$/;
const DESCRIPTORS = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d+)$/;
/** These lead somewhere else for the command than they would for us. */
const PER_PROCESS = /(?:^|\/)(?:proc\/.*\/(?:cwd|root|fd)|dev\/+(?:\.\/+)*(?:fd|stdin|stdout|stderr))(?:\/|$)/;

export function isStream(path: string): boolean {
  return STREAMS.test(normalize(path)) || DESCRIPTORS.test(normalize(path));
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
    const { holes, files } = this.scene;
    const hole = holes.only(word);
    if (hole?.kind === 'paths') return hole.cwd === this.cwd ? [...hole.places] : undefined;
    const spellings = holes
      .choices(word)
      ?.filter((text) => text !== '')
      .flatMap((text) => (isAbsolute(text) ? [text] : (holes.choices(`${this.cwd}/${text}`) ?? [undefined])));
    if (!spellings) return undefined;
    const paths: string[] = [];
    for (const path of spellings) {
      if (path === undefined || holes.within(path).some((it) => it.kind !== 'name')) return undefined;
      // A made-up name stands for any that is new, and the existing ones are taken as they are.
      paths.push(holes.replace(path, () => '0'));
      if (isKnown(path)) continue;
      const pattern = holes.replace(escapeWildcards(path), () => '[[:alnum:]]*');
      for (const match of files.glob(pattern, '/')) paths.push(match);
    }
    return paths.map((path) => ({ path, ...(spellings.length > 1 && { possible: true }) }));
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
    if (
      kind !== 'delete' &&
      (kind === 'read' ? isStream(path) || SYSTEM_FACTS.test(path) : STREAMS.test(normalize(path)))
    )
      return;
    if (PER_PROCESS.test(path) && /^\/(?:proc|dev)\/|\.\./.test(path.replace(/^[./]*\//, '/'))) {
      return void this.unknown(kind, `where ${this.quote(path)} leads cannot be known`);
    }
    const { tree: asked, ...rest } = how;
    const mayBeFolder = (): boolean => Boolean(files.isFolder(how.from ?? path));
    const tree = place.tree ? foundTree(kind, place.tree, asked) : asked && mayBeFolder() ? asked : undefined;
    // Reading a folder gives only names.
    if (kind === 'read' && !asked && !tree && files.isFolder(path) === true) return;
    if (tree?.links && files.hasNewLinks) this.unknown(kind, `${this.quote(path)} may hold a link that the line makes`);
    const effect = {
      kind,
      ...rest,
      path,
      ...(possible && { possible }),
      ...(tree && { tree: files.changesIgnores && tree.git === 'unignored' ? { ...tree, git: undefined } : tree }),
    } as PathEffect;
    const followLast = kind !== 'delete' && !how.link;
    if (kind === 'write' && files.crossesRemovedLink(path, followLast))
      this.unknown(kind, `the line removes a link on the way to ${this.quote(path)}`);
    const detour = files.detour(path, followLast);
    for (const each of detour === undefined ? [effect] : [effect, { ...effect, path: detour }]) {
      this.add(each);
      files.note(each);
    }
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
  const links = recursion?.links ?? found.links ?? (kind === 'delete' ? undefined : 'open');
  return {
    ...found,
    ...(links && { links }),
    ...(recursion && found.filter && { filter: within(found.filter) }),
  };
}
