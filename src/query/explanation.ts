// The library publishes these types, so this file imports nothing.

/** One claim, as a proof shows it. */
export interface ProofStep {
  readonly property: string;
  readonly value: string | null;
  readonly tier: 'rule' | 'default' | 'limit' | 'initial';
  /** Which of the policies in force it belongs to. */
  readonly policy: { readonly role: string; readonly file: string };
  /** These are absent for an initial value. */
  readonly file?: string;
  readonly line?: number;
  readonly selector?: string;
  readonly specificity?: readonly number[];
  readonly justification?: string;
  /** Why it matches. */
  readonly facts: readonly string[];
  /** The context that it waits for, if it does not apply now. */
  readonly needs?: string;
}

export interface Proof {
  readonly winner: ProofStep;
  /** The values that met, the most restrictive first. */
  readonly meet: readonly (string | null)[];
  /** Other claims that say the same as the winner or, in a set, add to it. */
  readonly agreeing: readonly ProofStep[];
  /** Claims that took part and lost. */
  readonly defeated: readonly ProofStep[];
  /** Defaults and initial values that did not take part, because something before them matched. */
  readonly displaced: readonly ProofStep[];
  /** Rules that would apply in another context. */
  readonly otherContexts: readonly ProofStep[];
  /** For a denial: what would have to change, all of it. */
  readonly toChange: readonly string[];
}

/** As `umwelt why --format json` prints it. */
export interface Explanation {
  readonly entity: string;
  readonly properties: Readonly<Record<string, { readonly value: string | null; readonly proof: Proof }>>;
}
