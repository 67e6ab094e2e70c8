import { join } from 'node:path';
import { parse } from 'yaml';
import { readText } from '../../system/files';
import { PACKAGE_FOLDER } from '../../system/folders';

type List =
  | 'runs-unasked'
  | 'readers'
  | 'editors'
  | 'self-contained'
  | 'others'
  | 'unprompted-tools'
  | 'unprompted-programs'
  | 'families'
  | 'settings-folders'
  | 'start-up-files';

/** vocab/claude-code.yml explains each list. */
export type Client = Readonly<Record<List, readonly string[]>>;

let client: Client | undefined;

export function readClient(): Client {
  const lists = (): [string, string][] =>
    Object.entries(parse(readText(join(PACKAGE_FOLDER, 'vocab/claude-code.yml'))));
  client ??= Object.fromEntries(lists().map(([name, list]) => [name, list.split(/,\s*/)])) as unknown as Client;
  return client;
}
