import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readText } from '../../system/files';
import { PACKAGE_FOLDER } from '../../system/folders';
import { type Entries, KeyPath, mapping } from './fields';
import { compilePrograms } from './programs';
import type { CatalogueSource } from './spec';
import { compileTables, compileTool } from './tools';

const VOCAB = join(PACKAGE_FOLDER, 'vocab');

function readYaml(name: string): unknown {
  return parse(readText(join(VOCAB, name)), { merge: true, maxAliasCount: -1 });
}

function asJson({ added }: Entries): Map<string, string> {
  return new Map([...added].map(([key, entry]) => [key, JSON.stringify(entry)]));
}

/** Checks the catalogues in `vocab/`, and gives each entry as JSON under its key. */
export function compileShipped(): Map<string, string> {
  const entries: Entries = { added: new Map(), known: () => undefined };
  for (const name of readdirSync(join(VOCAB, 'programs')).sort()) {
    compilePrograms(readYaml(`programs/${name}`), new KeyPath([`vocab/programs/${name}`]), entries);
  }
  const tools = mapping(readYaml('tools.yml'), new KeyPath(['vocab/tools.yml'])).flatMap(([names, tool]) => {
    const entry = { ...compileTool(tool, new KeyPath(['vocab/tools.yml']).at(names)), builtin: true };
    return names.split(/,\s*/).map((name) => [name, entry] as const);
  });
  for (const [name, tool] of tools) entries.added.set(`tool:${name}`, tool);
  const tables = compileTables(readYaml('tables.yml'), new KeyPath(['vocab/tables.yml']));
  for (const [name, table] of [...tables, ['tools', tools.map(([name]) => name)] as const])
    entries.added.set(`table:${name}`, table);
  return asJson(entries);
}

/** The entries for one key of a world file's `programs`, which cannot replace any that is known. */
export function addPrograms(names: string, description: unknown, known: CatalogueSource): Map<string, string> {
  const entries: Entries = { added: new Map(), known };
  compilePrograms({ [names]: description }, new KeyPath(), entries);
  return asJson(entries);
}

export function addTool(name: string, effects: unknown, known: CatalogueSource): Map<string, string> {
  const where = new KeyPath().at('effects');
  if (known(`tool:${name}`))
    where.fail(`\`${name}\` is already described`, 'a description can be added, never changed');
  return asJson({ added: new Map([[`tool:${name}`, compileTool(effects, where)]]), known });
}
