import { ANYTHING, admits, type Pattern } from './pattern';
import { TrieNode, type TrieOptions } from './trie';

type Key = number | string;

/** All that the patterns can tell about a text so far. Texts that reach the same state are alike from there on. */
export class State {
  /** Whether nothing that follows can change which patterns match. */
  readonly isSettled: boolean;
  /** Whether any pattern matches the text so far. */
  readonly isMatch: boolean;
  private signatureFound = -1;
  private wildcardsFound: boolean | undefined;
  /** A bit for each character that a live step lists, modulo 32. All other characters lead to one state. */
  private listed = 0;
  private otherNext: State | undefined;
  // Most states are only ever left by one listed character, so a table is made for the second.
  private firstCode = -1;
  private firstNext: State | undefined;
  private transitions: (State | undefined)[] | undefined;

  constructor(
    private readonly automaton: Automaton,
    readonly id: number,
    readonly nodes: readonly TrieNode[],
  ) {
    this.isMatch = nodes.some(isEnd);
    this.isSettled = nodes.every(matchesAllRest);
  }

  /** Equal for two states exactly when the same patterns match. */
  get signature(): number {
    if (this.signatureFound < 0) this.signatureFound = this.automaton.signatureOf(this.nodes.filter(isEnd));
    return this.signatureFound;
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
    return ([] as number[]).concat(...this.nodes.map((node) => node.ends));
  }

  after(text: string): State {
    let state: State = this;
    for (let at = 0; at < text.length && !state.isSettled; at++) {
      const code = text.codePointAt(at) as number;
      if (code > 0xffff) at++;
      state = state.known(code) ?? state.learn(code);
    }
    return state;
  }

  private known(code: number): State | undefined {
    if (this.firstCode === code) return this.firstNext;
    return this.listed & (1 << code) ? this.transitions?.[code] : this.otherNext;
  }

  private learn(code: number): State {
    const char = String.fromCodePoint(code);
    const reached: TrieNode[] = [];
    const follow = (node: TrieNode): void => {
      for (const each of node.step.chars) this.listed |= 1 << (each.codePointAt(0) as number);
      if (admits(node.step, char)) reached.push(node);
    };
    for (const node of this.nodes) {
      if (node.step.repeats) follow(node);
      for (const child of node.children) if (!child.step.repeats) follow(child);
    }
    const state = this.automaton.stateOf(reached);
    if (!(this.listed & (1 << code))) {
      this.otherNext = state;
    } else if (this.firstNext) {
      this.transitions ??= [];
      this.transitions[code] = state;
    } else {
      this.firstCode = code;
      this.firstNext = state;
    }
    return state;
  }
}

/** Matches many patterns at once. States are built only when some text reaches them. */
export class Automaton {
  readonly start: State;
  private readonly states = new Map<Key, State>();
  private readonly signatures = new Map<Key, number>();

  constructor(patterns: readonly Pattern[], options: TrieOptions = {}) {
    this.start = this.stateOf([TrieNode.root(patterns, options)]);
  }

  get size(): number {
    return this.states.size;
  }

  /** It adds to `reached` the repeats that follow, since they can match nothing. */
  stateOf(reached: TrieNode[]): State {
    for (const node of reached) for (const child of node.children) if (child.step.repeats) reached.push(child);
    const nodes = inOrder(reached.filter(isLive));
    const key = keyOf(nodes);
    let state = this.states.get(key);
    if (!state) {
      state = new State(this, this.states.size, nodes);
      this.states.set(key, state);
    }
    return state;
  }

  signatureOf(ends: readonly TrieNode[]): number {
    const key = keyOf(ends);
    if (!this.signatures.has(key)) this.signatures.set(key, this.signatures.size);
    return this.signatures.get(key) as number;
  }
}

/** Each once. They nearly always come in order, and sorting even two costs more than the rest of making a state. */
function inOrder(nodes: readonly TrieNode[]): TrieNode[] {
  const isOrdered = nodes.every((node, at) => at === 0 || (nodes[at - 1] as TrieNode).id < node.id);
  return isOrdered ? nodes.slice() : [...new Set(nodes)].sort((left, right) => left.id - right.id);
}

/** Most sets hold one node, and a number is a much quicker key than a text. */
function keyOf(nodes: readonly TrieNode[]): Key {
  return nodes.length === 1 ? (nodes[0] as TrieNode).id : nodes.map(({ id }) => id).join();
}

const isEnd = (node: TrieNode): boolean => node.ends.length > 0;

/** A node that only leads to repeats has done its work once they are reached. */
function isLive(node: TrieNode): boolean {
  const consumes = node.children.some((child) => !child.step.repeats);
  return consumes || isEnd(node) || node.step.repeats;
}

function matchesAllRest(node: TrieNode): boolean {
  return node.step.source === ANYTHING && node.children.length === 0;
}

/** Whether a wildcard comes before the next slash. Repeats of the first node are live nodes of their own. */
function startsWildcardName(node: TrieNode, isFirst: boolean): boolean {
  return node.children.some((child) =>
    child.isLiteral ? child.step.source !== '/' && startsWildcardName(child, false) : !(isFirst && child.step.repeats),
  );
}
