import { Failure } from '../../system/failure';
import { suggestion } from '../../system/text';
import { printerNames } from '../programs/printers';
import { type RoleName, roleNames } from '../roles';
import type { Behaviour, CatalogueSource, Pattern } from './spec';

/** Where a value stands in a catalogue, for messages. */
export class Place {
  constructor(private readonly keys: readonly string[] = []) {}

  at(key: string): Place {
    return new Place([...this.keys, key]);
  }

  fail(problem: string, help?: string): never {
    const where = this.keys.length > 0 ? ` at \`${this.keys.join(' > ')}\`` : '';
    throw new Failure(problem + where, help);
  }
}

/** The entries being compiled, and those that exist already. */
export interface Entries {
  readonly added: Map<string, object>;
  readonly known: CatalogueSource;
}

export type Readers = Readonly<Record<string, (value: unknown, place: Place) => unknown>>;

const EXEC_CLASSES = ['read-only', 'interpreter', 'destructive', 'install', 'publish', 'privileged'];

export function mapping(value: unknown, place: Place): [string, unknown][] {
  if (value === undefined || value === null) return [];
  if (typeof value !== 'object' || Array.isArray(value)) place.fail('expected a mapping', 'write `key: value` lines');
  return Object.entries(value);
}

export function text(value: unknown, place: Place): string {
  return typeof value === 'string' ? value : place.fail('expected text', 'put it in quotes');
}

export function yesOrNo(value: unknown, place: Place): boolean {
  return typeof value === 'boolean' ? value : place.fail('expected `true` or `false`');
}

/** A list, or words in one string. */
export function words(value: unknown, place: Place): string[] {
  const items = Array.isArray(value) ? value : [value ?? ''];
  return items.flatMap((item) => text(item, place).split(/[\s,]+/)).filter(Boolean);
}

export function oneOf<Word extends string>(what: string, known: readonly Word[], value: unknown, place: Place): Word {
  const word = text(value, place);
  return known.includes(word as Word)
    ? (word as Word)
    : place.fail(`unknown ${what} \`${word}\``, suggestion(word, known));
}

export function role(value: unknown, place: Place): RoleName {
  return oneOf('role', roleNames(), value, place) as RoleName;
}

/** `text read...` */
export function pattern(value: unknown, place: Place): Pattern {
  const names = words(value, place);
  const rest = names.findIndex((name) => name.endsWith('...'));
  if (rest !== names.findLastIndex((name) => name.endsWith('...'))) place.fail('only one role can take the rest');
  return { roles: names.map((name) => role(name.replace(/\.\.\.$/, ''), place)), ...(rest >= 0 && { rest }) };
}

/** Reads a mapping whose keys are all known. */
export function fields<Result>(readers: Readers, value: unknown, place: Place): Result {
  const known = Object.keys(readers);
  const read = ([key, item]: [string, unknown]): [string, unknown] => [
    key,
    readers[oneOf('key', known, key, place)]?.(item, place.at(key)),
  ];
  return Object.fromEntries(mapping(value, place).map(read)) as Result;
}

function someOf(what: string, known: readonly string[]): Readers[string] {
  return (value, place) => words(value, place).map((word) => oneOf(what, known, word, place));
}

export const BEHAVIOUR = {
  classes: someOf('class', EXEC_CLASSES),
  operands: pattern,
  default: text,
  stdin: role,
  always: (value, place) =>
    mapping(value, place).flatMap(([name, fixed]) =>
      words(fixed, place.at(name)).map((word) => [role(name, place), word]),
    ),
  recursive: yesOrNo,
  follows: yesOrNo,
  skips: someOf('kind of file', ['dotfiles', 'ignored']),
  implies: words,
  prints: (value, place) => oneOf('output', printerNames(), value, place),
  opaque: yesOrNo,
  outlet: yesOrNo,
  unknown: someOf('effect', ['read', 'write', 'delete', 'connect', 'code', 'operation', 'program']),
  refused: yesOrNo,
} satisfies Record<keyof Behaviour, Readers[string]>;
