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

function load(): Client {
  const lists: Record<string, string> = parse(readText(join(PACKAGE_FOLDER, 'vocab/claude-code.yml')));
  return Object.fromEntries(
    Object.entries(lists).map(([name, list]) => [name, list.split(/,\s*/)]),
  ) as unknown as Client;
}

export function readClient(): Client {
  client ??= load();
  return client;
}
