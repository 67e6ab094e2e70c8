import { Automaton } from '../../src/patterns/automaton';
import type { Pattern } from '../../src/patterns/pattern';

/** The paths that are `root` followed by a match of a pattern. Each pattern is empty or starts with a slash. */
export interface Paths {
  readonly root: string;
  readonly patterns: readonly Pattern[];
}

export type Filter =
  | boolean
  | Paths
  /** Any other filter, as it is written. */
  | { readonly text: string }
  | { readonly not: Filter }
  | { readonly join: 'all' | 'any'; readonly parts: readonly Filter[] };

function joined(join: 'all' | 'any', filters: readonly Filter[]): Filter {
  const neutral = join === 'all';
  const parts = filters
    .flatMap((each) => (typeof each === 'object' && 'join' in each && each.join === join ? each.parts : [each]))
    .filter((part) => part !== neutral);
  if (parts.includes(!neutral)) return !neutral;
  return parts.length > 1 ? { join, parts } : (parts[0] ?? neutral);
}

export const all = (...filters: Filter[]): Filter => joined('all', filters);
export const any = (filters: readonly Filter[]): Filter => joined('any', filters);
export const not = (filter: Filter): Filter => (typeof filter === 'boolean' ? !filter : { not: filter });

export function paths(root: string, patterns: readonly Pattern[]): Filter {
  return patterns.length > 0 && { root: root === '/' ? '' : root, patterns: [...new Set(patterns)].sort() };
}

export const only = (path: string): Filter => paths(path, ['']);
export const tree = (path: string): Filter => paths(path, ['', '/.*']);

export const FOLDER: Filter = { text: '(vnode-type DIRECTORY)' };
export const SYMLINK: Filter = { text: '(vnode-type SYMLINK)' };

const automata = new WeakMap<Paths, Automaton>();

/** Whether a filter on paths alone matches one. */
export function admits(filter: Filter, path: string): boolean {
  if (typeof filter === 'boolean') return filter;
  if ('not' in filter) return !admits(filter.not, path);
  if ('join' in filter) return filter.parts[filter.join === 'all' ? 'every' : 'some']((part) => admits(part, path));
  if ('text' in filter || !path.startsWith(filter.root)) return false;
  const rest = path.slice(filter.root.length).normalize('NFC');
  const automaton = automata.get(filter) ?? new Automaton(filter.patterns);
  automata.set(filter, automaton);
  return automaton.start.after(rest).matched.length > 0;
}

/** Allows or denies some operations wherever the filter matches. For each operation, the last rule that matches wins. */
export interface Rule {
  readonly action: 'allow' | 'deny';
  readonly operations: string;
  readonly filter: Filter;
  readonly reason?: string;
}

export const allow = (operations: string, filter: Filter = true, reason?: string): Rule => ({
  action: 'allow',
  operations,
  filter,
  reason,
});
export const deny: typeof allow = (...rule) => ({ ...allow(...rule), action: 'deny' });

export interface Section {
  readonly title: string;
  readonly rules: readonly Rule[];
}
