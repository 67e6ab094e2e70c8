/** How many answers one map may hold before it starts afresh. */
export const MAX_REMEMBERED = 50_000;

export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) {
    value = make();
    known.set(key, value);
  }
  return value;
}
