import { rankOf } from '../language/values';
import type { EntityType, Property, Vocabulary } from '../language/vocabulary';

/** A name with its documentation, in Markdown. */
export interface Word {
  readonly name: string;
  readonly description?: string;
}

const wordsOf = (descriptions: Record<string, string>): Word[] =>
  Object.entries(descriptions).map(([name, description]) => ({ name, description }));

// The grammar's own words. All others come from the vocabulary.

export const AT_RULES = wordsOf({
  import: 'Adds another file, or a preset such as `"umwelt:secrets"`, to this cascade.',
  justification: 'The reason that a denial gives when its rule has none of its own.',
  default: 'Rules that apply only where no ordinary rule matches.',
  limit: 'Rules that can only lower the result.',
  examples: 'Calls with their expected verdicts. If one is wrong, the policy does not load.',
  facts: 'Gives classes and attributes to whatever a selector matches.',
  entity: 'Declares a type.',
  property: 'Declares a property, with its syntax, initial value and restrictive direction.',
  shorthand: 'Declares a property that stands for other rules.',
});

export const VERDICTS = wordsOf({
  allow: 'These calls go ahead.',
  ask: 'These calls wait for a person.',
  deny: 'These calls are refused.',
});

export const STEPS = wordsOf({
  read: 'Reads a path.',
  edit: 'Changes or creates a path.',
  delete: 'Removes a path.',
  fetch: 'Fetches a URL.',
  run: 'Runs a shell line.',
  call: 'Calls a tool by name.',
});

const LISTS = wordsOf({
  is: 'Any of these selectors matches the same entity.',
  not: 'None of these selectors matches. An exception is written this way, on the restriction.',
});

const JUSTIFICATION = { name: 'justification', description: 'The reason that a denial by this rule gives.' };

export function pseudoClassesOf(type: EntityType | undefined): Word[] {
  return [...(type?.pseudoClasses.values() ?? []), ...LISTS];
}

/** Which values a property takes, and which of them wins. */
export function valuesOf({ syntax, direction }: Property): string {
  if (syntax.kind === 'keyword') {
    const ranked = syntax.keywords.map((text, amount) => ({ text, rank: rankOf({ text, amount }, direction) }));
    const keywords = ranked.sort((left, right) => left.rank - right.rank).map(({ text }) => `\`${text}\``);
    return keywords.join(direction === 'none' ? ', ' : ' beats ');
  }
  const form = syntax.kind === 'set' ? `${syntax.of}s` : syntax.kind === 'quantity' ? syntax.example : 'text';
  const winner = {
    min: 'the lowest wins',
    max: 'the highest wins',
    union: 'all rules add up',
    intersection: 'only what all rules list',
    none: 'the most specific rule wins',
  };
  return `${form}; ${winner[direction]}`;
}

/** What a rule on a type can declare. */
export function propertiesOf(subject: EntityType, { properties, shorthands }: Vocabulary): Word[] {
  const own = [...properties.values()]
    .filter(({ types }) => types.includes(subject.name))
    .map((property) => {
      const initial = property.initial ? ` Initially \`${property.initial.text}\`.` : '';
      return {
        name: property.name,
        description: `${property.description}\n\nValues: ${valuesOf(property)}.${initial}`,
      };
    });
  return [...own, ...[...shorthands.values()].filter(({ on }) => on.split('#')[0] === subject.name), JUSTIFICATION];
}
