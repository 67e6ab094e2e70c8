import { suggestion } from '../system/text';
import { type Described, Descriptors, invalid } from './descriptors';
import type { Span } from './diagnostic';
import type { Declaration, Definition } from './syntax';
import { onlyItemOf } from './terms';
import { type Direction, NAMED_SYNTAXES, parseValue, type Value, type ValueSyntax } from './values';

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

/** The values of a permission, the strictest first. */
export const PERMISSIONS = ['false', 'ask', 'true'];
const ORDERED = { min: 'min', max: 'max', minimum: 'min', maximum: 'max' } as const;

/** CSS's names for the same syntaxes. */
const respelled = (text: string): string =>
  text.replace('<custom-ident>', '<name>').replace('<time>', '<duration>').replace(/\+$/, '#');

function readSyntax(declaration: Declaration): ValueSyntax {
  const { text, span } = onlyItemOf(declaration);
  if (/^[\w-]+(?:\s*\|\s*[\w-]+)+$/.test(text)) {
    const written = text.split(/\s*\|\s*/);
    // In CSS `true | false` and `false | true` are one syntax, and nobody takes `true` for the lesser.
    const isPermission = written.every((each) => PERMISSIONS.includes(each));
    return { kind: 'keyword', keywords: isPermission ? PERMISSIONS.filter((each) => written.includes(each)) : written };
  }
  if (Object.hasOwn(NAMED_SYNTAXES, respelled(text))) return NAMED_SYNTAXES[respelled(text)] as ValueSyntax;
  throw invalid(span, `unknown syntax \`${text}\``, suggestion(text, [...Object.keys(NAMED_SYNTAXES), 'a | b']));
}

/** The words for each direction that fits a syntax. A keyword at one end of a scale means towards that end. */
function directionsOf(syntax: ValueSyntax): Record<string, Direction> {
  if (syntax.kind === 'text') return {};
  if (syntax.kind === 'set') return { intersection: 'intersection', union: 'union' };
  if (syntax.kind === 'quantity') return ORDERED;
  return { [syntax.keywords[0] as string]: 'min', [syntax.keywords.at(-1) as string]: 'max', ...ORDERED };
}

function readDirection(descriptors: Descriptors, syntax: ValueSyntax): Direction {
  // Left to specificity, a narrower grant would beat a restriction.
  const isPermission = syntax.kind === 'keyword' && syntax.keywords.every((each) => PERMISSIONS.includes(each));
  if (!descriptors.find('restrictive-direction')) return isPermission ? 'min' : 'none';
  const directions: Record<string, Direction> = { ...directionsOf(syntax), none: 'none' };
  return directions[descriptors.choice('restrictive-direction', Object.keys(directions))] as Direction;
}

/** Unless one is written, a keyword starts at its most restrictive, and anything else has no bound. */
function readInitial(descriptors: Descriptors, syntax: ValueSyntax, direction: Direction): Value | undefined {
  const written = descriptors.find('initial-value');
  if (written && syntax.kind === 'quantity' && onlyItemOf(written).text === 'none') return undefined;
  if (written) return parseValue(written, syntax);
  if (syntax.kind !== 'keyword') return undefined;
  if (direction === 'none') return parseValue(descriptors.require('initial-value'), syntax);
  const amount = direction === 'min' ? 0 : syntax.keywords.length - 1;
  return { text: syntax.keywords[amount] as string, amount };
}

export function readProperty(definition: Definition): Property {
  const descriptors = new Descriptors(definition, [
    'applies-to',
    'syntax',
    'initial-value',
    'restrictive-direction',
    'capped-by',
    'grants-default',
    'inherits',
  ]);
  // CSS requires this descriptor. No entity takes a value from another, so only one answer is true.
  descriptors.choice('inherits', ['false']);
  const syntax = readSyntax(descriptors.require('syntax'));
  const direction = readDirection(descriptors, syntax);
  return {
    ...descriptors.described,
    types: descriptors.list('applies-to'),
    syntax,
    direction,
    initial: readInitial(descriptors, syntax, direction),
    cappedBy: descriptors.text('capped-by'),
    grantsDefault: descriptors.text('grants-default'),
    span: definition.span,
  };
}
