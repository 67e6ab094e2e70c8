import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Sqlite from 'better-sqlite3';

export type Connection = Sqlite.Database;
export type Statement<Row = unknown> = Sqlite.Statement<unknown[], Row>;

let open: ((source: string | Buffer, options: Sqlite.Options) => Connection) | undefined;

function load(): NonNullable<typeof open> {
  const entry = require.resolve('better-sqlite3');
  const Database: typeof Sqlite = require('better-sqlite3');
  // Naming the addon spares the package a search that takes longer than our whole decision.
  const built = join(dirname(entry), '../build/Release/better_sqlite3.node');
  const addon = existsSync(built) ? { nativeBinding: built } : {};
  return (source, options) => new Database(source, { ...addon, ...options });
}

/** Opens a file, `:memory:` or a serialized database. */
export function connect(source: string | Buffer, options: Sqlite.Options = {}): Connection {
  open ??= load();
  return open(source, options);
}
