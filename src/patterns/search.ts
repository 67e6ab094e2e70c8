import type { State } from './automaton';
import type { TrieNode } from './trie';

const SEARCH_BUDGET = 5000;

/** A character that no live pattern names, so that it stands for all such characters. */
function unnamedCharacter(...states: State[]): string {
  const isNamed = (char: string): boolean => states.some(({ nodes }) => nodes.some((node) => node.names(char)));
  let code = 'x'.charCodeAt(0);
  while (isNamed(String.fromCodePoint(code))) code = code === 'z'.charCodeAt(0) ? 0x4e00 : code + 1;
  return String.fromCodePoint(code);
}

/** A name that only wildcards match, when it comes next. */
export function ordinaryName(...states: State[]): string {
  let name = '';
  // Several characters, so that a `?` does not take it for one of its own.
  while (name.length < 5) name += unnamedCharacter(...states.map((state) => state.after(name)));
  return name;
}

const endsName = (node: TrieNode): boolean => node.isLiteral && (node.ends.length > 0 || node.names('/'));

/** The entries of a folder that some pattern spells out in full. `folder` is the state after its final slash. */
export function namedEntries(folder: State): string[] {
  const names = new Set<string>();
  const pending = folder.nodes.filter((node) => node.isLiteral).map((node) => ({ node, name: '' }));
  for (const { node, name } of pending) {
    if (name !== '' && endsName(node)) names.add(name);
    for (const child of node.children) {
      const char = child.step.chars[0];
      if (child.isLiteral && char !== '/') pending.push({ node: child, name: name + char });
    }
  }
  return [...names];
}

type SearchResult = { readonly found: string } | 'none' | 'unknown';

/**
 * Looks for a relative path below a folder that passes `isWanted`, leaving out the folder's named entries.
 * Matching a sought pattern must never spoil a wanted path, and matching any other must never make one.
 */
export function searchBelow(folder: State, isWanted: (path: string) => boolean): SearchResult {
  const first = ordinaryName(folder);
  if (isWanted(first)) return { found: first };
  const pending = [{ state: folder, path: '' }];
  const visited = new Set<string>();
  const tried = new Set<number>();
  for (const { state, path } of pending) {
    const isWhole = path !== '' && !path.endsWith('/');
    const isNamedEntry = isWhole && !path.includes('/') && state.nodes.some(endsName);
    if (isWhole && !isNamedEntry && !tried.has(state.signature)) {
      tried.add(state.signature);
      if (isWanted(path)) return { found: path };
    }
    if (isWhole && !isNamedEntry && state.isSettled) continue;
    const chars = new Set([unnamedCharacter(state)]);
    for (const node of state.nodes) {
      for (const { isSought, step } of node.children)
        if (isSought && !step.negated) for (const char of step.chars) chars.add(char);
    }
    if (isWhole && !isNamedEntry) chars.add('/');
    else chars.delete('/');
    for (const char of chars) {
      const next = state.after(char);
      const key = `${next.id}${char === '/' ? '/' : ''}${path.includes('/') ? '+' : ''}`;
      if (visited.has(key)) continue;
      if (visited.add(key).size > SEARCH_BUDGET) return 'unknown';
      pending.push({ state: next, path: path + char });
    }
  }
  return 'none';
}
