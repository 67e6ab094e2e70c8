/** What a Linux sandbox is made of, before any back end words it. Paths are absolute, and only their last name can be a link. */
export interface Plan {
  readonly workspace: string;
  /** Parents come before their children. `/proc`, `/dev` and the private `/tmp` are the back end's to add. */
  readonly mounts: readonly Mount[];
  /** Folders in writable mounts whose renaming would free a protected path. Parents come first. */
  readonly pins: readonly string[];
  /** Missing paths that must stay missing, in writable folders. Each gets an empty read-only folder. */
  readonly placeholders: readonly Place[];
  /** Missing folders that mounts or placeholders need. They are made for the run, and stay only if it fills them. */
  readonly scaffolds?: readonly string[];
  /** Missing files that must stay missing, where git would trip over a placeholder. One that appears is set aside. */
  readonly traps?: readonly string[];
  /** Where mounts cannot say what the policy does, and so say less. */
  readonly narrowed: readonly Narrowing[];
  /** The variables that may pass. */
  readonly environment: readonly string[];
  /** True only when every address is granted. */
  readonly network: boolean;
  readonly resources: Resources;
}

export interface Place {
  readonly path: string;
  /** The rule behind it, for a reader: `policy.umw:12`. */
  readonly reason?: string;
}

export type Mount =
  /** The host's file or folder at the same path. */
  | (Place & { readonly kind: 'read-only' | 'writable' })
  /** A read-only folder that holds nothing but later mounts. If shut, a look-up in it is refused, not just fruitless. */
  | (Place & { readonly kind: 'empty'; readonly isShut?: boolean })
  /** The host's folder through an overlay, without the hidden paths. Its writes, if it takes any, are judged afterwards. */
  | (Place & { readonly kind: 'staged'; readonly hidden: readonly string[]; readonly takesWrites: boolean })
  /** A file that can be listed, but not opened. */
  | (Place & { readonly kind: 'masked' })
  | (Place & { readonly kind: 'symlink'; readonly target: string });

export interface Narrowing extends Place {
  /** What is lost below the path, as a clause: "new files cannot be made". */
  readonly loss: string;
  readonly cause: Cause;
  /** The claims that are not met exactly. */
  readonly claims: readonly number[];
  /** Set if the sandbox grants more here, not less, as `--accept-weaker` allows. */
  readonly isWeaker?: boolean;
}

/**
 * `pattern`: a rule tells new files apart by name. `undeletable`: files may change but not go. `link`: a symlink must
 * stay. `file`: one file is writable in a folder that is not. `missing`: a granted path does not exist yet.
 * `placeholder`: one also blocks permitted paths. `unreadable`: it could not be examined. `crowded`: too many mounts.
 * `hard-link`: it is another name of a restricted file.
 */
export type Cause =
  'pattern' | 'undeletable' | 'link' | 'file' | 'missing' | 'placeholder' | 'unreadable' | 'crowded' | 'hard-link';

/** Sizes are in bytes and times in seconds. What is absent has no bound. */
export interface Resources {
  readonly memory?: number;
  readonly cpuTime?: number;
  readonly wallTime?: number;
  readonly maxFds?: number;
  readonly maxProcs?: number;
  readonly tmpfs?: number;
}
