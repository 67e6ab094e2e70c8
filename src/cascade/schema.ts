import {
  type ColumnDataType,
  DummyDriver,
  type Generated,
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';

type Flag = 0 | 1;
type Json = string;

/** docs/database.md describes each table. */
export interface Tables {
  meta: { key: string; value: Json };
  policies: { id: number; role: string; file: string; justification: string | null };
  rules: {
    id: number;
    policy: number;
    file: string;
    line: number;
    column: number;
    selector: string;
    justification: string | null;
  };
  selectors: {
    id: number;
    rule_id: number;
    text: string;
    target: string;
    specificity: string;
    reasons: Json;
    binding: string | null;
  };
  compounds: { id: number; type: string; formula: Json };
  conditions: { selector: number; compound: number; text: string };
  anchors: {
    type: string;
    token: string;
    id: number;
    compound: number;
    clause: number | null;
    fact: string | null;
    glob: string | null;
    pattern: string | null;
  };
  atoms: { clause: number; id: number; fact: string; negated: Flag };
  patterns: { atom: number; id: number; glob: string; pattern: string | null };
  claims: {
    compound: number;
    property: string;
    id: number;
    value: string | null;
    amount: number | null;
    tier: string;
    layer: number;
    precedence: number;
    policy: number;
    rule_id: number | null;
    selector: number | null;
    line: number | null;
    position: number;
    restricts: Flag;
    implied: Flag;
  };
  properties: { type: string; name: string; direction: string };
  inputs: { property: string; input: string; distance: number };
  catalogue: { key: string; value: Json };
  situations: { id: Generated<number>; policy: number; holding: Json };
  profiles: { id: number; type: string; matched: Json };
  entities: {
    entity: string;
    type: string;
    id: string;
    profile: number;
    classes: Json | null;
    attributes: Json | null;
  };
}

/** Builds SQL and never runs it: better-sqlite3 does that, synchronously. */
export const builder: Kysely<Tables> = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});

type Columns<Table extends keyof Tables> = Record<keyof Tables[Table], ColumnDataType>;
const [text, integer] = ['text', 'integer'] as const;

/** Each table's columns, and how many of the first ones are its key. Rows are stored in key order. */
const LAYOUT: { [Table in keyof Tables]: [keyLength: number, Columns<Table>] } = {
  meta: [1, { key: text, value: text }],
  policies: [1, { id: integer, role: text, file: text, justification: text }],
  rules: [
    1,
    { id: integer, policy: integer, file: text, line: integer, column: integer, selector: text, justification: text },
  ],
  selectors: [
    1,
    { id: integer, rule_id: integer, text, target: text, specificity: text, reasons: text, binding: text },
  ],
  compounds: [1, { id: integer, type: text, formula: text }],
  conditions: [2, { selector: integer, compound: integer, text }],
  anchors: [
    3,
    { type: text, token: text, id: integer, compound: integer, clause: integer, fact: text, glob: text, pattern: text },
  ],
  atoms: [2, { clause: integer, id: integer, fact: text, negated: integer }],
  patterns: [2, { atom: integer, id: integer, glob: text, pattern: text }],
  claims: [
    1,
    {
      id: integer,
      compound: integer,
      property: text,
      value: text,
      amount: 'numeric',
      tier: text,
      layer: integer,
      precedence: integer,
      policy: integer,
      rule_id: integer,
      selector: integer,
      line: integer,
      position: integer,
      restricts: integer,
      implied: integer,
    },
  ],
  properties: [2, { type: text, name: text, direction: text }],
  inputs: [2, { property: text, input: text, distance: integer }],
  catalogue: [1, { key: text, value: text }],
  situations: [1, { id: integer, policy: integer, holding: text }],
  profiles: [1, { id: integer, type: text, matched: text }],
  entities: [1, { entity: text, type: text, id: text, profile: integer, classes: text, attributes: text }],
};

export function columnsOf(table: keyof Tables): string[] {
  return Object.keys(LAYOUT[table][1]);
}

export function createTable(table: keyof Tables): string {
  const [keyLength, columns] = LAYOUT[table];
  let statement = builder.schema.createTable(table);
  for (const [name, type] of Object.entries(columns)) statement = statement.addColumn(name, type);
  const key = columnsOf(table).slice(0, keyLength);
  const { sql } = statement.addPrimaryKeyConstraint(`${table}_key`, key as never[]).compile();
  // Long values would slow every search of a table that is stored in its key's tree.
  return key.join() === 'id' || key.join() === 'key' ? sql : `${sql} without rowid`;
}

export function createIndex(table: keyof Tables, columns: string[]): string {
  return builder.schema.createIndex(`${table}_by_${columns[0]}`).on(table).columns(columns).compile().sql;
}
