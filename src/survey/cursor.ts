import type { State } from '../patterns/automaton';
import { namedEntries, ordinaryName } from '../patterns/search';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';

/** Equal for two entries, of any folders, that the same rules match. */
export type Kind = number | string;

/** Most folders share a few states, and so a few cursors. */
const plainCursors = new WeakMap<State, Cursor>();
const NOT_ASCII = /[^\0-\x7f]/;

/** All that a policy's patterns can tell about a folder, under each of its names. */
export class Cursor {
  /** Whether the folder is in the workspace, and goes by no other name. */
  readonly hasOneName: boolean;
  /** Whether the same rules match everything below. */
  readonly isSettled: boolean;
  /** Whether a rule could tell apart entries that it does not spell out. */
  readonly hasWildcards: boolean;
  /** The entries that some rule spells out, whether or not they exist. */
  readonly namedEntries: readonly string[];
  /** A name that stands for anything else here. */
  readonly ordinaryName: string;
  readonly ordinaryKind: Kind;

  private constructor(
    private readonly types: string,
    private readonly states: readonly State[],
  ) {
    this.hasOneName = types === 'file';
    this.isSettled = states.every((state) => state.isSettled);
    this.hasWildcards = states.some((state) => state.hasWildcards);
    this.namedEntries = states.flatMap(namedEntries);
    this.ordinaryName = ordinaryName(...states);
    this.ordinaryKind = this.kindOf(this.ordinaryName);
  }

  static at(policy: Policy, names: readonly Entity[]): Cursor {
    const states = names.map(({ type, id }) =>
      policy
        .matcher(type)
        .automaton('id')
        .start.after(id === '/' ? id : `${composed(id)}/`),
    );
    return Cursor.of(names.map(({ type }) => type).join(), states);
  }

  private static of(types: string, states: readonly State[]): Cursor {
    return states.length === 1 ? Cursor.plain(types, states[0] as State) : new Cursor(types, states);
  }

  private static plain(type: string, state: State): Cursor {
    let cursor = plainCursors.get(state);
    if (!cursor) {
      cursor = new Cursor(type, [state]);
      plainCursors.set(state, cursor);
    }
    return cursor;
  }

  enter(name: string): Cursor {
    const { types, states } = this;
    const text = composed(name);
    if (this.hasOneName) return Cursor.plain(types, (states[0] as State).after(text).after('/'));
    const inside = states.map((state) => state.after(text).after('/'));
    return Cursor.of(types, inside);
  }

  kindOf(name: string): Kind {
    const text = composed(name);
    if (this.hasOneName) return (this.states[0] as State).after(text).signature;
    return this.types + this.states.map((state) => state.after(text).signature).join();
  }
}

function composed(name: string): string {
  return NOT_ASCII.test(name) ? name.normalize('NFC') : name;
}
