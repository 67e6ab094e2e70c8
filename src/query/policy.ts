import { matches } from '../patterns/pattern';
import { Failure } from '../system/failure';
import { remembered } from '../system/groups';
import type { Connection, Statement } from '../system/sqlite';
import { suggestion } from '../system/text';
import type { Answer } from './answer';
import { CLAIM_QUERY, type Claim, type ClaimColumns, type CompoundInfo, claimOf } from './claims';
import { Contests } from './contests';
import { type Active, type Context, type Entity, factsOf, NONE } from './entity';
import type { Header, Meta, PolicyInfo, TypeInfo } from './header';
import { Matcher } from './matcher';
import { Scope, type Situation } from './scope';

const MAX_SITUATIONS = 20_000;
const MAX_SCOPES = 1000;
const FEW_QUESTIONS = 50;
/** One text parses several times faster than a row for each. */
const COMPOUNDS = `select '[' || group_concat(format('{"id":%d,"type":"%s","formula":%s}', id, type, formula)) || ']' as list
  from compounds where type = ?`;

/** The policies in force, compiled. Every answer comes from the SQL that the database holds. */
export class Policy {
  readonly header: Header;
  /** What is active unless a question says otherwise. It takes the place of the world files' choices. */
  chosen: Context = {};
  private readonly statements = new Map<string, Statement>();
  private readonly metas = new Map<string, unknown>();
  private readonly claims = new Map<number, Claim>();
  private readonly matchers = new Map<string, Matcher>();
  private readonly compoundsByType = new Map<string, CompoundInfo[]>();
  private readonly scopes = new Map<string, Scope>();
  private readonly scopesByContext = new Map<string, Scope>();
  private readonly contestsByProperty = new Map<string, Contests>();
  private readonly contextTypes: readonly string[];

  constructor(readonly connection: Connection) {
    connection.function('matches', { deterministic: true }, (pattern, text) =>
      Number(matches(pattern as string, text as string)),
    );
    this.header = this.stored<Header>('header');
    this.contextTypes = [...new Set(this.header.policies.flatMap((policy) => policy.contextTypes))];
  }

  get workspace(): string {
    return this.header.workspace;
  }

  ask(entity: Entity, context: Context = {}): Answer {
    return this.under(context).ask(entity);
  }

  under(context: Context = {}): Scope {
    const active = this.contextTypes.map((type) => context[type] ?? this.chosen[type]);
    if (this.scopesByContext.size >= MAX_SCOPES) for (const known of [this.scopes, this.scopesByContext]) known.clear();
    return remembered(this.scopesByContext, JSON.stringify(active), () => {
      const situations = this.header.policies.flatMap((policy) => this.situationsOf(policy, context));
      return this.scopeOf(situations);
    });
  }

  scopeOf(situations: readonly Situation[]): Scope {
    const key = JSON.stringify(situations);
    return remembered(this.scopes, key, () => new Scope(this, situations, key));
  }

  /** Refuses a context that names a type that cannot be one, or a closed type's id that nothing knows. */
  checkContext(context: Context): void {
    const types = Object.keys(this.header.types).filter((type) => this.header.types[type]?.isContext);
    for (const [type, active] of Object.entries(context)) {
      if (!types.includes(type)) throw new Failure(`\`${type}\` cannot be context`, suggestion(type, types));
      if (!this.typeInfo(type).isClosed || active === undefined || (typeof active === 'object' && 'unknown' in active))
        continue;
      for (const each of [active].flat()) {
        const id = typeof each === 'string' ? each : each.id;
        if (id === NONE || this.knownIds(type).includes(id.normalize('NFC'))) continue;
        throw new Failure(`nothing declares or mentions the ${type} \`${id}\``, suggestion(id, this.knownIds(type)));
      }
    }
  }

  /** The ids of a type that a world file declares, or that a rule mentions as context. */
  knownIds(type: string): readonly string[] {
    return this.meta('ids')[type] ?? [];
  }

  /** The compounds that an entity passes, as JSON. Those that only another name of it passes are negative. */
  match(entity: Entity): string {
    const own = this.matcher(entity.type).match(factsOf(entity, this.typeInfo(entity.type)));
    if (!entity.aliases?.length) return own;
    const direct: number[] = JSON.parse(own);
    const others = entity.aliases.flatMap((alias): number[] => JSON.parse(this.match(alias)));
    return JSON.stringify([...direct, ...new Set(others.filter((id) => !direct.includes(id)).map((id) => -id))]);
  }

  /** Whether this many questions have cost about as much as preparing for more would. */
  isFrequent(asked: number): boolean {
    return asked > FEW_QUESTIONS + this.header.compoundCount / 8;
  }

  contests(property: string): Contests {
    return remembered(this.contestsByProperty, property, () => new Contests(this, property));
  }

  matcher(type: string): Matcher {
    return remembered(this.matchers, type, () => new Matcher(this, type));
  }

  typeInfo(type: string): TypeInfo {
    const { types } = this.header;
    if (!Object.hasOwn(types, type))
      throw new Failure(`unknown type \`${type}\``, suggestion(type, Object.keys(types)));
    return types[type] as TypeInfo;
  }

  claim(id: number): Claim {
    return remembered(this.claims, id, () => {
      const columns = this.statement(CLAIM_QUERY).raw().get(id) as ClaimColumns;
      return claimOf(id, columns, this.header.policies);
    });
  }

  /** Every claim that a rule makes, in source order. */
  allClaims(): Claim[] {
    const rows = this.statement<{ id: number }>(
      'select id from claims where rule_id is not null order by position',
    ).all();
    return rows.map(({ id }) => this.claim(id));
  }

  /** The tests that rules apply to entities of a type, as targets or as context. */
  compounds(type: string): CompoundInfo[] {
    return remembered(this.compoundsByType, type, () =>
      JSON.parse(this.statement<{ list: string }>(COMPOUNDS).get(type)?.list ?? '[]'),
    );
  }

  /** An entry of the catalogue of programs and tools, as JSON. */
  catalogue(key: string): string | undefined {
    return this.statement<{ value: string }>('select value from catalogue where key = ?').get(key)?.value;
  }

  meta<Key extends keyof Meta>(key: Key): Meta[Key] {
    return this.stored(key);
  }

  /** A row of the `meta` table. */
  stored<Value>(key: string): Value {
    return remembered(this.metas, key, () => {
      const row = this.statement<{ value: string }>('select value from meta where key = ?').get(key);
      return JSON.parse(row?.value ?? '');
    });
  }

  statement<Row>(sql: string): Statement<Row> {
    return remembered(this.statements, sql, () => this.connection.prepare(sql)) as Statement<Row>;
  }

  close(): void {
    this.connection.close();
  }

  private situationsOf(policy: PolicyInfo, context: Context): Situation[] {
    let holdings: (readonly number[])[] = [[]];
    for (const type of policy.contextTypes) {
      const options = this.holdingsOf(policy, type, context[type] ?? this.chosen[type] ?? policy.active[type] ?? NONE);
      if (holdings.length * options.length > MAX_SITUATIONS) {
        throw new Failure(
          `the context could be more than ${MAX_SITUATIONS} things`,
          'name what is active with `--context`',
        );
      }
      holdings = holdings.flatMap((holding) => options.map((option) => [...holding, ...option]));
    }
    return holdings.map((holding) => [policy.id, holding]);
  }

  private holdingsOf(
    policy: PolicyInfo,
    type: string,
    active: NonNullable<Context[string]>,
  ): readonly (readonly number[])[] {
    if (typeof active === 'object' && 'unknown' in active)
      return this.meta('possibilities')[`${policy.id} ${type}`] ?? [[]];
    const entities: Active[] = [active].flat();
    const matched = (entities.length > 0 ? entities : [NONE]).map((each) =>
      this.match({ ...(typeof each === 'string' ? { id: each } : each), type }),
    );
    return [...new Set(matched)].map((each) => JSON.parse(each));
  }
}
