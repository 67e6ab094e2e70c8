import type { State } from '../patterns/automaton';
import { namedEntries, ordinaryName } from '../patterns/search';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';

/** Most folders share a few states, and so a few cursors. */
const plainCursors = new WeakMap<State, Cursor>();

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

  private constructor(
    private readonly types: string,
    private readonly states: readonly State[],
  ) {
    this.hasOneName = types === 'file';
    this.isSettled = states.every((state) => state.isSettled);
    this.hasWildcards = states.some((state) => state.hasWildcards);
    this.namedEntries = states.flatMap(namedEntries);
    this.ordinaryName = ordinaryName(...states);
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
    const only = states.length === 1 ? states[0] : undefined;
    if (!only) return new Cursor(types, states);
    if (!plainCursors.has(only)) plainCursors.set(only, new Cursor(types, states));
    return plainCursors.get(only) as Cursor;
  }

  enter(name: string): Cursor {
    return Cursor.of(
      this.types,
      this.states.map((state) => state.after(composed(name)).after('/')),
    );
  }

  /** Equal for two entries, of any folders, that the same rules match. */
  kindOf(name: string): number | string {
    const text = composed(name);
    if (this.hasOneName) return (this.states[0] as State).after(text).signature;
    return this.types + this.states.map((state) => state.after(text).signature).join();
  }
}

function composed(name: string): string {
  return /[^\0-\x7f]/.test(name) ? name.normalize('NFC') : name;
}
