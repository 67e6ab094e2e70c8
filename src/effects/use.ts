import { Action } from './action';
import type { Behaviour } from './catalogue/spec';
import type { Effect, Filter, Tree } from './effect';
import { isKnown } from './holes';
import type { RoleName } from './roles';
import { EVERYTHING, NOTHING, within } from './tree';

/** Words that play one role. */
export interface Given {
  readonly role: RoleName;
  readonly words: readonly string[];
  /** The option that they follow. */
  readonly flag?: string;
  /** How many operands came before them. */
  readonly at?: number;
}

export interface Arguments {
  readonly flags: ReadonlySet<string>;
  readonly given: readonly Given[];
  readonly operands: readonly string[];
  /** How many operands came before `--`. */
  readonly separator?: number;
  /** The catalogue lists each option that is given, so none changes the output in a way that it does not tell. */
  readonly areListed?: boolean;
}

export interface Selection {
  readonly filter: Filter;
  /** A closer filter, for a pattern that is tried on whole paths, once it is known how the tree's root is spelled. */
  readonly from?: (root: string) => Filter | undefined;
  /** It overrules the others, wherever it stands. */
  readonly last?: boolean;
  readonly includes: boolean;
  /** Once anything is included, all else is left out, wherever this one stands. */
  readonly exclusive?: boolean;
}

/** Past this many filters, a search is taken to touch everything. */
const MAX_SELECTIONS = 200;
const NO_ARGUMENTS: Arguments = { flags: new Set(), given: [], operands: [] };

/** One program or tool at work: what its roles share while they turn its arguments into effects. */
export class Use extends Action {
  /** Its own effects, without those of a command that it wraps. */
  readonly effects: Effect[] = [];
  readonly selections: Selection[] = [];
  /** What it prints, if a role knows. */
  output?: string;
  private readonly byRole = new Map<RoleName, string[]>();

  constructor(
    parent: Action,
    readonly name: string,
    readonly behaviour: Behaviour = {},
    readonly args: Arguments = NO_ARGUMENTS,
  ) {
    super(parent.scene, parent.step, parent.cwd, parent.stdin);
  }

  override add(effect: Effect): void {
    this.effects.push(effect);
    super.add(effect);
  }

  has(...flags: string[]): boolean {
    return flags.some((flag) => this.args.flags.has(flag));
  }

  /** The words that options gave to a role. */
  given(role: RoleName): string[] {
    if (!this.byRole.has(role))
      this.byRole.set(
        role,
        this.args.given.flatMap((given) => (given.role === role ? given.words : [])),
      );
    return this.byRole.get(role) as string[];
  }

  /** The values of an option. */
  values(flag: string): string[] {
    return this.args.given.flatMap((given) => (given.flag === flag ? given.words : []));
  }

  /** What it touches below a folder, which `word` names; undefined if it does not descend. */
  tree(word?: string): Tree | undefined {
    const { recursive, follows, skips = [] } = this.behaviour;
    if (!recursive) return undefined;
    if (this.selections.length > MAX_SELECTIONS) return follows ? { links: 'follow' } : {};
    // An explicit inclusion beats the rules that search tools skip files by.
    const chosen = this.selections.some((selection) => selection.includes && selection.exclusive);
    const skipped: Filter[] = [
      ...(skips.includes('dotfiles') && !this.scene.files.changesIgnores ? [{ dotfile: true } as const] : []),
      ...(skips.includes('git') ? [{ all: [{ minDepth: 1 }, { name: '.git' }] }] : []),
    ];
    let filter = skipped.length > 0 ? { not: within({ any: skipped }) } : EVERYTHING;
    const selections = [...this.selections].sort((a, b) => Number(a.last ?? false) - Number(b.last ?? false));
    if (chosen || selections[0]?.includes) filter = NOTHING;
    const included: Filter[] = [];
    for (const selection of selections) {
      const selected = (word !== undefined && isKnown(word) && selection.from?.(word)) || selection.filter;
      if (selection.includes) included.push(selected);
      // An exclusive inclusion may name an excluded folder, and so let the earlier ones into it again.
      if (!selection.includes) filter = { all: [filter, { not: selected }] };
      else filter = { any: selection.exclusive ? [...included] : [filter, selected] };
    }
    return {
      ...(filter !== EVERYTHING && { filter }),
      ...(follows && { links: 'follow' }),
      ...(skips.includes('ignored') && !chosen && { git: 'searched' }),
    };
  }
}

export type Role = (use: Use, words: readonly string[]) => void;

/** A role that takes its words one by one. */
export function each(play: (use: Use, word: string) => void): Role {
  return (use, words) => {
    for (const word of words) play(use, word);
  };
}
