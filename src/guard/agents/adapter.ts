import type { AgentEvent, AgentName, GuardAnswer } from '../events';
import type { Fields } from './payload';

export interface Reply extends GuardAnswer {
  /** The line to run in place of a shell call's own. */
  readonly command?: string;
  /** The guard could not handle the event, and `message` says why. */
  readonly broken?: boolean;
}

/** One event, and the way to answer it. */
export interface Exchange {
  readonly event: AgentEvent;
  /** What to print, as JSON. The clients ignore a denial that has a field too many, so this is exact. */
  answer(reply: Reply): object;
}

/** Where a client looks for hooks, and how it wants them written. */
interface Wiring {
  /** From the workspace. */
  readonly file: string;
  /** The events to subscribe to. Those `after` a tool get more time, because they run `after-change` commands. */
  readonly events: { readonly before: readonly string[]; readonly after: readonly string[] };
  /** One item of an event's list. */
  entry(command: string, seconds: number): object;
  /** Whether the client reads the file if it has comments. */
  readonly allowsComments?: boolean;
  /** What the file needs besides `hooks`. */
  readonly preamble?: object;
  /** Where the sandbox's launcher must be, from the workspace, if the client will not run it from the state folder. */
  readonly launcher?: string;
  /** Settings that turn all hooks off. Files are from the workspace, or from the home folder with `~/`. */
  readonly offSwitch?: { readonly files: readonly string[]; readonly key: string; readonly value: boolean };
  /** What a person must still do in the client. */
  readonly advice?: string;
}

export interface Adapter {
  readonly name: AgentName;
  readonly title: string;
  /** Whether a shell call's `cd` holds for the next one. */
  readonly keepsDirectory: boolean;
  /** Whether the user's own rules on files also bind a shell line's redirects. */
  readonly judgesRedirects?: boolean;
  readonly wiring: Wiring;
  /** Undefined for an event that does not concern the guard. Throws if the payload is malformed. */
  read(payload: Fields, workspace: string): Exchange | undefined;
  /** What the client would send before a shell call. */
  sample(command: string, cwd: string, session: string): object;
}

/** Tells our entries in a settings file from the user's. */
export function isHookCommand(command: unknown, agent: AgentName): boolean {
  return typeof command === 'string' && command.includes('umwelt') && command.includes(` hook --agent ${agent}`);
}
