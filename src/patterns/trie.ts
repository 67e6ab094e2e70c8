import { addTo } from '../system/groups';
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

const START: Step = { source: '', chars: [], negated: false, repeats: false };
const NOTHING: readonly never[] = [];

/**
 * A point in a trie of patterns. Patterns that start alike share nodes, so few nodes are live at once. A node branches
 * when it is first looked at, so a question pays only for the patterns that it comes near.
 */
export class TrieNode {
  readonly id: number;
  /** Whether a sought pattern passes through here. */
  isSought = false;
  /** Positions of the patterns that pass through here; once it has branched, of those that end here. */
  private positions: readonly number[] = NOTHING;
  private branches: readonly TrieNode[] | undefined;

  private constructor(
    private readonly trie: Trie,
    /** How much of each pattern's text lies behind. */
    private readonly offset: number,
    readonly step: Step,
    /** Whether no wildcard lies between the root and this node. */
    readonly isLiteral: boolean,
  ) {
    this.id = trie.size++;
  }

  static root(patterns: readonly Pattern[], options: TrieOptions): TrieNode {
    const root = new TrieNode({ ...options, patterns, size: 0 }, 0, START, true);
    root.positions = [...patterns.keys()];
    return root;
  }

  get children(): readonly TrieNode[] {
    return this.branches ?? this.branch();
  }

  /** Positions of the patterns that end here. */
  get ends(): readonly number[] {
    if (!this.branches) this.branch();
    return this.positions;
  }

  /** Whether some pattern spells out this character next. */
  names(char: string): boolean {
    return this.children.some(({ step }) => !step.negated && step.chars.includes(char));
  }

  private branch(): readonly TrieNode[] {
    const { patterns } = this.trie;
    const onward = new Map<Step, number[]>();
    const ends: number[] = [];
    for (const position of this.positions) {
      const pattern = patterns[position] as Pattern;
      if (pattern.length === this.offset) ends.push(position);
      else addTo(onward, stepAt(pattern, this.offset), position);
    }
    this.positions = ends.length > 0 ? ends : NOTHING;
    this.branches = [...onward].map(([step, positions]) => this.child(step, positions));
    return this.branches;
  }

  private child(step: Step, positions: readonly number[]): TrieNode {
    const { ignoreCase, patterns, sought } = this.trie;
    const isLiteral = this.isLiteral && !step.negated && (ignoreCase || step.chars.length === 1);
    const child = new TrieNode(this.trie, this.offset + step.source.length, step, isLiteral);
    child.positions = positions;
    child.isSought = !sought || positions.some((position) => sought.has(patterns[position] as Pattern));
    return child;
  }
}
