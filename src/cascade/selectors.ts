import { Mistake, textOf } from '../language/diagnostic';
import type { Compound, Selector, Test } from '../language/syntax';
import { type EntityType, subjectOf, type Vocabulary } from '../language/vocabulary';
import { suggestion } from '../system/text';
import { readId } from './ids';

/** Axes named, then CSS's ids, classes and types. */
type Specificity = readonly [axes: number, ids: number, classes: number, types: number];

/** A selector taken apart. */
export interface Parts {
  /** The type whose properties it sets. */
  readonly subject: EntityType;
  /** The target, after any containers. */
  readonly chain: readonly Compound[];
  /** What must be active, by type. */
  readonly contexts: ReadonlyMap<EntityType, readonly Compound[]>;
  readonly specificity: Specificity;
}

/** The target itself counts towards this axis. */
const TARGET_AXIS = 'world';

/** The type that a compound names, or that all the options of its `:is()` do. */
export function typeOf(compound: Compound, vocabulary: Vocabulary, around?: EntityType): EntityType {
  const { type: name, span } = compound;
  if (name === undefined) {
    const options = compound.tests.flatMap((test) => (test.kind === 'is' ? test.options : []));
    if (around) return around;
    if (options[0]) return subjectOf(typeOf(options[0], vocabulary), vocabulary);
    throw new Mistake(
      'invalid-selector',
      span,
      `\`${compound.text}\` names no type`,
      `put one before it, as in \`file${compound.text}\`; to add to the rule around it, \`&\``,
    );
  }
  const type = vocabulary.types.get(name);
  const at = { ...span, end: span.start + name.length };
  if (!type)
    throw new Mistake('unknown-type', at, `unknown type \`${name}\``, suggestion(name, vocabulary.types.keys()));
  if (around && subjectOf(type, vocabulary) !== subjectOf(around, vocabulary)) {
    throw new Mistake(
      'invalid-selector',
      at,
      `a \`${around.name}\` is never a \`${name}\``,
      'list selectors of the same entity here, and put context before it',
    );
  }
  return type;
}

export function compareWeights(left: readonly number[], right: readonly number[]): number {
  const index = left.findIndex((count, at) => count !== right[at]);
  return index < 0 ? 0 : (left[index] as number) - (right[index] as number);
}

function sum(weights: readonly (readonly number[])[]): number[] {
  return [0, 1, 2].map((index) => weights.reduce((total, weight) => total + (weight[index] as number), 0));
}

function weightOf(compound: Compound, vocabulary: Vocabulary, around?: EntityType): number[] {
  const type = typeOf(compound, vocabulary, around);
  const ofTest = (test: Test): number[] => {
    if (test.kind === 'id') return [1, readId(test, type).classes.length, 0];
    if (!('options' in test)) return [0, 1, 0];
    return test.options
      .map((option) => weightOf(option, vocabulary, type))
      .sort(compareWeights)
      .at(-1) as number[];
  };
  return sum([[0, 0, compound.type ? 1 : 0], ...compound.tests.map(ofTest)]);
}

export function partsOf({ compounds }: Selector, vocabulary: Vocabulary): Parts {
  const types = compounds.map((compound) => typeOf(compound, vocabulary));
  const subject = subjectOf(types.at(-1) as EntityType, vocabulary);
  let start = compounds.length - 1;
  while (types[start - 1]?.contains && subjectOf(types[start - 1] as EntityType, vocabulary) === subject) start--;
  const contexts = new Map<EntityType, Compound[]>();
  for (const [index, compound] of compounds.slice(0, start).entries()) {
    const type = types[index] as EntityType;
    if (!type.axis) {
      const axes = [...vocabulary.types.values()].filter((each) => each.axis).map((each) => `\`${each.name}\``);
      const help = type.isCustom
        ? `in \`@entity ${type.name}\`, add \`contains: ${subject.name};\` if it holds them, or \`axis: ${type.name};\` if one is active`
        : `separate selectors with commas, and quote an id that holds spaces; only ${axes.join(', ')} can be context`;
      throw new Mistake(
        'invalid-context',
        compound.span,
        `\`${type.name}\` cannot be the context of \`${types[index + 1]?.name}\``,
        help,
      );
    }
    contexts.set(type, [...(contexts.get(type) ?? []), compound]);
  }
  const stray = compounds.slice(0, start + 1).find((compound) => compound.isChild);
  if (stray)
    throw new Mistake('invalid-selector', stray.span, '`>` needs a container before it', 'use a space after context');
  const axes = new Set([TARGET_AXIS, ...[...contexts.keys()].map((type) => type.axis)]);
  const weight = sum(compounds.map((compound) => weightOf(compound, vocabulary))) as [number, number, number];
  return { subject, chain: compounds.slice(start), contexts, specificity: [axes.size, ...weight] };
}

const VERBS = { '=': 'is', '^=': 'starts with', '$=': 'ends with', '*=': 'contains', '~=': 'includes' };

function describe(test: Test, type: EntityType): string {
  if (test.kind === 'class') return `has class ${test.name}`;
  if (test.kind === 'pseudo') return `matches ${test.name} "${test.argument}"`;
  if (test.kind === 'attribute')
    return test.operator ? `${test.name} ${VERBS[test.operator]} "${test.value}"` : `has ${test.name}`;
  if (test.kind === 'id')
    return `${type.ids.endsWith('path') ? 'is at or below' : 'is'} ${textOf(test.span).replace(/^#/, '')}`;
  const options = test.options.map((option) => option.text);
  const list =
    options.length > 6 ? `${options.slice(0, 5).join(', ')} and ${options.length - 5} more` : options.join(', ');
  return `${test.kind === 'is' ? 'is one of' : 'is not'} ${list}`;
}

/** What is true of an entity that the chain matches, in words. */
export function reasonsOf(chain: readonly Compound[], vocabulary: Vocabulary): string[] {
  return chain.flatMap((compound, index) => {
    const type = typeOf(compound, vocabulary);
    if (type.contains) return [`is ${chain[index + 1]?.isChild ? 'directly in' : 'in'} ${compound.text}`];
    if (chain.length === 1 && compound.tests.length === 0) return [`every ${type.name} matches`];
    return compound.tests.map((test) => describe(test, type));
  });
}
