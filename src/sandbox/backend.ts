import type { Resources } from '../../compilers/mounts/plan';

/** A file of umwelt's own that the command sees, read-only, at another path. */
export interface Supplied {
  readonly source: string;
  readonly target: string;
}

/** One command, as a back end is asked to start it. */
export interface Job {
  readonly command: readonly string[];
  readonly cwd: string;
  /** Already filtered: the back end's program starts with exactly these variables. */
  readonly env: Readonly<Record<string, string>>;
  /** Whether the command shares our terminal. If not, it is already in a session of its own. */
  readonly interactive: boolean;
  /** Words that exec the back end's program inside a prepared network namespace, which it must then keep. */
  readonly enter: readonly string[];
  readonly supplied: readonly Supplied[];
  /** Whether descriptor 3 is open and meant for the command. */
  readonly sideChannel: boolean;
}

/** The back end reads `Launch.input` from this descriptor. */
export const INPUT_FD = 8;
/** The back end writes what `Launch.started` needs to this descriptor. The command must not inherit it. */
export const STATUS_FD = 7;

/** How to start a sandbox. Signals, wall time and standard streams are the supervisor's business. */
export interface Launch {
  /** The process that this starts must end up as the back end's program, by `exec`. */
  readonly argv: readonly string[];
  readonly input?: Uint8Array | string;
  /** Whether the command ran, given the program's exit status and what it wrote to `STATUS_FD`. */
  started(status: number, report: string): boolean;
  /** Waits until every process of the sandbox has gone, where the program's exit does not prove it. */
  settle?(report: string): void;
  /** Called at the back end's first report. */
  onStart?(): void;
  /** Tidies the host, and calls `onUndone` if that undoes something which the command did. */
  release?(onUndone: (message: string) => void): void | Promise<void>;
  readonly resources: Resources;
}
