import { Failure } from '../../system/failure';
import { suggestion } from '../../system/text';
import { printerNames } from '../programs/printers';
import { type RoleName, roleNames } from '../roles';
import type { Behaviour, CatalogueSource, Pattern } from './spec';

/** Where a value stands in a catalogue, for messages. */
export class KeyPath {
  constructor(private readonly keys: readonly string[] = []) {}

  at(key: string): KeyPath {
    return new KeyPath([...this.keys, key]);
  }

  fail(problem: string, help?: string): never {
    const position = this.keys.length > 0 ? ` at \`${this.keys.join(' > ')}\`` : '';
    throw new Failure(problem + position, help);
  }
}

/** The entries being compiled, and those that exist already. */
export interface Entries {
  readonly added: Map<string, object>;
  readonly known: CatalogueSource;
}

export type Readers = Readonly<Record<string, (value: unknown, where: KeyPath) => unknown>>;

const EXEC_CLASSES = ['read-only', 'interpreter', 'destructive', 'install', 'publish', 'privileged'];

export function mapping(value: unknown, where: KeyPath): [string, unknown][] {
  if (value === undefined || value === null) return [];
  if (typeof value !== 'object' || Array.isArray(value)) where.fail('expected a mapping', 'write `key: value` lines');
  return Object.entries(value);
}

export function text(value: unknown, where: KeyPath): string {
  return typeof value === 'string' ? value : where.fail('expected text', 'put it in quotes');
}

export function yesOrNo(value: unknown, where: KeyPath): boolean {
  return typeof value === 'boolean' ? value : where.fail('expected `true` or `false`');
}

/** A list, or words in one string. */
export function words(value: unknown, where: KeyPath): string[] {
  const items = Array.isArray(value) ? value : [value ?? ''];
  return items.flatMap((item) => text(item, where).split(/[\s,]+/)).filter(Boolean);
}

export function oneOf<Word extends string>(what: string, known: readonly Word[], value: unknown, where: KeyPath): Word {
  const word = text(value, where);
  return known.includes(word as Word)
    ? (word as Word)
    : where.fail(`unknown ${what} \`${word}\``, suggestion(word, known));
}

export function role(value: unknown, where: KeyPath): RoleName {
  return oneOf('role', roleNames(), value, where) as RoleName;
}

/** `text read...` */
export function pattern(value: unknown, where: KeyPath): Pattern {
  const names = words(value, where);
  const rest = names.findIndex((name) => name.endsWith('...'));
  if (rest !== names.findLastIndex((name) => name.endsWith('...'))) where.fail('only one role can take the rest');
  return { roles: names.map((name) => role(name.replace(/\.\.\.$/, ''), where)), ...(rest >= 0 && { rest }) };
}

/** Reads a mapping whose keys are all known. */
export function fields<Result>(readers: Readers, value: unknown, where: KeyPath): Result {
  const known = Object.keys(readers);
  const read = ([key, item]: [string, unknown]): [string, unknown] => [
    key,
    readers[oneOf('key', known, key, where)]?.(item, where.at(key)),
  ];
  return Object.fromEntries(mapping(value, where).map(read)) as Result;
}

function someOf(what: string, known: readonly string[]): Readers[string] {
  return (value, where) => words(value, where).map((word) => oneOf(what, known, word, where));
}

export const BEHAVIOUR = {
  classes: someOf('class', EXEC_CLASSES),
  operands: pattern,
  default: text,
  stdin: role,
  always: (value, where) =>
    mapping(value, where).flatMap(([name, fixed]) =>
      words(fixed, where.at(name)).map((word) => [role(name, where), word]),
    ),
  recursive: yesOrNo,
  follows: yesOrNo,
  skips: someOf('kind of file', ['dotfiles', 'git', 'ignored']),
  implies: words,
  prints: (value, where) => oneOf('output', printerNames(), value, where),
  opaque: yesOrNo,
  outlet: yesOrNo,
  unknown: someOf('effect', ['read', 'write', 'delete', 'connect', 'code', 'operation', 'program']),
  refused: yesOrNo,
} satisfies Record<keyof Behaviour, Readers[string]>;
