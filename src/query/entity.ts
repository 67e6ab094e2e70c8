import { isLocalHost, parseAddress } from '../patterns/hosts';
import { joinWords } from '../patterns/words';
import { Failure } from '../system/failure';
import type { TypeInfo } from './header';

/** Attributes by name, classes under `class`, and each pseudo-class's subject under its name (`command`, `carries`). */
export type Facts = Readonly<Record<string, string | readonly string[] | undefined>>;

/** The strings that patterns are matched against, by fact. */
export type FactTexts = Readonly<Record<string, string>>;

export interface Entity {
  readonly type: string;
  /** A path id starts with a slash. Empty for a type without ids. */
  readonly id: string;
  readonly facts?: Facts;
  /** Other names of the same thing, such as links to a file. Restrictions on them hold for it too. */
  readonly aliases?: readonly Entity[];
}

/** As a context's value: it could be any entity of the type, so the answer is the meet over all of them. */
export const UNKNOWN = { unknown: true } as const;

export type Active = string | { readonly id: string; readonly facts?: Facts };

/** What is active, by type. Several mean the meet over each. A type left out is the world file's choice, or `#none`. */
export type Context = Readonly<Record<string, Active | readonly Active[] | typeof UNKNOWN | undefined>>;

export const NONE = 'none';

export function entityName({ type, id }: Pick<Entity, 'type' | 'id'>): string {
  return id === '' ? type : `${type}#${id}`;
}

export function factsOf({ id, facts }: Entity, type: TypeInfo): FactTexts {
  const all: Record<string, string> = { id: id.normalize('NFC') };
  for (const name of type.wordFacts) all[name] = joinWords([id]);
  for (const name in facts) {
    const value = facts[name];
    if (value === undefined || value.length === 0) continue;
    const isCommand = type.wordFacts.includes(name);
    const words = typeof value === 'string' ? (isCommand ? value.split(/\s+/) : [value]) : value;
    all[name] = (isCommand ? joinWords(words) : words.join(' ')).normalize('NFC');
  }
  if (type.ids === 'address') {
    const address = parseAddress(id);
    if (!address) throw new Failure(`\`${id}\` is not a host`, 'write `host` or `host:port`');
    all.host = address.host;
    if (address.port !== undefined) all.port = String(address.port);
    if (isLocalHost(address.host)) all.local = 'true';
  }
  // SQLite would stop reading at a NUL, and so judge a different name.
  for (const name in all) if (all[name]?.includes('\0')) all[name] = all[name].replaceAll('\0', '\ufffd');
  return all;
}
