// The library's contract. It leads to no other package's types, so that its users need none.
import type { Explanation } from '../query/explanation';

export type * from '../query/explanation';

export type Verdict = 'allow' | 'ask' | 'deny';

/** A file's path, or a policy's text. Imports in a text start from the workspace, and `name` is what rules cite. */
export type PolicySource = string | { readonly text: string; readonly name?: string };

/** The id of what is active, by type: `{ mode: 'review', principal: 'ana' }`. */
export type Context = Readonly<Record<string, string | undefined>>;

export interface LoadOptions {
  /** By default `.umwelt/policy.umw` or `policy.umw`, in the workspace or found by walking up from here. */
  readonly policy?: PolicySource;
  /** By default `world.yml` beside the policy, if there is one. */
  readonly world?: string;
  /** By default the folder where the policy is found; with `policy`, the current folder. */
  readonly workspace?: string;
}

export interface Entity {
  readonly type: string;
  /** Absent for a type without ids, such as `resource`. */
  readonly id?: string;
  /** Attributes by name, classes under `class`, and a program's words under `command`. */
  readonly facts?: Readonly<Record<string, string | readonly string[] | undefined>>;
}

export interface Rule {
  readonly file: string;
  readonly line: number;
  readonly selector: string;
  readonly tier: 'rule' | 'default' | 'limit';
}

export interface Grounds {
  /** Which of the policies in force decided. */
  readonly policy: {
    readonly role: 'policy' | 'approved' | 'within' | 'machine' | 'protection';
    readonly file: string;
  };
  /** Absent where nothing matches, so that the property's initial value holds. */
  readonly rule?: Rule;
  readonly justification?: string;
}

/** The value of one property of one entity. */
export interface Answer extends Grounds {
  /** As a policy writes it. A set is a JSON array, and null is no bound. */
  readonly value: string | null;
  /** Whether the value is `true`. */
  readonly allowed: boolean;
  /** Of a quantity: bytes, milliseconds or a count. */
  readonly amount?: number;
  /** Of a set. */
  readonly items?: readonly string[];
}

/** In Claude Code's tool and field names: `{ tool: 'Bash', input: { command: 'ls' } }`. */
export interface Call {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** By default the workspace. */
  readonly cwd?: string;
}

/** One thing that a call would do, and that the policy refuses or asks about. */
export interface Objection extends Partial<Grounds> {
  /** Such as "read `.env`". What cannot be resolved has no policy or rule. */
  readonly effect: string;
}

export interface Permission {
  readonly verdict: 'allow';
}

/** Its own fields are those of the first objection. */
export interface Denial extends Objection {
  /** With `ask`, the call may go ahead if a person agrees. */
  readonly verdict: 'ask' | 'deny';
  /** A few lines for the model or the person: what, which rule, why, and what to do instead. */
  readonly message: string;
  readonly objections: readonly Objection[];
}

export type Decision = Permission | Denial;

export interface Result {
  /** What the model will see. */
  readonly output: string;
  readonly failed?: boolean;
}

/** One conversation. It remembers, in memory, what `max-calls`, `requires` and labels depend on. */
export interface Session {
  decide(call: Call): Decision;
  /** Tells of a call that ran. Gives the policy's `after-change` commands that are now due, to be decided and run like any call. */
  report(call: Call, result: Result): string[];
}

export interface Change {
  readonly direction: 'wider' | 'narrower';
  readonly property: string;
  /** An entity that shows the change, and the context in which it does. `explain` accepts them. */
  readonly witness: string;
  readonly context: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** As `umwelt diff --format json` prints it. */
export interface Difference {
  readonly verdict: 'same' | 'narrower' | 'wider' | 'unknown';
  readonly changes: readonly Change[];
  readonly unproved: readonly { readonly reason: string }[];
}

export interface Artifact {
  /** Bytes for `sqlite`, and text for the others. */
  readonly contents: string | Uint8Array;
  /** How the target treats each declaration. */
  readonly report: readonly {
    readonly file: string;
    readonly line: number;
    readonly selector: string;
    readonly property: string;
    readonly status: 'exact' | 'stricter' | 'weaker' | 'not-applicable' | 'inactive';
    readonly detail?: string;
  }[];
  readonly notes?: readonly string[];
}

/** A compiled policy in one context. It never changes: load it again to see an edit. */
export interface Policy {
  readonly workspace: string;
  /** Whether the files that it was compiled from still read the same. */
  isCurrent(): boolean;
  /** The same policy with more things active. */
  under(context: Context): Policy;
  /** A policy that grants only what both this and the other do. */
  within(other: PolicySource): Policy;
  /** About an entity by name, such as `network#example.com`. It never looks at the disk: for a real path, use `askPath`. */
  ask(entity: Entity | string, property: string): Answer;
  /** About what a path leads to, from the workspace root: links, worktrees and git's history count. */
  askPath(path: string, property: string): Answer;
  /** Judges a call by all its effects, as the first of a session and without a sandbox. */
  decide(call: Call): Decision;
  session(): Session;
  /** Takes what `umwelt why` does: a path or an entity, perhaps after some context. */
  explain(subject: string): Explanation;
  /** What changes from this policy to a later one, over every possible entity. */
  diff(later: Policy): Difference;
  compile(target: string, options?: { readonly acceptWeaker?: boolean }): Artifact;
  /** Runs SQL on the database that the `sqlite` target gives. */
  query<Row = Record<string, unknown>>(sql: string, ...parameters: unknown[]): Row[];
}
