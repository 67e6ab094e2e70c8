import type { UnknownEffect } from '../effect';
import type { PrinterName } from '../programs/printers';
import type { RoleName } from '../roles';

/** Roles for a run of words. The one at `rest`, if any, takes all the words that the others leave. */
export interface Pattern {
  readonly roles: readonly RoleName[];
  readonly rest?: number;
}

export interface Option {
  /** The long name, without dashes. */
  readonly flag: string;
  /** Its values; none for a plain flag. */
  readonly takes?: Pattern;
  /** It has a value only when one is attached. */
  readonly optional?: boolean;
}

/** What a program or tool does. A flag can change any of it. */
export interface Behaviour {
  readonly classes?: readonly string[];
  readonly operands?: Pattern;
  /** The operand when there is none. */
  readonly default?: string;
  /** What it does with its input when it has no operand. */
  readonly stdin?: RoleName;
  /** Roles that it plays on fixed words. */
  readonly always?: readonly (readonly [RoleName, string])[];
  readonly recursive?: boolean;
  readonly follows?: boolean;
  readonly skips?: readonly ('dotfiles' | 'git' | 'ignored')[];
  readonly implies?: readonly string[];
  readonly prints?: PrinterName;
  readonly opaque?: boolean;
  readonly outlet?: boolean;
  readonly unknown?: readonly UnknownEffect['about'][];
  readonly refused?: boolean;
}

export interface Program extends Behaviour {
  /** The name to judge it by, if it is another spelling of a command. */
  readonly name?: string;
  readonly style?: 'gnu' | 'exact' | 'words' | 'tar' | 'none';
  /** Options end at the first operand. */
  readonly ordered?: boolean;
  readonly implicit?: boolean;
  /** It is normally run from the project, as `./name`. */
  readonly local?: boolean;
  /** By spelling. */
  readonly options?: Readonly<Record<string, Option>>;
  /** In order: if any of these flags is given, the behaviour changes. */
  readonly when?: readonly (readonly [readonly string[], Behaviour])[];
  /** By spelling, the entry of each subcommand, such as `git push`. */
  readonly commands?: Readonly<Record<string, string>>;
  /** Its options may not follow the subcommand. */
  readonly ownOptions?: boolean;
}

export interface Tool extends Behaviour {
  /** The role of each field of the input. */
  readonly input?: Readonly<Record<string, RoleName>>;
  /** One of these fields must be there. */
  readonly needs?: readonly string[];
  readonly defaults?: Readonly<Record<string, string>>;
  /** The field that names a skill or subagent. */
  readonly target?: string;
  /** In order: if any of these conditions on its input holds, the behaviour changes. */
  readonly when?: Program['when'];
  readonly builtin?: boolean;
}

export type Operation = 'read' | 'connect' | 'write' | 'code' | 'delete';

export interface Tables {
  /** Variables that change what programs do: a name or pattern, and the role of the value. */
  readonly variables: Readonly<Record<string, RoleName>>;
  /** Likewise for git's settings. One that is not listed may run code. */
  readonly 'git-settings': Readonly<Record<string, RoleName>>;
  /** Likewise for pytest's settings and kinds of report. One that is not listed touches nothing. */
  readonly 'pytest-settings': Readonly<Record<string, RoleName>>;
  /** The globs of each type of file that search tools know. */
  readonly 'file-types': Readonly<Record<string, string>>;
  /** The operation that a word in a tool's name stands for. */
  readonly verbs: Readonly<Record<string, Operation | 'leading-read'>>;
  /** The role that a word in the name of a tool's argument suggests. */
  readonly arguments: Readonly<Record<string, 'path' | 'source' | 'destination' | 'url' | 'shell' | 'text'>>;
}

/** The compiled entry for a key, as JSON. */
export type CatalogueSource = (key: string) => string | undefined;

/** Looks a key up in a record that came from JSON, where `constructor` is a name like any other. */
export function own<Value>(record: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Reads only the entries that a call needs. */
export class Catalogue {
  private readonly entries = new Map<string, unknown>();

  constructor(private readonly source: CatalogueSource) {}

  /** Takes `git`, or `git push`. */
  program(name: string): Program | undefined {
    return this.entry(`exec:${name}`) as Program | undefined;
  }

  tool(name: string): Tool | undefined {
    return this.entry(`tool:${name}`) as Tool | undefined;
  }

  table<Name extends keyof Tables>(name: Name): Tables[Name] {
    return this.entry(`table:${name}`) as Tables[Name];
  }

  private entry(key: string): unknown {
    if (!this.entries.has(key)) this.entries.set(key, JSON.parse(this.source(key) ?? 'null') ?? undefined);
    return this.entries.get(key);
  }
}
