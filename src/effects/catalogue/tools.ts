import { BEHAVIOUR, fields, mapping, type Place, type Readers, role, text, words } from './fields';
import type { Tool } from './spec';

function mappingOf(read: Readers[string]): Readers[string] {
  return (value, place) =>
    Object.fromEntries(mapping(value, place).map(([key, item]) => [key, read(item, place.at(key))]));
}

const { always, recursive, follows, skips, opaque, outlet, unknown } = BEHAVIOUR;
const TOOL: Readers = {
  ...{ always, recursive, follows, skips, opaque, outlet, unknown },
  input: mappingOf(role),
  needs: words,
  defaults: mappingOf(text),
  target: text,
};

export function compileTool(value: unknown, place: Place): Tool {
  return fields(TOOL, value, place);
}

/** Tables are written with each value first, then the keys that have it. */
function inverted(check: Readers[string]): Readers[string] {
  return (value, place) =>
    Object.fromEntries(
      mapping(value, place).flatMap(([item, keys]) =>
        words(keys, place.at(item)).map((key) => [key, check(item, place)]),
      ),
    );
}

export function compileTables(value: unknown, place: Place): [string, object][] {
  const readers = {
    variables: inverted(role),
    'git-settings': inverted(role),
    'pytest-settings': inverted(role),
    'file-types': mappingOf(text),
    verbs: inverted(text),
    arguments: inverted(text),
  };
  return Object.entries(fields<Record<string, object>>(readers, value, place));
}
