/** What a compiled database says about itself. It is read whole on opening, so it holds nothing that grows with the rules. */
export interface Header {
  readonly workspace: string;
  readonly ignoreCase: boolean;
  readonly types: Readonly<Record<string, TypeInfo>>;
  readonly properties: Readonly<Record<string, PropertyInfo>>;
  readonly policies: readonly PolicyInfo[];
  /** Every value or set item that a rule gives each property that is not a keyword. */
  readonly stated: Readonly<Record<string, readonly string[]>>;
  /** The names that selectors pass to each pseudo-class that takes one, keyed `type:pseudo-class`. */
  readonly arguments: Readonly<Record<string, readonly string[]>>;
  readonly compoundCount: number;
  readonly sql: Queries;
}

export interface TypeInfo {
  readonly ids: 'name' | 'path' | 'absolute-path' | 'address' | 'none';
  /** The type that questions are about: itself, or what it contains. */
  readonly subject: string;
  readonly properties: readonly string[];
  readonly isContext: boolean;
  /** Only a declared or mentioned id can be chosen. */
  readonly isClosed: boolean;
  /** Facts that are commands, and so are matched word by word. */
  readonly wordFacts: readonly string[];
}

export interface PropertyInfo {
  readonly direction: 'min' | 'max' | 'intersection' | 'union' | 'none';
  readonly isSet: boolean;
  /** For a keyword property: its values, the most restrictive first. */
  readonly scale?: readonly string[];
  readonly cappedBy?: string;
}

export interface PolicyInfo {
  readonly id: number;
  readonly role: 'policy' | 'approved' | 'within' | 'machine' | 'protection';
  readonly file: string;
  readonly justification?: string;
  /** From its world file. */
  readonly active: Readonly<Record<string, string>>;
  /** The types that its rules have as context. */
  readonly contextTypes: readonly string[];
}

export interface Queries {
  /** `@type`, `@tokens`, `@facts`: the compounds that an entity passes, as a JSON array. */
  readonly match: string;
  /** `@type`, `@matched`, `@situations`, `@property`: that row of `effective_properties`. */
  readonly effective: string;
  /** The same for a set, whose meet takes three times as long to prepare. */
  readonly effectiveSet: string;
  /** `@matched`, `@situations`, `@property`: the claims on an entity, with whether each applies and stands. */
  readonly candidates: string;
  /** `@property`: a row for each group of its claims that the meet treats alike, listing `[compound, claim]` as JSON. */
  readonly alike: string;
}

/** The other keys of the `meta` table, which are read on demand. */
export interface Meta {
  /** Short names for which files were compiled, and for what they held. */
  readonly digests: { readonly plan: string; readonly build: string };
  /** The ids that the world files declare or the rules mention, by type. */
  readonly ids: Readonly<Record<string, readonly string[]>>;
  /** By `policy type`: the sets of conditions that could hold when the active entity is unknown. */
  readonly possibilities: Readonly<Record<string, readonly (readonly number[])[]>>;
  /** Entities of the world file. */
  readonly declared: readonly {
    type: string;
    id: string;
    classes: readonly string[];
    attributes: Readonly<Record<string, string>>;
  }[];
  readonly discover: readonly { root: string; include: readonly string[]; exclude: readonly string[] }[];
}
