import type { Policy } from '../query/policy';
import type { Situation } from '../query/scope';
import { connect } from '../system/sqlite';
import { fill } from './database';
import { createViews } from './queries';
import { createIndex, type Tables } from './schema';

/** Entities of one type that pass the same compounds. */
interface Group {
  readonly type: string;
  readonly matched: string;
  readonly ids: readonly string[];
}

/** A database that lists these entities in one context, and that any SQLite client can read. */
export function exportDatabase(policy: Policy, situations: readonly Situation[], groups: readonly Group[]): Buffer {
  const connection = connect(policy.connection.serialize());
  // The rest describes this machine and this compile, not the policy.
  connection.exec('drop table meta; drop table catalogue; vacuum');
  connection.transaction(() => {
    fill(
      connection,
      'situations',
      situations.map(([id, holding]) => ({ policy: id, holding: JSON.stringify(holding) })),
    );
    fill(
      connection,
      'profiles',
      groups.map(({ type, matched }, id): Tables['profiles'] => ({ id, type, matched })),
    );
    fill(connection, 'entities', []);
    const insert = connection.prepare(
      "insert or ignore into entities (entity, type, id, profile) select @type || iif(value = '', '', '#' || value), @type, value, @profile from json_each(@ids)",
    );
    for (const [profile, { type, ids }] of groups.entries())
      insert.run({ type, profile: BigInt(profile), ids: JSON.stringify(ids) });
    const describe = connection.prepare('update entities set classes = ?, attributes = ? where entity = ?');
    for (const { type, id, classes, attributes } of policy.meta('declared')) {
      describe.run(JSON.stringify(classes), JSON.stringify(attributes), `${type}#${id}`);
    }
    connection.exec(
      [createIndex('entities', ['profile']), ...createViews(), 'analyze profiles', 'analyze entities'].join(';'),
    );
  })();
  const contents = connection.serialize();
  connection.close();
  return contents;
}
