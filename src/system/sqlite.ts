import Sqlite from 'better-sqlite3';

export type Connection = Sqlite.Database;
export type Statement<Row = unknown> = Sqlite.Statement<unknown[], Row>;

/** Opens a file, `:memory:` or a serialized database. */
export function connect(source: string | Buffer, options: Sqlite.Options = {}): Connection {
  return new Sqlite(source, options);
}
