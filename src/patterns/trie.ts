import { type Pattern, type Step, stepAt } from './pattern';

export interface TrieOptions {
  /** A search (see `search.ts`) tries to match these, and never the others. All, by default. */
  readonly sought?: ReadonlySet<Pattern>;
  /** Whether `[aA]` still spells out one name, as it does on a volume that ignores case. */
  readonly ignoreCase?: boolean;
}

interface Trie extends TrieOptions {
  readonly patterns: readonly Pattern[];
  size: number;
}

interface Branches {
  readonly children: Map<Pattern, TrieNode>;
  readonly named: Map<string, TrieNode[]>;
  readonly wildcards: TrieNode[];
  readonly ends: number[];
}

/**
 * A point in a trie of patterns. Patterns that start alike share nodes, so few nodes are live at once. A node branches
 * when it is first looked at, so a question pays only for the patterns that it comes near.
 */
export class TrieNode {
  readonly id: number;
  /** Whether a sought pattern passes through here. */
  isSought = false;
  private passing: number[] = [];
  private branches: Branches | undefined;

  private constructor(
    private readonly trie: Trie,
    /** How much of each pattern's text lies behind. */
    private readonly offset: number,
    readonly step: Step | undefined,
    /** Whether no wildcard lies between the root and this node. */
    readonly isLiteral: boolean,
  ) {
    this.id = trie.size++;
  }

  static root(patterns: readonly Pattern[], options: TrieOptions): TrieNode {
    const root = new TrieNode({ ...options, patterns, size: 0 }, 0, undefined, true);
    root.passing = [...patterns.keys()];
    return root;
  }

  get children(): ReadonlyMap<Pattern, TrieNode> {
    return (this.branches ?? this.branch()).children;
  }

  /** The children that a character leads to by name. */
  get named(): ReadonlyMap<string, readonly TrieNode[]> {
    return (this.branches ?? this.branch()).named;
  }

  get wildcards(): readonly TrieNode[] {
    return (this.branches ?? this.branch()).wildcards;
  }

  /** Positions of the patterns that end here. */
  get ends(): readonly number[] {
    return (this.branches ?? this.branch()).ends;
  }

  private branch(): Branches {
    const { patterns, sought } = this.trie;
    const branches: Branches = { children: new Map(), named: new Map(), wildcards: [], ends: [] };
    for (const position of this.passing) {
      const pattern = patterns[position] as Pattern;
      if (pattern.length === this.offset) {
        branches.ends.push(position);
        continue;
      }
      const step = stepAt(pattern, this.offset);
      const child = branches.children.get(step.source) ?? this.grow(branches, step);
      child.passing.push(position);
      child.isSought ||= sought?.has(pattern) ?? true;
    }
    this.passing = [];
    this.branches = branches;
    return branches;
  }

  private grow({ children, named, wildcards }: Branches, step: Step): TrieNode {
    const isLiteral = this.isLiteral && !step.negated && (this.trie.ignoreCase || step.chars.length === 1);
    const child = new TrieNode(this.trie, this.offset + step.source.length, step, isLiteral);
    children.set(step.source, child);
    if (step.negated) wildcards.push(child);
    else for (const char of step.chars) named.set(char, [...(named.get(char) ?? []), child]);
    return child;
  }
}
