import { suggestion } from '../system/text';
import { Mistake } from './diagnostic';
import type { Declaration, Term } from './syntax';
import { itemsOf, onlyItemOf } from './terms';

export type Direction = 'min' | 'max' | 'intersection' | 'union' | 'none';

export type ValueSyntax =
  | { readonly kind: 'keyword'; readonly keywords: readonly string[] }
  | { readonly kind: 'quantity'; readonly units: Readonly<Record<string, number>>; readonly example: string }
  | { readonly kind: 'text' }
  | { readonly kind: 'set'; readonly of: 'name' | 'string' };

export interface Value {
  /** As the database holds it. A set is a JSON array. */
  readonly text: string;
  /** Bytes, milliseconds or a count; a keyword's position; the size of a set. */
  readonly amount: number;
  readonly items?: readonly string[];
}

const BYTES = { b: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30, tb: 2 ** 40 };
const BINARY_BYTES = { kib: BYTES.kb, mib: BYTES.mb, gib: BYTES.gb, tib: BYTES.tb };

export const NAMED_SYNTAXES: Readonly<Record<string, ValueSyntax>> = {
  '<permission>': { kind: 'keyword', keywords: ['false', 'ask', 'true'] },
  '<boolean>': { kind: 'keyword', keywords: ['false', 'true'] },
  '<size>': { kind: 'quantity', units: { ...BYTES, ...BINARY_BYTES }, example: '`512MB` or `2GB`' },
  '<duration>': {
    kind: 'quantity',
    units: { ms: 1, s: 1e3, m: 6e4, min: 6e4, h: 36e5, d: 864e5 },
    example: '`30s`, `10m` or `2h`',
  },
  '<integer>': { kind: 'quantity', units: { '': 1 }, example: 'a whole number, such as `20`' },
  '<number>': { kind: 'quantity', units: { '': 1 }, example: 'a number, such as `2.5`' },
  '<string>': { kind: 'text' },
  '<name>#': { kind: 'set', of: 'name' },
  '<string>#': { kind: 'set', of: 'string' },
};

function invalid(declaration: Declaration, term: Term, help: string): Mistake {
  return new Mistake(
    'invalid-value',
    term.span,
    `\`${term.text}\` is not a value of \`${declaration.property}\``,
    help,
  );
}

function parseSet(declaration: Declaration, of: 'name' | 'string'): Value {
  const terms = itemsOf(declaration);
  for (const term of terms) {
    if (of === 'name' && !/^[\p{L}\p{N}_-]+$/u.test(term.text))
      throw invalid(declaration, term, 'use letters, digits, `-` and `_`');
    if (of === 'string' && (term.kind !== 'string' || term.text.trim() === '')) {
      throw invalid(declaration, term, `write \`${declaration.property}: "…"\`, with commas between several`);
    }
  }
  const items = [...new Set(terms.map((term) => term.text.normalize('NFC')))];
  return { text: JSON.stringify(items), amount: items.length, items };
}

export function parseValue(declaration: Declaration, syntax: ValueSyntax): Value {
  if (syntax.kind === 'set') return parseSet(declaration, syntax.of);
  const term = onlyItemOf(declaration);
  if (syntax.kind === 'text') return { text: term.text, amount: 0 };
  if (syntax.kind === 'keyword') {
    const amount = syntax.keywords.indexOf(term.text);
    if (amount < 0) throw invalid(declaration, term, suggestion(term.text, syntax.keywords));
    return { text: term.text, amount };
  }
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([a-z]*)$/i.exec(term.text) ?? [];
  const amount = Number(digits) * (syntax.units[unit.toLowerCase()] ?? Number.NaN);
  if (!(amount <= Number.MAX_SAFE_INTEGER) || (syntax === NAMED_SYNTAXES['<integer>'] && !Number.isInteger(amount))) {
    throw invalid(declaration, term, `write ${syntax.example}`);
  }
  return { text: term.text, amount: syntax === NAMED_SYNTAXES['<number>'] ? amount : Math.floor(amount) };
}

/** Lower is more restrictive. */
export function rankOf(value: Value, direction: Direction): number {
  if (direction === 'min' || direction === 'intersection') return value.amount;
  return direction === 'max' ? -value.amount : 0;
}
