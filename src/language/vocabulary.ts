import { isShippedName } from '../system/shipped';
import { suggestion } from '../system/text';
import { type Described, Descriptors, invalid } from './descriptors';
import { Mistake, type Problems } from './diagnostic';
import { type Property, readProperty } from './properties';
import type { Definition } from './syntax';
import { itemsOf, onlyItemOf } from './terms';

export type { Property };

const ID_SYNTAXES = ['name', 'path', 'absolute-path', 'address', 'none'] as const;
const ARGUMENTS = ['glob', 'words', 'name'] as const;

type IdSyntax = (typeof ID_SYNTAXES)[number];

export interface Attribute extends Described {
  /** Where its value comes from: the caller, `@facts` alone, or the `{}` in a template of the id. */
  readonly source: 'given' | 'facts' | { readonly before: string; readonly after: string };
  /** Only umwelt's own files may test it. */
  readonly isInternal: boolean;
}

export interface PseudoClass extends Described {
  readonly argument: (typeof ARGUMENTS)[number];
  /** The fact that it tests. */
  readonly fact: string;
  /** The property whose values its argument must be among. */
  readonly among?: string;
}

export interface EntityType extends Described {
  readonly ids: IdSyntax;
  /** Set for types that can be context. */
  readonly axis?: string;
  /** A rule on this type stands for the entities of that type which it holds. */
  readonly contains?: string;
  /** A restriction on one of its paths inside the workspace holds for that type too. */
  readonly overlaps?: string;
  /** `closed`: only a declared or mentioned id can be chosen. `checked`: a near miss of a known id is an error. */
  readonly spelling: 'free' | 'closed' | 'checked';
  /** Rules that have it as context are limits. */
  readonly makesLimits: boolean;
  /** A policy declares it, not umwelt. */
  readonly isCustom: boolean;
  /** Classes that the caller gives. Facts add others. */
  readonly classes: readonly string[];
  /** Properties that it takes although their definitions do not name it, such as the built-in `allow`. */
  readonly borrows: readonly string[];
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly pseudoClasses: ReadonlyMap<string, PseudoClass>;
}

/** `name: "a"` on the selector `on` means `expandsTo`, with `{}` standing for each string, and sets one property. */
export interface Shorthand extends Described {
  readonly on: string;
  readonly expandsTo?: string;
  /** The one string that it takes, if it expands to nothing. */
  readonly accepts?: string;
  readonly sets: readonly [property: string, value: string];
}

export interface Vocabulary {
  readonly types: ReadonlyMap<string, EntityType>;
  readonly properties: ReadonlyMap<string, Property>;
  readonly shorthands: ReadonlyMap<string, Shorthand>;
}

function readAttribute(definition: Definition): Attribute {
  const descriptors = new Descriptors(definition, ['source', 'internal']);
  const [before = '', after] = descriptors.text('source')?.split('{}') ?? [];
  const source = after === undefined ? descriptors.choice('source', ['given', 'facts'] as const) : { before, after };
  return { ...descriptors.described, source, isInternal: descriptors.choice('internal', ['false', 'true']) === 'true' };
}

function readPseudoClass(definition: Definition): PseudoClass {
  const descriptors = new Descriptors(definition, ['argument', 'among']);
  const argument = descriptors.choice('argument', ARGUMENTS);
  const fact = argument === 'glob' ? 'id' : definition.name;
  return { ...descriptors.described, argument, fact, among: descriptors.text('among') };
}

function readType(definition: Definition): EntityType {
  const known = ['ids', 'axis', 'contains', 'overlaps', 'spelling', 'tier', 'classes', 'attributes', 'properties'];
  const descriptors = new Descriptors(definition, known, ['attribute', 'pseudo-class']);
  const parts = (keyword: string): Definition[] => definition.parts.filter((part) => part.keyword === keyword);
  const byName = <T extends Described>(items: T[]): Map<string, T> => new Map(items.map((item) => [item.name, item]));
  const plain = descriptors
    .list('attributes')
    .map((name): Attribute => ({ name, description: '', source: 'given', isInternal: false }));
  return {
    ...descriptors.described,
    ids: descriptors.choice('ids', ID_SYNTAXES),
    axis: descriptors.text('axis'),
    contains: descriptors.text('contains'),
    overlaps: descriptors.text('overlaps'),
    spelling: descriptors.choice('spelling', ['free', 'closed', 'checked'] as const),
    makesLimits: descriptors.choice('tier', ['rule', 'limit']) === 'limit',
    isCustom: !isShippedName(definition.span.source.name),
    classes: descriptors.list('classes'),
    borrows: descriptors.list('properties'),
    attributes: byName([...plain, ...parts('attribute').map(readAttribute)]),
    pseudoClasses: byName(parts('pseudo-class').map(readPseudoClass)),
  };
}

function readShorthand(definition: Definition): Shorthand {
  const descriptors = new Descriptors(definition, ['on', 'expands-to', 'accepts', 'sets']);
  const [property = '', value = ''] = itemsOf(descriptors.require('sets')).map((item) => item.text);
  const on = onlyItemOf(descriptors.require('on')).text;
  return {
    ...descriptors.described,
    on,
    expandsTo: descriptors.text('expands-to'),
    accepts: descriptors.text('accepts'),
    sets: [property, value],
  };
}

/** Everything that a definition names must exist, and a cap must be on the same scale. */
function checkReferences({ keyword, name, span }: Definition, { types, properties }: Vocabulary): void {
  const type = keyword === 'entity' ? types.get(name) : undefined;
  const property = keyword === 'property' ? properties.get(name) : undefined;
  for (const other of [type?.contains, type?.overlaps, ...(property?.types ?? [])]) {
    if (other !== undefined && !types.has(other))
      throw invalid(span, `unknown type \`${other}\``, suggestion(other, types.keys()));
  }
  const unknown = type?.borrows.find((other) => !properties.has(other));
  if (unknown) throw invalid(span, `unknown property \`${unknown}\``, suggestion(unknown, properties.keys()));
  for (const other of [property?.cappedBy, property?.grantsDefault]) {
    if (other === undefined || !property) continue;
    const partner = properties.get(other);
    if (!partner) throw invalid(span, `unknown property \`${other}\``, suggestion(other, properties.keys()));
    const isAlike =
      property.syntax.kind === 'keyword' && JSON.stringify(partner.syntax) === JSON.stringify(property.syntax);
    if (!isAlike || partner.direction !== property.direction) {
      throw invalid(
        span,
        `\`${name}\` and \`${other}\` are not on one scale`,
        'give both the same keywords and direction',
      );
    }
  }
}

/** A borrowed property brings those that it depends on. One that names no type applies to all that are not mere context. */
function assignProperties(types: Vocabulary['types'], properties: Map<string, Property>): void {
  const lend = (name: string | undefined, type: string): void => {
    const property = properties.get(name ?? '');
    if (!property || property.types.includes(type)) return;
    properties.set(property.name, { ...property, types: [...property.types, type] });
    for (const other of [property.cappedBy, property.grantsDefault]) lend(other, type);
  };
  const universal = [...properties.values()].filter((property) => property.types.length === 0);
  for (const type of types.values()) for (const name of type.borrows) lend(name, type.name);
  const named = new Set([...properties.values()].flatMap((property) => property.types));
  const targets = [...types.values()].filter(({ name, axis, contains }) => !contains && (!axis || named.has(name)));
  for (const property of universal)
    properties.set(property.name, { ...property, types: targets.map(({ name }) => name) });
}

/** A vocabulary with these definitions added. Nothing can be defined twice. */
export function extendVocabulary(
  base: Vocabulary | undefined,
  definitions: readonly Definition[],
  problems: Problems,
): Vocabulary {
  const vocabulary = {
    types: new Map(base?.types),
    properties: new Map(base?.properties),
    shorthands: new Map(base?.shorthands),
  };
  const { types, properties, shorthands } = vocabulary;
  for (const definition of definitions) {
    problems.attempt('invalid-vocabulary', definition.span, () => {
      const { keyword, name, span } = definition;
      const isTaken =
        keyword === 'entity'
          ? types.has(name) || name === 'use'
          : properties.has(name) || shorthands.has(name) || name === 'justification';
      // Types and properties are keys of plain objects, which all have this one.
      if (isTaken || name === 'constructor')
        throw new Mistake('redefinition', span, `\`${name}\` is already defined`, 'choose another name');
      if (keyword === 'entity') types.set(name, readType(definition));
      else if (keyword === 'property') properties.set(name, readProperty(definition));
      else shorthands.set(name, readShorthand(definition));
    });
  }
  for (const each of definitions)
    problems.attempt('invalid-vocabulary', each.span, () => checkReferences(each, vocabulary));
  assignProperties(types, properties);
  return vocabulary;
}

/** The type of the entities that a rule on this type sets properties of. */
export function subjectOf(type: EntityType, vocabulary: Vocabulary): EntityType {
  let subject = type;
  for (let depth = 0; subject.contains && depth < vocabulary.types.size; depth++) {
    subject = vocabulary.types.get(subject.contains) ?? subject;
  }
  return subject;
}
