import { Automaton, type State } from '../patterns/automaton';
import { ANYTHING } from '../patterns/pattern';
import { namedEntries, ordinaryName } from '../patterns/search';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';

/** Equal for two entries, of any folders, that the same rules match. */
export type Kind = number | string;

/**
 * Where one name of a folder has got to among the patterns that start at the root, and among those that start anywhere.
 * In one automaton, their states would multiply.
 */
type Position = readonly [rooted: State, floating: State];

const NOT_ASCII = /[^\0-\x7f]/;

const starts = new WeakMap<Policy, Map<string, Position>>();
/** Most folders share a few positions, and so a few cursors. */
const sharedCursors = new WeakMap<State, Map<State, Cursor>>();

function composed(name: string): string {
  return NOT_ASCII.test(name) ? name.normalize('NFC') : name;
}

function startOf(policy: Policy, type: string): Position {
  const byType = starts.get(policy) ?? new Map<string, Position>();
  let start = byType.get(type);
  if (!start) {
    const atoms = policy.compounds(type).flatMap(({ formula }) => formula.flat());
    const patterns = [...new Set(atoms.flatMap((atom) => (atom.fact === 'id' ? atom.patterns : [])))];
    const stateOf = (isFloating: boolean): State => {
      const chosen = patterns.filter((pattern) => pattern.startsWith(ANYTHING) === isFloating);
      return new Automaton(chosen, { ignoreCase: policy.header.ignoreCase }).start;
    };
    start = [stateOf(false), stateOf(true)];
    starts.set(policy, byType.set(type, start));
  }
  return start;
}

/** One number for each pair of signatures. */
function kindAt(position: Position, text: string): number {
  const rooted = position[0].after(text).signature;
  const sum = rooted + position[1].after(text).signature;
  return (sum * (sum + 1)) / 2 + rooted;
}

function inside(position: Position, text: string): Position {
  return [position[0].after(text).after('/'), position[1].after(text).after('/')];
}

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
    private readonly positions: readonly Position[],
  ) {
    const states = positions.flat();
    this.hasOneName = types === 'file';
    this.isSettled = states.every((state) => state.isSettled);
    this.hasWildcards = states.some((state) => state.hasWildcards);
    this.namedEntries = positions.flatMap(([rooted]) => namedEntries(rooted));
    this.ordinaryName = ordinaryName(...states);
    this.ordinaryKind = this.kindOf(this.ordinaryName);
  }

  static at(policy: Policy, names: readonly Entity[]): Cursor {
    const positions = names.map(({ type, id }) => inside(startOf(policy, type), id === '/' ? '' : composed(id)));
    const types = names.map(({ type }) => type).join();
    return positions.length === 1 ? Cursor.shared(types, positions[0] as Position) : new Cursor(types, positions);
  }

  private static shared(type: string, position: Position): Cursor {
    const known = sharedCursors.get(position[0]) ?? new Map<State, Cursor>();
    let cursor = known.get(position[1]);
    if (!cursor) {
      cursor = new Cursor(type, [position]);
      sharedCursors.set(position[0], known.set(position[1], cursor));
    }
    return cursor;
  }

  enter(name: string): Cursor {
    const { types, positions } = this;
    const text = composed(name);
    if (positions.length === 1) return Cursor.shared(types, inside(positions[0] as Position, text));
    const entered = positions.map((position) => inside(position, text));
    return new Cursor(types, entered);
  }

  kindOf(name: string): Kind {
    const text = composed(name);
    if (this.hasOneName) return kindAt(this.positions[0] as Position, text);
    return this.types + this.positions.map((position) => kindAt(position, text)).join();
  }
}
