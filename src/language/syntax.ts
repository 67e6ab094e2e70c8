import type { Source, Span } from './diagnostic';

export type Operator = '=' | '^=' | '$=' | '*=' | '~=';

export interface IdTest {
  readonly kind: 'id';
  /** As written. Whether a dot starts a class depends on the type, which only the vocabulary knows. */
  readonly raw: string;
  readonly span: Span;
}

export interface ClassTest {
  readonly kind: 'class';
  readonly name: string;
  readonly span: Span;
}

export interface AttributeTest {
  readonly kind: 'attribute';
  readonly name: string;
  /** Absent in `[name]`. */
  readonly operator?: Operator;
  readonly value: string;
  readonly ignoreCase: boolean;
  readonly span: Span;
}

export interface PseudoTest {
  readonly kind: 'pseudo';
  readonly name: string;
  /** Without its quotes, but with its backslashes, which globs read themselves. */
  readonly argument: string;
  readonly span: Span;
}

interface ListTest {
  readonly kind: 'is' | 'not';
  readonly options: readonly Compound[];
  readonly span: Span;
}

export type Test = IdTest | ClassTest | AttributeTest | PseudoTest | ListTest;

/** Tests of one entity: `file[name=".env"]:not(#/a)`. */
export interface Compound {
  readonly type?: string;
  readonly tests: readonly Test[];
  /** Whether `>` comes before it. */
  readonly isChild: boolean;
  readonly text: string;
  readonly span: Span;
}

/** With nesting and `use` resolved. The last compound is the target. */
export interface Selector {
  readonly compounds: readonly Compound[];
  /** The `use[of=…]` through which the target is bound. */
  readonly binding?: string;
  readonly span: Span;
}

/** A quoted string, a bare word, a comma or a call such as `read("a")`. */
export interface Term {
  readonly kind: 'string' | 'word' | 'comma' | 'call';
  readonly text: string;
  readonly terms: readonly Term[];
  readonly span: Span;
}

export interface Declaration {
  readonly property: string;
  readonly terms: readonly Term[];
  readonly span: Span;
  readonly valueSpan: Span;
}

export type Tier = 'rule' | 'default' | 'limit';

export interface Rule {
  readonly selectors: readonly Selector[];
  readonly declarations: readonly Declaration[];
  readonly tier: Tier;
  /** Its own, or that of a rule around it. */
  readonly justification?: string;
  readonly span: Span;
}

/** A vocabulary at-rule: `@entity`, `@property`, `@shorthand`, and what nests in them. */
export interface Definition {
  readonly keyword: string;
  readonly name: string;
  readonly descriptors: readonly Declaration[];
  readonly parts: readonly Definition[];
  readonly span: Span;
}

/** Classes and attributes that every entity matching the selector has. */
export interface Fact {
  readonly selector: Selector;
  readonly classes: readonly string[];
  readonly attributes: Readonly<Record<string, string>>;
  /** From `@facts`, as opposed to a world file. */
  readonly isVocabulary: boolean;
}

export interface ExampleStep {
  readonly verb: string;
  readonly args: readonly string[];
}

export interface Example {
  readonly expected: 'allow' | 'ask' | 'deny';
  /** The claim is about the last of them. */
  readonly steps: readonly ExampleStep[];
  readonly context: readonly Compound[];
  readonly span: Span;
}

export interface Import {
  readonly target: string;
  readonly span: Span;
}

export interface Sheet {
  readonly source: Source;
  readonly justification?: string;
  readonly imports: readonly Import[];
  readonly rules: readonly Rule[];
  readonly definitions: readonly Definition[];
  readonly facts: readonly Fact[];
  readonly examples: readonly Example[];
  readonly comments: readonly Span[];
}

export function selectorText({ compounds }: Selector): string {
  return compounds.map((compound) => (compound.isChild ? '> ' : '') + compound.text).join(' ');
}
