import type { Insertable } from 'kysely';
import type { Property, Vocabulary } from '../language/vocabulary';
import { type Connection, connect } from '../system/sqlite';
import { indexCompounds } from './anchors';
import { headerOf, metaOf } from './header';
import type { Site } from './layer';
import type { LoweredLayer } from './lower';
import { Rows } from './rows';
import { columnsOf, createIndex, createTable, type Tables } from './schema';

/** Creates a table with these rows. */
export function fill<Table extends keyof Tables>(
  connection: Connection,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
): void {
  const columns = columnsOf(table);
  connection.exec(createTable(table));
  const insert = connection.prepare(`insert into ${table} values (${columns.map(() => '?').join()})`);
  for (const row of rows as readonly Record<string, unknown>[]) insert.run(columns.map((name) => row[name] ?? null));
}

/** The property itself, then each one that caps it. */
function inputsOf(property: Property, { properties }: Vocabulary): Tables['inputs'][] {
  const chain = new Set([property.name]);
  for (const name of chain) chain.add(properties.get(name)?.cappedBy ?? name);
  return [...chain].map((input, distance) => ({ property: property.name, input, distance }));
}

interface Extras {
  /** More rows for the `meta` table. */
  readonly meta: Readonly<Record<string, unknown>>;
  readonly catalogue: ReadonlyMap<string, string>;
}

/** The policies as an in-memory database that holds its own SQL. */
export function buildDatabase(
  layers: readonly LoweredLayer[],
  vocabulary: Vocabulary,
  site: Site,
  extras: Extras,
): Connection {
  const properties = [...vocabulary.properties.values()];
  const rows = new Rows(layers, properties);
  const { anchors, atoms, patterns } = indexCompounds(rows.compounds);
  const meta = { header: headerOf(layers, rows, vocabulary, site), ...metaOf(layers, rows, site), ...extras.meta };
  const connection = connect(':memory:');
  connection.transaction(() => {
    fill(
      connection,
      'meta',
      Object.entries(meta).map(([key, value]) => ({ key, value: JSON.stringify(value) })),
    );
    fill(connection, 'policies', rows.policies);
    fill(connection, 'rules', rows.rules);
    fill(connection, 'selectors', rows.selectors);
    fill(connection, 'conditions', rows.conditions);
    fill(
      connection,
      'compounds',
      rows.compounds.map(({ type, formula }, index) => ({ id: index + 1, type, formula: JSON.stringify(formula) })),
    );
    fill(connection, 'anchors', anchors);
    fill(connection, 'atoms', atoms);
    fill(connection, 'patterns', patterns);
    fill(connection, 'claims', rows.claims());
    connection.exec(createIndex('claims', ['compound', 'property', 'policy', 'layer']));
    fill(
      connection,
      'properties',
      properties.flatMap(({ name, types, direction }) => types.map((type) => ({ type, name, direction }))),
    );
    fill(
      connection,
      'inputs',
      properties.flatMap((property) => inputsOf(property, vocabulary)),
    );
    fill(
      connection,
      'catalogue',
      [...extras.catalogue].map(([key, value]) => ({ key, value })),
    );
  })();
  return connection;
}
