import type { Action } from '../action';
import type { Behaviour, Tool } from '../catalogue/spec';
import { behave, play } from '../roles';
import { type Given, Use } from '../use';
import { readingsOf } from './readings';

/** The strings at a field of an input, which may be written `edits.path`; undefined if something else is there. */
function wordsAt(value: unknown, keys: readonly string[]): string[] | undefined {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) {
    const lists = value.map((item) => wordsAt(item, keys));
    return lists.includes(undefined) ? undefined : (lists.flat() as string[]);
  }
  const [key, ...rest] = keys;
  if (key === undefined) return typeof value === 'string' ? [value] : undefined;
  return typeof value === 'object' ? wordsAt((value as Record<string, unknown>)[key], rest) : undefined;
}

/** Whether `field` is switched on, or `field=value` holds. */
function holds(condition: string, input: unknown): boolean {
  const [field = '', wanted] = condition.split('=');
  const value = (input as Record<string, unknown>)[field];
  return wanted === undefined ? Boolean(value) : value === wanted;
}

function behaviourOf(tool: Tool, input: unknown): Behaviour {
  const changes = tool.when?.filter(([conditions]) => conditions.some((condition) => holds(condition, input)));
  return changes?.length ? Object.assign({}, tool, ...changes.map(([, change]) => change)) : tool;
}

/** A tool whose effects the catalogue or the world file describes. */
export function useDescribed(action: Action, name: string, tool: Tool, input: unknown): void {
  const present = new Set<string>();
  const given = Object.entries(tool.input ?? {}).flatMap(([field, role]): Given[] => {
    const found = wordsAt(input, field.split('.'))?.filter((word) => word !== '');
    const fallback = tool.defaults?.[field];
    const isList = Array.isArray((input as Record<string, unknown>)[field]);
    if (!found || (role === 'shell' && isList) || found.some((word) => word.includes('\0'))) {
      action.add({
        kind: 'refused',
        reason: `\`${field}\` of \`${name}\` is not text`,
        help: 'pass a string without NUL',
      });
      return [];
    }
    if (found.length > 0) present.add(field);
    const words = found.length === 0 && fallback !== undefined ? [fallback] : found;
    return words.flatMap((word) => readingsOf(action, role, word)).map((word) => ({ role, words: [word] }));
  });
  if (tool.needs && !tool.needs.some((field) => present.has(field))) {
    action.add({ kind: 'refused', reason: `the call of \`${name}\` has no \`${tool.needs[0]}\``, help: 'pass it' });
  }
  const use = new Use(action, name, behaviourOf(tool, input), { flags: new Set(), given, operands: [] });
  for (const { role, words } of given) play(use, role, words);
  behave(use);
}
