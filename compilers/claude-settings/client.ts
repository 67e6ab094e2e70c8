import { join } from 'node:path';
import { parse } from 'yaml';
import { readText } from '../../src/system/files';
import { PACKAGE_FOLDER } from '../../src/system/folders';

/** vocab/claude-code.yml explains each list. */
export type Client = Readonly<
  Record<'runs-unasked' | 'readers' | 'editors' | 'self-contained' | 'others', readonly string[]>
>;

/** Entries for `permissions`, where a denial beats any grant. */
export interface Rules {
  readonly allow: readonly string[];
  readonly deny: readonly string[];
}

export function readClient(): Client {
  const lists: Record<string, string> = parse(readText(join(PACKAGE_FOLDER, 'vocab/claude-code.yml')));
  return Object.fromEntries(
    Object.entries(lists).map(([name, list]) => [name, list.split(/,\s*/)]),
  ) as unknown as Client;
}
