import { BEHAVIOUR, fields, type KeyPath, mapping, type Readers, role, text, words } from './fields';
import type { Tool } from './spec';

function mappingOf(read: Readers[string]): Readers[string] {
  return (value, where) =>
    Object.fromEntries(mapping(value, where).map(([key, item]) => [key, read(item, where.at(key))]));
}

const { always, recursive, follows, skips, opaque, outlet, unknown } = BEHAVIOUR;
const CHANGEABLE: Readers = { always, recursive, follows, skips, opaque, outlet, unknown };
const TOOL: Readers = {
  ...CHANGEABLE,
  when: (value, where) =>
    mapping(value, where).map(([key, change]) => [words(key, where), fields(CHANGEABLE, change, where.at(key))]),
  input: mappingOf(role),
  needs: words,
  defaults: mappingOf(text),
  target: text,
};

export function compileTool(value: unknown, where: KeyPath): Tool {
  return fields(TOOL, value, where);
}

/** Tables are written with each value first, then the keys that have it. */
function inverted(check: Readers[string]): Readers[string] {
  return (value, where) =>
    Object.fromEntries(
      mapping(value, where).flatMap(([item, keys]) =>
        words(keys, where.at(item)).map((key) => [key, check(item, where)]),
      ),
    );
}

export function compileTables(value: unknown, where: KeyPath): [string, object][] {
  const readers = {
    variables: inverted(role),
    'git-settings': inverted(role),
    'pytest-settings': inverted(role),
    'file-types': mappingOf(text),
    verbs: inverted(text),
    arguments: inverted(text),
  };
  return Object.entries(fields<Record<string, object>>(readers, value, where));
}
