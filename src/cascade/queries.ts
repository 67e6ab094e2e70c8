import { type AliasedRawBuilder, type Expression, type RawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import type { Queries } from '../query/header';
import { builder, type Tables } from './schema';

// The one definition of matching and of the meet. It serves both the views of an exported database and the prepared
// questions about one entity. `cross join` fixes the order of loops, so that each one is a search by key.

/** Lower layers displace higher ones. Limits stand apart. */
export const LAYERS = { limit: 0, rule: 1, default: 2, initial: 3 } as const;

/** A claim's `precedence` packs its restrictiveness, room for an input's distance, and its id, so one `min` picks the winner. */
export const PRECEDENCE = { rank: 2 ** 32, distance: 2 ** 28 } as const;

type JsonRow = { key: number; value: number };
type Selection<From extends keyof Tables = never> = SelectQueryBuilder<Tables, From, object>;

function each<Alias extends string>(array: Expression<unknown>, alias: Alias): AliasedRawBuilder<JsonRow, Alias> {
  return sql<JsonRow>`json_each(${array})`.as(alias);
}

const parameter = (name: string): RawBuilder<string> => sql.raw(`@${name}`);
const column = (table: string, name: string): RawBuilder<number> => sql.ref(`${table}.${name}`);

const HITS = each(sql`profiles.matched`, 'hit');

/** `GLOB` settles most patterns. The rest also go to `matches`, which the connection defines. */
function passes(factOwner: string, patternOwner: string): RawBuilder<boolean> {
  const fact = sql`(${parameter('facts')} ->> ${column(factOwner, 'fact')})`;
  const pattern = column(patternOwner, 'pattern');
  return sql`(${fact} glob ${column(patternOwner, 'glob')} and (${pattern} is null or matches(${pattern}, ${fact})))`;
}

/** A clause passes if the pattern that it is indexed under does, and none of its other atoms fails. */
function match(): string {
  const atomMatches = builder
    .selectFrom('patterns')
    .select(sql.lit(1).as('one'))
    .where(sql<boolean>`patterns.atom = atoms.id`)
    .where(passes('atoms', 'patterns'));
  const failingAtom = builder
    .selectFrom('atoms')
    .select(sql.lit(1).as('one'))
    .where(sql<boolean>`atoms.clause = anchors.clause`)
    .where(sql<boolean>`atoms.negated = exists ${atomMatches}`);
  return builder
    .selectFrom(each(parameter('tokens'), 'tokens'))
    .crossJoin('anchors')
    .select(sql`json_group_array(distinct anchors.compound order by anchors.compound)`.as('matched'))
    .where('anchors.type', '=', parameter('type'))
    .where(sql<boolean>`anchors.token = tokens.value`)
    .where(sql<boolean>`(anchors.fact is null or ${passes('anchors', 'anchors')})`)
    .where(sql<boolean>`(anchors.clause is null or not exists ${failingAtom})`)
    .compile().sql;
}

/** Every condition of the claim holds in the situation. */
function applies(claim: string): RawBuilder<boolean> {
  const unmet = builder
    .selectFrom('conditions')
    .select(sql.lit(1).as('one'))
    .where('conditions.selector', '=', column(claim, 'selector'))
    .where(sql<boolean>`conditions.compound not in (select value from json_each(situations.holding))`);
  return sql`(not exists ${unmet})`;
}

/**
 * The claims on the entity `profiles.matched`, each in every situation of its own policy. A negative number in the list
 * is a match on another name of the entity, such as a link to it: only restrictions carry over, and they act as limits.
 */
function claimsOn(hits: Selection): Selection<'claims' | 'situations'> {
  return hits
    .crossJoin('claims')
    .crossJoin('situations')
    .where(sql<boolean>`claims.compound = abs(hit.value) and (hit.value > 0 or claims.restricts)`)
    .whereRef('situations.policy', '=', 'claims.policy');
}

/** A rule displaces the defaults of its own policy, and either displaces the initial value. */
function displaced(): RawBuilder<boolean> {
  const earlier = builder
    .selectFrom(each(sql`profiles.matched`, 'other_hit'))
    .crossJoin('claims as other')
    .select(sql.lit(1).as('one'))
    .where(
      sql<boolean>`other.compound = other_hit.value and other.property = claims.property and other.policy = claims.policy`,
    )
    .where(sql<boolean>`other.layer between ${sql.lit(LAYERS.rule)} and claims.layer - 1`)
    .where(applies('other'));
  return sql`(claims.layer > ${sql.lit(LAYERS.rule)} and exists ${earlier})`;
}

function standingClaims(property: Expression<unknown>): Selection<'claims' | 'situations'> {
  return claimsOn(builder.selectFrom(HITS) as Selection)
    .where(sql<boolean>`claims.property = ${property}`)
    .where(applies('claims'))
    .where(sql<boolean>`not ${displaced()}`);
}

/** The most restrictive claim that stands, on the property or on one that caps it. */
function winner(): RawBuilder<number> {
  const best = standingClaims(sql`inputs.input`).select(sql`min(claims.precedence)`.as('precedence'));
  const overInputs = builder
    .selectFrom('inputs')
    .select(sql`min(${best} + inputs.distance * ${sql.lit(PRECEDENCE.distance)})`.as('precedence'))
    .where(sql<boolean>`inputs.property = properties.name`);
  return sql`(${overInputs} % ${sql.lit(PRECEDENCE.distance)})`;
}

const WINNERS_VALUE = sql<string>`winner.value`;

/** Every claim on a union stands, since all its tiers are lowered to one layer. */
function meet(): RawBuilder<string> {
  const property = sql`properties.name`;
  const items = standingClaims(property)
    .crossJoin(each(sql`claims.value`, 'item'))
    .select('item.value')
    .groupBy('item.value')
    .orderBy(sql`min(claims.position * 1024 + item.key)`);
  const lacksItem = standingClaims(property)
    .select(sql.lit(1).as('one'))
    .where(sql<boolean>`claims.value is not null and kept.value not in (select value from json_each(claims.value))`);
  return sql`case
    when properties.direction = 'union' then (select json_group_array(value) from ${items})
    when properties.direction = 'intersection' and winner.value is not null
      then (select json_group_array(kept.value) from json_each(winner.value) as kept where not exists ${lacksItem})
    else ${WINNERS_VALUE} end`;
}

function effectiveProperties(value = meet()): Selection<'profiles'> {
  return builder
    .selectFrom('profiles')
    .innerJoin('properties', 'properties.type', 'profiles.type')
    .innerJoin('claims as winner', (join) => join.on('winner.id', '=', winner()))
    .select(['profiles.type', 'properties.name as property', value.as('value')])
    .select(['winner.rule_id', 'winner.tier', 'winner.amount', 'winner.id as claim']) as Selection<'profiles'>;
}

/**
 * Groups the claims that can decide a property by all that the meet reads of them, but for their order. Answers are
 * shared within a group, so whatever else the meet comes to read must be added here.
 */
function alike(): string {
  const conditions = builder
    .selectFrom('conditions')
    .select(sql`group_concat(conditions.compound)`.as('compounds'))
    .where('conditions.selector', '=', column('claims', 'selector'));
  const isUnion = builder
    .selectFrom('properties')
    .select(sql.lit(1).as('one'))
    .where(sql<boolean>`properties.name = ${parameter('property')} and properties.direction = 'union'`);
  return builder
    .selectFrom('claims')
    .select(sql`json_group_array(json_array(claims.compound, claims.id))`.as('list'))
    .where(sql<boolean>`claims.property in (select input from inputs where inputs.property = ${parameter('property')})`)
    .groupBy(['claims.property', 'claims.policy', 'claims.layer', 'claims.restricts', 'claims.value'])
    .groupBy([sql`claims.precedence - claims.id`, conditions, sql`iif(exists ${isUnion}, claims.position, null)`])
    .compile().sql;
}

/** Stands in for the tables of an exported database, with one entity and one context. */
const ONE_QUESTION = `with profiles(type, matched) as (select @type, @matched),
  situations(id, policy, holding) as (select key, value ->> 0, value -> 1 from json_each(@situations)) `;

export function preparedQueries(): Queries {
  const candidates = claimsOn(builder.selectFrom('profiles').crossJoin(HITS) as Selection)
    .where('claims.property', '=', parameter('property'))
    .select(['claims.id as claim', 'situations.id as situation', sql`hit.value < 0`.as('aliased')])
    .select([applies('claims').as('applies'), displaced().as('displaced')]);
  const effective = (value: RawBuilder<string>): string =>
    ONE_QUESTION +
    effectiveProperties(value)
      .where(sql<boolean>`properties.name = ${parameter('property')}`)
      .compile().sql;
  return {
    match: match(),
    effective: effective(WINNERS_VALUE),
    effectiveSet: effective(meet()),
    candidates: ONE_QUESTION + candidates.compile().sql,
    alike: alike(),
  };
}

/** The views of an exported database. They call no custom function. */
export function createViews(): string[] {
  const profiles = builder.selectFrom('entities').innerJoin('profiles', 'profiles.id', 'entities.profile');
  const candidates = claimsOn(profiles.crossJoin(HITS) as Selection)
    .where(applies('claims'))
    .where('claims.rule_id', 'is not', null)
    .distinct()
    .select([sql`entities.entity`.as('entity'), sql`entities.type`.as('type'), 'claims.property', 'claims.value'])
    .select(['claims.rule_id', sql`iif(hit.value < 0, 'limit', claims.tier)`.as('tier'), 'claims.policy'])
    .select(displaced().as('displaced'));
  const effective = builder
    .selectFrom(effectiveProperties().select('profiles.id as profile').as('effective'))
    .innerJoin('entities', 'entities.profile', 'effective.profile')
    .select(['entities.entity', 'entities.type'])
    .select(['property', 'value', 'rule_id', 'tier', 'amount'].map((name) => column('effective', name).as(name)));
  return [
    builder.schema.createView('cascade_candidates').as(candidates).compile().sql,
    builder.schema.createView('effective_properties').as(effective).compile().sql,
  ];
}
