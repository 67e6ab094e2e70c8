import { ANYTHING, admits, type Pattern, type Step } from './pattern';
import { TrieNode, type TrieOptions } from './trie';

/** All that the patterns can tell about a text so far. Texts that reach the same state are alike from there on. */
export class State {
  /** Whether nothing that follows can change which patterns match. */
  readonly isSettled: boolean;
  /** Whether any pattern matches the text so far. */
  readonly isMatch: boolean;
  private wildcardsFound: boolean | undefined;
  // Most states are only ever left by one character, so a table is made for the second.
  private firstCode = -1;
  private firstNext: State | undefined;
  private transitions: (State | undefined)[] | undefined;

  constructor(
    private readonly automaton: Automaton,
    readonly id: number,
    readonly nodes: readonly TrieNode[],
    /** Equal for two states exactly when the same patterns match. */
    readonly signature: number,
  ) {
    this.isMatch = nodes.some((node) => node.ends.length > 0);
    this.isSettled = nodes.every(matchesAllRest);
  }

  /** Whether a wildcard could tell apart the names that come next, or what lies below them. */
  get hasWildcards(): boolean {
    this.wildcardsFound ??= this.nodes.some((node) =>
      node.isLiteral ? startsWildcardName(node, true) : !matchesAllRest(node),
    );
    return this.wildcardsFound;
  }

  /** Positions of the patterns that match the text so far. */
  get matched(): number[] {
    return this.nodes.flatMap((node) => node.ends);
  }

  after(text: string): State {
    let state: State = this;
    for (let at = 0; at < text.length && !state.isSettled; at++) {
      const code = text.codePointAt(at) as number;
      if (code > 0xffff) at++;
      state = (state.firstCode === code ? state.firstNext : state.transitions?.[code]) ?? state.learn(code);
    }
    return state;
  }

  private learn(code: number): State {
    const char = String.fromCodePoint(code);
    const reached: TrieNode[] = [];
    for (const node of this.nodes) {
      if (node.step?.repeats && admits(node.step, char)) reached.push(node);
      reached.push(...(node.named.get(char) ?? []));
      for (const child of node.wildcards) {
        if (!child.step?.repeats && admits(child.step as Step, char)) reached.push(child);
      }
    }
    const state = this.automaton.stateOf(reached);
    if (this.firstNext) {
      this.transitions ??= [];
      this.transitions[code] = state;
    } else {
      [this.firstCode, this.firstNext] = [code, state];
    }
    return state;
  }
}

/** Matches many patterns at once. States are built only when some text reaches them. */
export class Automaton {
  readonly start: State;
  private readonly states = new Map<string, State>();
  private readonly signatures = new Map<string, number>();

  constructor(patterns: readonly Pattern[], options: TrieOptions = {}) {
    this.start = this.stateOf([TrieNode.root(patterns, options)]);
  }

  get size(): number {
    return this.states.size;
  }

  stateOf(reached: readonly TrieNode[]): State {
    const closure = new Set(reached);
    for (const node of closure) for (const child of node.wildcards) if (child.step?.repeats) closure.add(child);
    const nodes = [...closure].filter(isLive).sort((left, right) => left.id - right.id);
    const key = nodes.map((node) => node.id).join();
    let state = this.states.get(key);
    if (!state) {
      const ending = nodes.map((node) => (node.ends.length > 0 ? `${node.id},` : '')).join('');
      if (!this.signatures.has(ending)) this.signatures.set(ending, this.signatures.size);
      state = new State(this, this.states.size, nodes, this.signatures.get(ending) as number);
      this.states.set(key, state);
    }
    return state;
  }
}

/** A node that only leads to repeats has done its work once they are reached. */
function isLive(node: TrieNode): boolean {
  const consumes = node.named.size > 0 || node.wildcards.some((child) => !child.step?.repeats);
  return consumes || node.ends.length > 0 || node.step?.repeats === true;
}

function matchesAllRest(node: TrieNode): boolean {
  return node.step?.source === ANYTHING && node.children.size === 0;
}

/** Whether a wildcard comes before the next slash. Repeats of the first node are live nodes of their own. */
function startsWildcardName(node: TrieNode, isFirst: boolean): boolean {
  return [...node.children.values()].some((child) =>
    child.isLiteral
      ? child.step?.source !== '/' && startsWildcardName(child, false)
      : !(isFirst && child.step?.repeats),
  );
}
