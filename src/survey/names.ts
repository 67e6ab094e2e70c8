import type { GitLayout } from '../../world/git';
import { ancestorsOf, isWithin } from '../../world/paths';
import type { Entity } from '../query/entity';

/** All at and below `path` also goes by `name` and what follows it. */
export interface Mirror {
  readonly path: string;
  readonly name: Entity;
}

function extend({ type, id }: Entity, rest: string): Entity {
  return { type, id: (id === '/' ? rest : id + rest) || '/' };
}

/** Which entity a real path is, and what else it is called. */
export class Names {
  private readonly mirrors = new Map<string, Entity[]>();

  constructor(
    readonly workspace: string,
    readonly git: GitLayout | undefined,
  ) {
    for (const path of git?.nestedWorktrees ?? []) this.add({ path, name: { type: 'file', id: '/' } });
  }

  /** The paths at which a walk down the tree meets a new name. */
  get turningPoints(): string[] {
    return [this.workspace, ...(this.git ? [this.git.commonDir] : []), ...this.mirrors.keys()];
  }

  /** False if it was there already. */
  add({ path, name }: Mirror): boolean {
    const known = this.mirrors.get(path) ?? [];
    if (known.some(({ type, id }) => type === name.type && id === name.id)) return false;
    this.mirrors.set(path, [...known, name]);
    return true;
  }

  own(path: string): Entity {
    const gitDir = this.git?.commonDir;
    // A bare repository may hold its worktrees.
    const isInGit =
      gitDir && isWithin(path, gitDir) && !(isWithin(this.workspace, gitDir) && isWithin(path, this.workspace));
    if (isInGit) return { type: 'file', id: `/.git${path.slice(gitDir.length)}` };
    if (!isWithin(path, this.workspace)) return { type: 'outside', id: path };
    return { type: 'file', id: (this.workspace === '/' ? path : path.slice(this.workspace.length)) || '/' };
  }

  others(path: string): Entity[] {
    if (this.mirrors.size === 0) return [];
    return [path, ...ancestorsOf(path)].flatMap(
      (at) => this.mirrors.get(at)?.map((name) => extend(name, path.slice(at.length))) ?? [],
    );
  }

  all(path: string): Entity[] {
    return [this.own(path), ...this.others(path)];
  }

  /** The real path of a `file` or `outside` entity. */
  pathOf({ type, id }: Entity): string {
    if (type === 'outside') return id;
    if (this.git && id.startsWith('/.git/')) return this.git.commonDir + id.slice('/.git'.length);
    return id === '/' ? this.workspace : this.workspace.replace(/\/$/, '') + id;
  }
}
