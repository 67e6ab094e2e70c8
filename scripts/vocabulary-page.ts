import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LoweredLayer } from '../src/cascade/lower';
import { Problems } from '../src/language/diagnostic';
import { presetNames } from '../src/language/imports';
import type { EntityType, Property } from '../src/language/vocabulary';
import { checkSources } from '../src/load/compile';
import { VOCAB_FOLDER } from '../src/load/inputs';
import { planOf } from '../src/load/load';
import { valuesOf } from '../src/lsp/words';

const code = (text: string): string => `\`${text}\``;
const list = (names: Iterable<string>): string => [...names].map(code).join(', ');

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heads, heads.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function typeSection(type: EntityType, { index, layer }: LoweredLayer): string {
  const properties = [...layer.vocabulary.properties.values()].filter(({ types }) =>
    types.includes(type.contains ?? type.name),
  );
  const tests = [
    ...[...type.attributes.values()]
      .filter(({ isInternal }) => !isInternal)
      .map(({ name, description }) => [code(`[${name}]`), description]),
    ...[...type.pseudoClasses.values()].map(({ name, description }) => [code(`:${name}()`), description]),
  ];
  const stated = [...type.attributes.values()]
    .filter(({ source }) => source === 'facts')
    .map(
      ({ name }) =>
        [
          `Values of ${code(name)}`,
          new Set(index.withAttribute(type, name).map((fact) => fact.attributes[name] as string)),
        ] as const,
    );
  const lists = [
    ['Properties', properties.map(({ name }) => name)] as const,
    ['Classes', index.classNames(type).map((name) => `.${name}`)] as const,
    ['Built in', index.declaredIds(type.name)] as const,
    ...stated,
  ].flatMap(([title, names]) => (list(names) ? `- ${title}: ${list(names)}` : []));
  const facts = [...lists, ...(type.axis ? [`- Can be context, on the ${type.axis} axis`] : [])].join('\n');
  return [`### ${code(type.name)}`, type.description, facts, tests.length > 0 ? table(['Test', 'Meaning'], tests) : '']
    .filter(Boolean)
    .join('\n\n');
}

function propertyRow(property: Property): string[] {
  const { name, types, initial, description, cappedBy, syntax } = property;
  const meaning = cappedBy ? `${description} Capped by ${code(cappedBy)}.` : description;
  return [
    code(name),
    list(types),
    valuesOf(property),
    initial ? code(initial.text) : syntax.kind === 'set' ? 'empty' : 'no bound',
    meaning,
  ];
}

function presetRow(name: string): string[] {
  const text = readFileSync(join(VOCAB_FOLDER, 'presets', `${name.split(':')[1]}.umw`), 'utf8');
  return [code(name), (/^(?:\/\/.*\n)*/.exec(text)?.[0] ?? '').replace(/\s*\/\/\s*/g, ' ').trim()];
}

/** The text of docs/vocabulary.md. */
export function vocabularyPage(): string {
  const plan = planOf({ policy: 'empty.umw' });
  const lowered = checkSources(plan, new Problems(), (path) => (path === plan.location.policy ? '' : undefined))
    .layers[0] as LoweredLayer;
  const { types, properties, shorthands } = lowered.layer.vocabulary;
  const parts = [
    '# Vocabulary',
    'What a policy can speak about, and what it can say. This page is generated from `vocab/` by `node scripts/vocabulary.mjs`.',
    '## Types',
    ...[...types.values()].map((type) => typeSection(type, lowered)),
    '## Properties',
    'A rule on `dir` takes the properties of `file`.',
    table(['Property', 'On', 'Values', 'Initially', 'Meaning'], [...properties.values()].map(propertyRow)),
    '## Shorthands',
    table(
      ['Shorthand', 'On', 'Meaning'],
      [...shorthands.values()].map(({ name, on, description }) => [code(name), code(on), description]),
    ),
    '## Presets',
    'Add one with `@import "umwelt:NAME";`. Their text is in `vocab/presets/`.',
    table(['Preset', 'What it does'], presetNames().sort().map(presetRow)),
  ];
  return `${parts.join('\n\n')}\n`;
}
