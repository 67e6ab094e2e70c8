import type { Scene } from '../scene';
import { type Definition, join, type Outcome, type State, type Variable, withEntry } from './state';

/** Text on its way through a pipe, and the steps that it comes from. */
export interface Stream {
  readonly text: string;
  readonly from: readonly number[];
}

/** A call of a function. */
interface Frame {
  /** What its local variables hide. */
  readonly hidden: Map<string, Variable | undefined>;
  /** The shell's `doubt` when it began. */
  readonly doubt: number;
}

/** One shell process as the analysis follows it. A subshell is a fork of it. */
export class Shell {
  /** Undefined while it is left open. */
  stdin?: Stream;
  printed: Stream[] = [];
  /** How many of the enclosing commands may skip or repeat the present one. */
  doubt = 0;
  /** The states in which `break`, `continue` and `return` left the present loop or function. */
  jumped?: State;
  /** The states in which it exited. */
  exited?: Outcome;
  frame?: Frame;
  /** How many loops enclose the present command, within its function. */
  loops = 0;
  /** The latest step that changed the environment or the open files. All later steps take its data. */
  ambient?: number;
  altered = false;
  exportsAll = false;
  readonly traps: string[] = [];
  /** Functions that have not been called. */
  unused = new Set<Definition>();

  constructor(
    readonly scene: Scene,
    public state: State,
    /** The text that the present nodes' positions refer to. */
    public source: string,
  ) {}

  fork(): Shell {
    const { stdin, ambient, altered, exportsAll, unused } = this;
    const frame = this.frame && { hidden: new Map(), doubt: 0 };
    return Object.assign(new Shell(this.scene, this.state, this.source), {
      stdin,
      ambient,
      altered,
      exportsAll,
      unused,
      frame,
    });
  }

  join(...states: readonly (State | undefined)[]): State {
    return states.filter((state) => state !== undefined).reduce((left, right) => join(this.scene.holes, left, right));
  }

  /** Whatever the status was. */
  after({ ok, fail }: Outcome): State {
    return this.join(ok, fail);
  }

  /** Runs something that may be skipped or repeated. */
  perhaps<Result>(work: () => Result): Result {
    this.doubt++;
    const result = work();
    this.doubt--;
    return result;
  }

  assign(name: string, values: readonly string[], from: readonly number[] = [], more: Partial<Variable> = {}): void {
    const earlier = this.state.variables.get(name);
    const held = earlier?.guarded ? [this.scene.holes.unknown(`$${name}`, 'words')] : values;
    const variables = withEntry(this.state.variables, name, { ...earlier, ...more, values: held, from });
    this.state = { ...this.state, variables };
  }

  print(stream: Stream): void {
    // What a search found is only ever "some of these", so it stays true if it is skipped or repeated.
    const isSure = this.doubt === 0 && !this.jumped && !this.exited;
    const holds = isSure || stream.text === '' || this.scene.holes.only(stream.text.trimEnd())?.kind === 'paths';
    this.printed.push(holds ? stream : { ...stream, text: this.scene.holes.unknown('…') });
  }

  get output(): Stream {
    return { text: this.printed.map((it) => it.text).join(''), from: this.printed.flatMap((it) => it.from) };
  }
}
