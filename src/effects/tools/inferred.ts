import { expandHome } from '../../../world/paths';
import type { Action } from '../action';
import { type Operation, own, type Tables } from '../catalogue/spec';
import { play } from '../roles';
import { URL_START, visit } from '../urls';
import { Use } from '../use';
import { hasWildcard } from '../wildcard';

export interface Field {
  /** The name of the nearest key above it. */
  readonly key: string;
  readonly text: string;
}

/** From the least destructive to the most. */
const OPERATIONS: readonly Operation[] = ['read', 'connect', 'write', 'code', 'delete'];
const MOVES = /^(?:move|rename|mv)$/;
const SEARCHES = /^(?:search|grep|scan|index|archive|zip|copy|upload|pack)$/;
const LISTS = /^(?:list|ls|tree|glob|stat|info|exists)$/;

/** `getHTTPStatus`, `get-status` and `get_status` as lower-case words. */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

function lookUp<Value>(table: Readonly<Record<string, Value>>, word: string): Value | undefined {
  return own(table, word) ?? own(table, word.replace(/s$/, ''));
}

function kindOf(table: Tables['arguments'], key: string): Tables['arguments'][string] | undefined {
  const kinds = wordsOf(key).map((word) => lookUp(table, word));
  const last = kinds.findLast((kind) => kind !== undefined);
  // In `source_path` the last word says what it is, and the first which end.
  return (last === 'path' && kinds.find((kind) => kind === 'source' || kind === 'destination')) || last;
}

function touchPath(
  use: Use,
  path: string,
  kind: string | undefined,
  operation: Operation | undefined,
  verbs: readonly string[],
): void {
  const has = (pattern: RegExp): boolean => verbs.some((verb) => pattern.test(verb));
  if (kind === 'destination') use.touch('write', path);
  else if (has(MOVES)) for (const effect of ['read', 'delete'] as const) use.touch(effect, path, { tree: {} });
  else if (operation === 'delete') use.touch('delete', path, { tree: {} });
  else if (operation === 'write' && kind !== 'source' && !has(SEARCHES)) {
    use.touch('write', path, { folder: has(/^(?:directory|dir|folder|mkdir)$/) });
  } else if (hasWildcard(path) && !use.scene.files.exists(use.pathOf(path) ?? '')) play(use, 'read-glob', [path]);
  else if (has(LISTS) && use.scene.files.isFolder(use.pathOf(path) ?? '')) return;
  else
    use.touch('read', path, {
      tree: {},
      possible: !has(SEARCHES) && Boolean(use.scene.files.isFolder(use.pathOf(path) ?? '')),
    });
}

/** A tool that nothing describes: its name suggests the operation, and its arguments the targets. */
export function useInferred(action: Action, name: string, ownName: string, fields: readonly Field[]): void {
  const { catalogue, surroundings } = action.scene;
  const verbs = wordsOf(ownName);
  const suggested = verbs.map((verb) => lookUp(catalogue.table('verbs'), verb));
  const operation =
    OPERATIONS.findLast((it) => suggested.includes(it)) ?? (suggested[0] === 'leading-read' ? 'read' : undefined);
  const use = new Use(action, name);
  for (const field of fields) {
    const kind = kindOf(catalogue.table('arguments'), field.key);
    const text = field.text.trim();
    if (kind === 'text' || text === '') continue;
    if (text.includes('\0')) use.unknown('operation', `an argument of \`${name}\` holds a NUL`);
    else if (kind === 'shell') play(use, 'shell', [text]);
    else if (text.length > 4096 || text.includes('\n')) continue;
    else if (URL_START.test(text) || (kind === 'url' && /^(?:file:|localhost|[\w-]+\.)/i.test(text))) {
      visit(use, text, { uploads: operation === 'write' || operation === 'delete' });
    } else if (kind === 'path' || (kind !== 'url' && kind && /[./]/.test(text) && !/[\s@]/.test(text))) {
      touchPath(use, expandHome(text, surroundings.home), kind, operation, verbs);
    } else play(use, 'mention', [expandHome(text, surroundings.home)]);
  }
  action.step.outlet = true;
  const connects = use.effects.some((effect) => effect.kind === 'connect');
  if (operation === 'read' && !connects) return;
  const does = {
    read: 'use the network',
    connect: 'use the network',
    write: 'write',
    code: 'run code',
    delete: 'delete',
  };
  const guess = operation ? `it seems to ${does[operation]}` : 'its name does not say what it does';
  action.unknown('operation', `the world file does not describe \`${name}\`, and ${guess}`);
}
