import { suggestion } from '../system/text';
import { Mistake, type Problems, type Span } from './diagnostic';
import type { Declaration, Definition } from './syntax';
import { itemsOf, onlyItemOf } from './terms';
import { type Direction, NAMED_SYNTAXES, parseValue, type Value, type ValueSyntax } from './values';

const ID_SYNTAXES = ['name', 'path', 'absolute-path', 'address', 'none'] as const;
const ARGUMENTS = ['glob', 'words', 'name'] as const;
const DIRECTIONS = ['min', 'max', 'intersection', 'union', 'none'] as const;

export type IdSyntax = (typeof ID_SYNTAXES)[number];

interface Described {
  readonly name: string;
  readonly description: string;
}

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
  /** Classes that the caller gives. Facts add others. */
  readonly classes: readonly string[];
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly pseudoClasses: ReadonlyMap<string, PseudoClass>;
}

export interface Property extends Described {
  readonly types: readonly string[];
  readonly syntax: ValueSyntax;
  readonly direction: Direction;
  /** Absent means no bound. */
  readonly initial?: Value;
  readonly cappedBy?: string;
  /** A grant of this property adds a default that grants that one. */
  readonly grantsDefault?: string;
  readonly span: Span;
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

const invalid = (span: Span, message: string, help: string): Mistake =>
  new Mistake('invalid-vocabulary', span, message, help);

class Descriptors {
  readonly described: Described;

  constructor(
    private readonly definition: Definition,
    known: readonly string[],
    parts: readonly string[] = [],
  ) {
    for (const { property, span } of definition.descriptors) {
      if (property === 'description' || known.includes(property)) continue;
      throw invalid(
        span,
        `\`@${definition.keyword}\` has no \`${property}\``,
        suggestion(property, ['description', ...known]),
      );
    }
    for (const { keyword, span } of definition.parts) {
      if (!parts.includes(keyword))
        throw invalid(span, `\`@${keyword}\` cannot be nested here`, suggestion(keyword, parts));
    }
    this.described = { name: definition.name, description: this.text('description') ?? '' };
  }

  find(name: string): Declaration | undefined {
    return this.definition.descriptors.findLast(({ property }) => property === name);
  }

  text(name: string): string | undefined {
    const found = this.find(name);
    return found && onlyItemOf(found).text;
  }

  list(name: string): string[] {
    const found = this.find(name);
    return found ? itemsOf(found).map((item) => item.text) : [];
  }

  require(name: string): Declaration {
    const found = this.find(name);
    if (!found)
      throw invalid(this.definition.span, `\`${this.definition.name}\` needs \`${name}\``, `add \`${name}: …;\``);
    return found;
  }

  /** The first choice is the default. */
  choice<T extends string>(name: string, choices: readonly T[]): T {
    const found = this.find(name);
    return (found ? parseValue(found, { kind: 'keyword', keywords: choices }).text : choices[0]) as T;
  }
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
  const known = ['ids', 'axis', 'contains', 'overlaps', 'spelling', 'tier', 'classes', 'attributes'];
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
    classes: descriptors.list('classes'),
    attributes: byName([...plain, ...parts('attribute').map(readAttribute)]),
    pseudoClasses: byName(parts('pseudo-class').map(readPseudoClass)),
  };
}

function readSyntax(declaration: Declaration): ValueSyntax {
  const { text, span } = onlyItemOf(declaration);
  if (/^[\w-]+(?:\s*\|\s*[\w-]+)+$/.test(text)) return { kind: 'keyword', keywords: text.split(/\s*\|\s*/) };
  if (Object.hasOwn(NAMED_SYNTAXES, text)) return NAMED_SYNTAXES[text] as ValueSyntax;
  throw invalid(span, `unknown syntax \`${text}\``, suggestion(text, [...Object.keys(NAMED_SYNTAXES), 'a | b']));
}

function readProperty(definition: Definition): Property {
  const known = ['applies-to', 'syntax', 'initial-value', 'restrictive-direction', 'capped-by', 'grants-default'];
  const descriptors = new Descriptors(definition, known);
  descriptors.require('applies-to');
  descriptors.require('restrictive-direction');
  const syntax = readSyntax(descriptors.require('syntax'));
  const fitting = {
    keyword: ['min', 'max'],
    quantity: ['min', 'max'],
    set: ['intersection', 'union'],
    text: [] as string[],
  }[syntax.kind];
  const direction = descriptors.choice(
    'restrictive-direction',
    DIRECTIONS.filter((each) => each === 'none' || fitting.includes(each)),
  );
  const written = syntax.kind === 'keyword' ? descriptors.require('initial-value') : descriptors.find('initial-value');
  return {
    ...descriptors.described,
    types: descriptors.list('applies-to'),
    syntax,
    direction,
    initial: written && parseValue(written, syntax),
    cappedBy: descriptors.text('capped-by'),
    grantsDefault: descriptors.text('grants-default'),
    span: definition.span,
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
      if (isTaken) throw new Mistake('redefinition', span, `\`${name}\` is already defined`, 'choose another name');
      if (keyword === 'entity') types.set(name, readType(definition));
      else if (keyword === 'property') properties.set(name, readProperty(definition));
      else shorthands.set(name, readShorthand(definition));
    });
  }
  for (const each of definitions)
    problems.attempt('invalid-vocabulary', each.span, () => checkReferences(each, vocabulary));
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
