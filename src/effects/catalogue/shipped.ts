import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../../system/files';
import type { CatalogueSource } from './spec';

/** The build writes this beside the bundles: a line for each entry, with a tab after its key. */
const CATALOGUE_FILE = 'catalogue.txt';

let source: CatalogueSource | undefined;

function open(): CatalogueSource {
  const file = join(__dirname, CATALOGUE_FILE);
  if (!entryAt(file)) {
    const entries = (require('./compile') as typeof import('./compile')).compileShipped();
    return (key) => entries.get(key);
  }
  const lines = readFileSync(file);
  return (key) => {
    const start = /[\t\n]/.test(key) ? -1 : lines.indexOf(`\n${key}\t`);
    return start < 0 ? undefined : lines.toString('utf8', lines.indexOf(9, start) + 1, lines.indexOf(10, start + 1));
  };
}

/** An entry of the catalogues in `vocab/`. Run from source, umwelt compiles them first. */
export function shippedEntry(key: string): string | undefined {
  source ??= open();
  return source(key);
}
