import type { State } from '../patterns/automaton';
import { namedEntries, ordinaryName } from '../patterns/search';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';

const entriesByState = new WeakMap<State, readonly string[]>();
const ordinaryByState = new WeakMap<State, string>();

/** All that a policy's patterns can tell about a folder, under each of its names. */
export class Cursor {
  private constructor(
    private readonly types: string,
    private readonly states: readonly State[],
  ) {}

  static at(policy: Policy, names: readonly Entity[]): Cursor {
    const states = names.map(({ type, id }) =>
      policy
        .matcher(type)
        .automaton('id')
        .start.after(id === '/' ? id : `${id.normalize('NFC')}/`),
    );
    return new Cursor(names.map(({ type }) => type[0]).join(''), states);
  }

  /** Whether the same rules match everything below. */
  get isSettled(): boolean {
    return this.states.every((state) => state.isSettled);
  }

  /** Whether a rule could tell apart entries that it does not spell out. */
  get hasWildcards(): boolean {
    return this.states.some((state) => state.hasWildcards);
  }

  /** The entries that some rule spells out, whether or not they exist. */
  get namedEntries(): string[] {
    return this.states.flatMap((state) => {
      if (!entriesByState.has(state)) entriesByState.set(state, namedEntries(state));
      return entriesByState.get(state) as string[];
    });
  }

  /** A name that stands for anything else here. */
  get ordinaryName(): string {
    const [state] = this.states as [State];
    if (!ordinaryByState.has(state)) ordinaryByState.set(state, ordinaryName(state));
    return ordinaryByState.get(state) as string;
  }

  enter(name: string): Cursor {
    return new Cursor(
      this.types,
      this.states.map((state) => state.after(composed(name)).after('/')),
    );
  }

  /** Equal for two entries, of any folders, that the same rules match. */
  kindOf(name: string): number | string {
    const text = composed(name);
    if (this.types === 'f') return (this.states[0] as State).after(text).signature;
    return this.types + this.states.map((state) => state.after(text).signature).join();
  }
}

function composed(name: string): string {
  return /[^\0-\x7f]/.test(name) ? name.normalize('NFC') : name;
}
