import { type EntityType, type Property, subjectOf, type Vocabulary } from '../language/vocabulary';
import type { Header, Meta, PropertyInfo, TypeInfo } from '../query/header';
import type { Wording } from '../query/phrases';
import { groupBy } from '../system/groups';
import type { FactIndex } from './facts';
import { canonicalId } from './ids';
import type { Site } from './layer';
import type { LoweredLayer } from './lower';
import { possibilities } from './possibilities';
import { preparedQueries } from './queries';
import type { Rows } from './rows';

function distinctByKey(pairs: readonly (readonly [key: string, value: string])[]): Record<string, string[]> {
  const groups = [...groupBy(pairs, ([key]) => key)];
  return Object.fromEntries(groups.map(([key, group]) => [key, [...new Set(group.map(([, value]) => value))]]));
}

function typeInfo(type: EntityType, vocabulary: Vocabulary): TypeInfo {
  const subject = subjectOf(type, vocabulary).name;
  return {
    ids: type.ids,
    subject,
    properties: [...vocabulary.properties.values()]
      .filter(({ types }) => types.includes(subject))
      .map(({ name }) => name),
    isContext: type.axis !== undefined,
    isClosed: type.spelling === 'closed',
    wordFacts: [...type.pseudoClasses.values()].filter(({ argument }) => argument === 'words').map(({ fact }) => fact),
  };
}

function propertyInfo({ direction, syntax, cappedBy }: Property): PropertyInfo {
  const keywords = syntax.kind === 'keyword' && direction !== 'none' ? syntax.keywords : undefined;
  return {
    direction,
    isSet: syntax.kind === 'set',
    scale: direction === 'max' ? keywords?.toReversed() : keywords,
    cappedBy,
  };
}

export function headerOf(layers: readonly LoweredLayer[], rows: Rows, vocabulary: Vocabulary, site: Site): Header {
  const claims = layers.flatMap((each) => each.claims).filter(({ property }) => property.syntax.kind !== 'keyword');
  const mentions = layers.flatMap((each) => each.mentions).filter(({ of }) => of.includes(':'));
  return {
    workspace: site.workspace,
    ignoreCase: site.ignoreCase,
    types: Object.fromEntries([...vocabulary.types].map(([name, type]) => [name, typeInfo(type, vocabulary)])),
    properties: Object.fromEntries(
      [...vocabulary.properties].map(([name, property]) => [name, propertyInfo(property)]),
    ),
    policies: rows.policies.map(({ id, file, justification }, index) => {
      const { role, active } = (layers[index] as LoweredLayer).layer;
      return {
        id,
        role,
        file,
        justification: justification ?? undefined,
        active,
        contextTypes: [...(rows.contexts[index]?.keys() ?? [])],
      };
    }),
    stated: distinctByKey(
      claims.flatMap(({ property, value }) =>
        (value.items ?? [value.text]).map((item) => [property.name, item] as const),
      ),
    ),
    arguments: distinctByKey(mentions.map(({ of, name }) => [of, name])),
    compoundCount: rows.compounds.length,
    sql: preparedQueries(),
  };
}

function wordingOf(type: EntityType, index: FactIndex): Wording {
  const attributes = [...type.attributes.values()];
  const naming = attributes.flatMap(({ name, source }) =>
    typeof source === 'object' && !source.after.includes('**')
      ? [[name, `${source.before.replaceAll('**', '')}{}${source.after}`]]
      : [],
  );
  return {
    given: [
      ...type.classes.map((name) => `.${name}`),
      ...attributes.filter(({ source }) => source === 'given').map(({ name }) => name),
      ...[...type.pseudoClasses.values()].filter(({ fact }) => fact !== 'id').map(({ name }) => name),
    ],
    known: [...index.classNames(type).map((name) => `.${name}`), ...index.attributeNames(type)],
    naming: Object.fromEntries(naming),
  };
}

export function metaOf(
  layers: readonly LoweredLayer[],
  rows: Rows,
  site: Site,
): Omit<Meta, 'digests' | 'discover'> & { wording: Record<string, Wording> } {
  const wording = layers
    .toReversed()
    .flatMap(({ layer, index }) => [...layer.vocabulary.types].map(([name, type]) => [name, wordingOf(type, index)]));
  const own = layers[0]?.layer;
  const entities = layers.flatMap(({ layer }) => layer.entities);
  const mentions = layers.flatMap((each) => each.mentions).filter(({ of }) => !of.includes(':'));
  const unknowns = rows.contexts.flatMap((byType, index) =>
    [...byType].map(([type, conditions]) => [`${index + 1} ${type}`, possibilities(conditions)]),
  );
  return {
    ids: distinctByKey([
      ...entities.map(({ type, id }) => [type, id] as const),
      ...mentions.map(({ of, name }) => [of, name] as const),
    ]),
    wording: Object.fromEntries(wording),
    possibilities: Object.fromEntries(unknowns),
    declared: (own?.entities ?? []).map((entity) => ({
      type: entity.type,
      id: canonicalId(entity, own?.vocabulary.types.get(entity.type), site.home),
      classes: entity.classes,
      attributes: entity.attributes,
    })),
  };
}
