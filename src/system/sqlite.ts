import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { PACKAGE_FOLDER } from './folders';

export type Connection = Sqlite.Database;
export type Statement<Row = unknown> = Sqlite.Statement<unknown[], Row>;

/** Set by the build: the version of better-sqlite3 whose JavaScript it bundled. */
declare const BUNDLED_SQLITE: string | undefined;

let open: ((source: string | Buffer, options: Sqlite.Options) => Connection) | undefined;

/** Where better-sqlite3 is installed. */
export function sqliteFolder(): string {
  const usual = join(PACKAGE_FOLDER, 'node_modules/better-sqlite3');
  return existsSync(usual) ? usual : dirname(require.resolve('better-sqlite3/package.json'));
}

/** Node's loader takes longer over the package's many files than a decision does, so the bundled copy is used if it fits. */
function load(): NonNullable<typeof open> {
  const folder = sqliteFolder();
  const addonFile = join(folder, 'build/Release/better_sqlite3.node');
  const manifest = readFileSync(join(folder, 'package.json'), 'utf8');
  const isBuilt = existsSync(addonFile);
  const fits = isBuilt && typeof BUNDLED_SQLITE === 'string' && manifest.includes(`"version": "${BUNDLED_SQLITE}"`);
  const Database: typeof Sqlite = fits ? require('bundled:better-sqlite3') : require('better-sqlite3');
  const addon = { exports: {} };
  if (fits) process.dlopen(addon, addonFile);
  // Left to itself, version 12 searches for its addon with packages that self-protection does not cover.
  const binding = isBuilt ? { nativeBinding: fits ? (addon.exports as string) : addonFile } : {};
  return (source, options) => new Database(source, { ...options, ...binding });
}

/** Opens a file, `:memory:` or a serialized database. */
export function connect(source: string | Buffer, options: Sqlite.Options = {}): Connection {
  open ??= load();
  return open(source, options);
}
