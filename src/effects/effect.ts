/** One call of a tool, in Claude Code's names and input fields. Each agent's adapter maps onto this. */
export interface ToolCall {
  /** `Bash`, `Read`, `mcp__server__tool`… A name that no catalogue describes has its effects inferred. */
  readonly tool: string;
  /**
   * Any path field may be relative to `cwd`, or a list. Beyond Claude Code's fields, `Edit` takes `patch` (a
   * `*** Begin Patch` text), `Read` takes `globs`, `Grep` takes `no_ignore` and `follow`, and `WebFetch` may have only a
   * `prompt` that holds its URLs.
   */
  readonly input: Readonly<Record<string, unknown>>;
  /** Absolute. */
  readonly cwd: string;
}

/** A test on one entry of a tree. Patterns are those of `fnmatch`. */
export type Filter =
  | { readonly all: readonly Filter[] }
  | { readonly any: readonly Filter[] }
  | { readonly not: Filter }
  /** Holds for some folder above the entry, the tree's root included. */
  | { readonly below: Filter }
  | { readonly name: string; readonly anyCase?: boolean }
  /** Matches `prefix` followed by the path from the tree's root; `*` crosses slashes. */
  | { readonly path: string; readonly prefix: string; readonly anyCase?: boolean }
  /** A pattern in the style of `.gitignore`, on any `prefix` and the path from the tree's root. */
  | { readonly glob: string; readonly prefix?: string; readonly anyCase?: boolean }
  /** An entry below the root whose name starts with a dot, unless an ignore file makes an exception of it. */
  | { readonly dotfile: true }
  | { readonly type: 'file' | 'folder' | 'link' }
  | { readonly maxDepth: number }
  | { readonly minDepth: number };

/** What a recursive operation touches at and below its path. */
export interface Tree {
  readonly filter?: Filter;
  /** What becomes of links below the root: `open` reaches a link's target, and `follow` also descends into it. */
  readonly links?: 'open' | 'follow';
  /** A link that passes the filter is handed to a program that descends, so all that it leads to counts. */
  readonly entersLinks?: boolean;
  /** Only the files that stand so with git. `searched` adds to `unignored` what only search tools read. */
  readonly git?: 'unignored' | 'searched' | 'tracked' | 'untracked';
  /** They are read from git's history, which `visible-in-git` accepts. */
  readonly committed?: boolean;
}

export function heedsIgnores(standing: Tree['git']): boolean {
  return standing === 'unignored' || standing === 'searched';
}

interface OnPath {
  /** Absolute, but as it was spelled: `..` and links are still to be resolved. */
  readonly path: string;
  readonly tree?: Tree;
  /** It is one of several that the call may touch, so a rule against it is a reason to ask, not to deny. */
  readonly possible?: boolean;
}

export interface ReadEffect extends OnPath {
  readonly kind: 'read';
}

export interface WriteEffect extends OnPath {
  readonly kind: 'write';
  /** Nothing of the earlier contents is left. */
  readonly whole?: boolean;
  /** Makes a folder, and no file. */
  readonly folder?: boolean;
  /** Makes a symbolic link, which can stand in for a folder. */
  readonly link?: boolean;
  /** The file or tree that is copied or moved here. */
  readonly from?: string;
}

export interface DeleteEffect extends OnPath {
  readonly kind: 'delete';
}

/** What else a command could be, where some of its words cannot be known. */
export interface Unsure {
  /** Which of its `words` those are. */
  readonly at: readonly number[];
  /** They could be options, or any number of words. */
  readonly open: boolean;
  /** What they might add. */
  readonly flags: readonly string[];
  readonly classes: readonly string[];
}

export interface ExecEffect {
  readonly kind: 'exec';
  /** The program, without its folder. */
  readonly name: string;
  /** The command as typed, after expansion. A word that cannot be known keeps its source text. */
  readonly argv: readonly string[];
  /** What `:command()` matches: the name, then the arguments without global options. */
  readonly words: readonly string[];
  /** Long names without dashes. */
  readonly flags: readonly string[];
  readonly classes: readonly string[];
  readonly unsure?: Unsure;
  /** It needs no grant, though a rule may forbid it: shell plumbing (`export`), or the module of `python -m`. */
  readonly implicit?: boolean;
  /** Other ways to write `words`, which a rule against the command may use: an alias as typed, or no options. */
  readonly respellings?: readonly (readonly string[])[];
}

export interface ConnectEffect {
  readonly kind: 'connect';
  /** Canonical. */
  readonly host: string;
  readonly port?: number;
  /** The address is only handed to a program that we do not see into. */
  readonly possible?: boolean;
}

/** Something that the call does and its text does not tell. */
export interface UnknownEffect {
  readonly kind: 'unknown';
  /** A sandbox holds all but `program`: a command whose very name cannot be known. */
  readonly about: 'read' | 'write' | 'delete' | 'connect' | 'code' | 'operation' | 'program';
  /** One lower-case line: "the path `$x` cannot be known". */
  readonly reason: string;
}

/** Something that no policy can allow, or input past a limit. */
export interface RefusedEffect {
  readonly kind: 'refused';
  readonly reason: string;
  readonly help: string;
  /** It is refused to protect umwelt itself. */
  readonly protects?: boolean;
}

export type PathEffect = ReadEffect | WriteEffect | DeleteEffect;
export type Effect = PathEffect | ExecEffect | ConnectEffect | UnknownEffect | RefusedEffect;

/**
 * One simple command of a shell line with its redirects, or the whole of any other call. A wrapper and what it runs
 * are one step with two exec effects. Steps are listed in running order and named by their index.
 */
export interface Step {
  /** Its source, for people. */
  readonly text: string;
  readonly effects: readonly Effect[];
  /** Earlier steps whose output it takes directly: by a pipe, a substitution or a variable. */
  readonly inputs: readonly number[];
  /** Earlier steps that have succeeded whenever this one runs. What they need, it needs too. */
  readonly needs: readonly number[];
  /** The text that it is given: expanded arguments, assignments and heredocs, or the strings in a tool's input. */
  readonly data: readonly string[];
  /** The environment variables that it expands and the line did not set; `*` if it prints them all. */
  readonly variables: readonly string[];
  /** It runs code that we do not see (`npm test`), and so may read, write and connect beyond its effects. */
  readonly opaque: boolean;
  /** It sends data to a host that it does not name (web search, MCP, `npm publish`). */
  readonly outlet: boolean;
  /** Where it runs, if that is known. */
  readonly cwd?: string;
  /** The line changed its environment (`X=1 scan`, or an earlier `export`), so it may not do what it usually does. */
  readonly altered?: boolean;
  /** It may outlive the call. */
  readonly background?: boolean;
  /** The work tree whose committed contents it prints or sends. */
  readonly repository?: string;
}

export interface ToolUse {
  readonly name: string;
  /** `builtin` or `mcp`, and any that the world file adds. */
  readonly classes: readonly string[];
  readonly server?: string;
  /** Which skill or subagent. */
  readonly target?: string;
}

export interface Analysis {
  readonly tool: ToolUse;
  readonly steps: readonly Step[];
  /** Steps that have succeeded if the whole call does, along with all that they need. */
  readonly proves: readonly number[];
  /** The same call without the world file's descriptions, for policies that must not depend on them. */
  readonly undescribed?: Analysis;
}

/** Whether a final link stands for its target. */
export function followsLast(effect: PathEffect): boolean {
  return effect.kind === 'read' || (effect.kind === 'write' && !effect.link) || effect.tree?.links === 'follow';
}
