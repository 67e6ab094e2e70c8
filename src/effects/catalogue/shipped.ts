import { openSync, readSync } from 'node:fs';
import { entryAt } from '../../system/files';
import { shortName } from '../../system/folders';
import type { CatalogueSource } from './spec';

// The build writes the catalogue beside the bundles as a hash table, so that a call reads only the entries that it
// needs: first where each bucket starts, then the buckets. An entry is a newline, its key, a tab and its JSON.

const CATALOGUE_FILE = `${__dirname}/catalogue.bin`;
const BUCKETS = 2048;
const OFFSET_BYTES = 4;

/** The keys that have been found. They tell which code has run. */
export const entriesRead = new Set<string>();

let source: CatalogueSource | undefined;

const bucketOf = (key: string): number => Number.parseInt(shortName(key).slice(-6), 36) % BUCKETS;

export function packCatalogue(entries: ReadonlyMap<string, string>): Buffer {
  const buckets = Array.from({ length: BUCKETS }, () => '');
  for (const [key, json] of entries) buckets[bucketOf(key)] += `\n${key}\t${json}`;
  const offsets = Buffer.alloc((BUCKETS + 1) * OFFSET_BYTES);
  let offset = offsets.length;
  for (const [index, bucket] of [...buckets, ''].entries()) {
    offsets.writeUInt32BE(offset, index * OFFSET_BYTES);
    offset += Buffer.byteLength(bucket);
  }
  return Buffer.concat([offsets, Buffer.from(buckets.join(''))]);
}

export function openCatalogue(file: string): CatalogueSource {
  const descriptor = openSync(file, 'r');
  const read = (start: number, end: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(end - start);
    if (readSync(descriptor, bytes, 0, bytes.length, start) < bytes.length) throw new Error(`\`${file}\` is cut short`);
    return bytes;
  };
  return (key) => {
    const at = bucketOf(key) * OFFSET_BYTES;
    const bounds = new DataView(read(at, at + 2 * OFFSET_BYTES).buffer);
    const lines = read(bounds.getUint32(0), bounds.getUint32(OFFSET_BYTES)).toString().split('\n');
    return lines.find((line) => line.startsWith(`${key}\t`))?.slice(key.length + 1);
  };
}

function open(): CatalogueSource {
  if (entryAt(CATALOGUE_FILE)) return openCatalogue(CATALOGUE_FILE);
  const entries = (require('./compile') as typeof import('./compile')).compileShipped();
  return (key) => entries.get(key);
}

/** An entry of the catalogues in `vocab/`. Run from source, umwelt compiles them first. */
export function shippedEntry(key: string): string | undefined {
  source ??= open();
  const entry = source(key);
  if (entry !== undefined) entriesRead.add(key);
  return entry;
}
