import { dirname } from 'node:path';
import type { Disk } from '../../src/survey/disk';
import { Failure } from '../../src/system/failure';
import { childOf } from '../../world/listing';
import { ancestorsOf, isWithin, shownPath } from '../../world/paths';
import type { Losses } from '../losses';
import type { Mount, Plan } from '../mounts/plan';
import { isBound, MountTable } from '../mounts/table';

/** For reading, the innermost entry decides. For writing, a denial beats every grant below it. */
export interface Filesystem {
  readonly denyRead: string[];
  readonly allowRead: string[];
  readonly allowWrite: string[];
  readonly denyWrite: string[];
}

/** srt takes a path that holds one of these for a glob, and has no way to quote it. It trims a path's ends, too. */
const UNSPELLABLE = /[*?[\]\0-\x1f]|\s$/;

const IS_LINUX = process.platform === 'linux';
/** How srt's sandbox reaches its proxy on Linux. */
const PROXY_SOCKETS = '/tmp/claude-http-*.sock';

/** The nearest path, at or above this one, that srt can be given. */
function spellable(path: string): string {
  return UNSPELLABLE.test(path) ? spellable(dirname(path)) : path;
}

export interface FilesystemOptions {
  /** A folder in which the program lets commands write unless it is told otherwise. */
  readonly openFolder?: string;
  /** Whether a read-only folder may be left open to new files, so that a grant below it can hold. */
  readonly acceptWeaker: boolean;
}

/** Words a mount plan as srt's four lists. */
export class FilesystemLists {
  private readonly hidden = new Set<string>();
  private readonly fixed = new Set<string>();
  /** Folders that are hidden only because something in them cannot be spelled. */
  private readonly coarse: string[] = [];
  private readonly table: MountTable;

  constructor(
    private readonly plan: Plan,
    private readonly disk: Disk,
    private readonly losses: Losses,
    private readonly options: FilesystemOptions,
  ) {
    if (UNSPELLABLE.test(plan.workspace)) {
      throw new Failure(`\`${plan.workspace}\` would be taken for a glob`, 'move the workspace, or use `umwelt run`');
    }
    this.table = new MountTable(plan.mounts);
  }

  filesystem(hasNetwork: boolean): Filesystem {
    const { mounts, placeholders } = this.plan;
    const { openFolder } = this.options;
    // srt denies the root folder by folder, and leaves /sys out.
    if (!this.table.at('/')) this.hidden.add('/').add('/sys');
    if (openFolder && this.table.holding(openFolder)?.kind !== 'writable') this.fix(openFolder);
    for (const { path, kind } of mounts) {
      if (kind === 'empty' || kind === 'masked') this.hide(path);
      // Any mount inside a writable one is there to keep the path from being changed or removed.
      if (kind !== 'symlink' && this.table.above(path)?.kind === 'writable') this.fix(path);
    }
    for (const { path } of placeholders) this.fix(path);
    const granted = mounts.filter((mount) => isBound(mount) && this.canBeGranted(mount));
    const writable = granted
      .filter((mount) => mount.kind === 'writable' && this.canBeWritten(mount))
      .map(({ path }) => path);
    const shown = granted.filter(({ path }) => !isBound(this.table.above(path))).map(({ path }) => path);
    // On Linux, srt binds a readable folder over the writable ones in it, unless it has to restore those too.
    const restored = IS_LINUX ? writable.filter((path) => this.table.above(path)?.kind === 'read-only') : [];
    return {
      denyRead: [...this.hidden, ...restored],
      allowRead: [...shown, ...restored, ...(IS_LINUX && hasNetwork ? [PROXY_SOCKETS] : [])],
      allowWrite: writable,
      denyWrite: [...this.fixed],
    };
  }

  private shown(path: string): string {
    return `\`${shownPath(path, this.plan.workspace)}\``;
  }

  private lose(path: string, property: string, loss: string, status?: 'weaker'): void {
    const answers = [path, `${path}/any`].map((each) => this.disk.answerAt(each, true));
    const claims = answers.flatMap((answer) => [
      answer.winner(property),
      ...(property === 'visible' ? [answer.winner('editable')] : []),
    ]);
    this.losses.add(claims, `at ${this.shown(path)}, ${loss}`, status);
  }

  private restrict(list: Set<string>, path: string, property: string): void {
    const spelled = spellable(path);
    list.add(spelled);
    if (spelled === path) return;
    for (const each of [path, spelled])
      this.lose(
        each,
        property,
        `${this.shown(path)} cannot be spelled, so all of ${this.shown(spelled)} is restricted with it`,
      );
  }

  private hide(path: string): void {
    this.restrict(this.hidden, path, 'visible');
    if (spellable(path) !== path) this.coarse.push(spellable(path));
  }

  private fix(path: string): void {
    const below = this.plan.mounts.filter(
      (mount) => mount.kind === 'writable' && isWithin(mount.path, path) && mount.path !== path,
    );
    if (!this.options.acceptWeaker || below.length === 0) {
      this.restrict(this.fixed, path, 'editable');
      return;
    }
    for (const mount of below)
      this.lose(mount.path, 'editable', `commands can also make new files in ${this.shown(path)}`, 'weaker');
    for (const { name } of this.disk.list(path) ?? []) {
      if (this.table.at(childOf(path, name))?.kind !== 'writable') this.fix(childOf(path, name));
    }
  }

  private canBeGranted({ path }: Mount): boolean {
    if (!UNSPELLABLE.test(path) && !this.coarse.some((folder) => isWithin(path, folder))) return true;
    this.lose(path, 'visible', 'a name cannot be spelled, so the grant is left out');
    return false;
  }

  private canBeWritten({ path }: Mount): boolean {
    const above = [path, ...ancestorsOf(path)].find((each) => this.fixed.has(each));
    if (above === undefined) return true;
    this.lose(
      path,
      'editable',
      `commands cannot write, since making ${this.shown(above)} read-only covers all below it; see \`--accept-weaker\``,
    );
    return false;
  }
}
