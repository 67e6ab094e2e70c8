import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../../system/files';
import type { CatalogueSource } from './spec';

/** The build writes this beside the bundles: a line for each entry, sorted by its key, with a tab after that. */
const CATALOGUE_FILE = 'catalogue.txt';
const [TAB, NEWLINE] = [9, 10];

let source: CatalogueSource | undefined;

/** `low` and `high` are newlines, around the lines that could hold the key. */
function search(lines: Buffer, key: string): string | undefined {
  for (let [low, high] = [0, lines.length - 1]; low < high; ) {
    const start = lines.lastIndexOf(NEWLINE, (low + high) >> 1);
    const [tab, end] = [lines.indexOf(TAB, start), lines.indexOf(NEWLINE, start + 1)];
    const found = lines.toString('utf8', start + 1, tab);
    if (found === key) return lines.toString('utf8', tab + 1, end);
    if (found < key) low = end;
    else high = start;
  }
  return undefined;
}

function open(): CatalogueSource {
  const file = join(__dirname, CATALOGUE_FILE);
  if (!entryAt(file)) {
    const entries = (require('./compile') as typeof import('./compile')).compileShipped();
    return (key) => entries.get(key);
  }
  const lines = readFileSync(file);
  return (key) => search(lines, key);
}

/** An entry of the catalogues in `vocab/`. Run from source, umwelt compiles them first. */
export function shippedEntry(key: string): string | undefined {
  source ??= open();
  return source(key);
}
