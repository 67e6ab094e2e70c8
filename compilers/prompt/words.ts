import type { Atom, Clause, Formula } from '../../src/patterns/formula';
import { ANYTHING, type Pattern, stepsOf } from '../../src/patterns/pattern';
import { WORD_END } from '../../src/patterns/words';
import { printable } from '../../src/system/text';
import { BELOW, globsOf } from '../paths';

/** A code span that no name can end early. */
export function code(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + printable(text) + padding + fence;
}

/** The policy's own prose, on one line and with no markup that could hide what follows. */
export function prose(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim()).replace(/<|^[#>`~]/g, '\\$&');
}

export function listed(items: readonly string[], last = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}` : (items[0] ?? '');
}

/** Commas would leave it unclear how far a qualifier reaches. */
export function joined(phrases: readonly string[]): string {
  return phrases.join(phrases.some((phrase) => /^[^`]|` [a-z]/.test(phrase)) ? '; ' : ', ');
}

function starred(pattern: Pattern): string {
  return stepsOf(pattern)
    .map(({ chars, negated, repeats }) => (negated ? (repeats ? '*' : '?') : chars[0]))
    .join('')
    .replaceAll(WORD_END, ' ')
    .trim();
}

function namesIn({ fact, patterns }: Atom, type: string, home: string): string[] {
  if (type === 'file') return globsOf(patterns).map((glob) => glob.slice(1));
  // A word in a list has a pattern for each place that it could stand in, and a path one for what lies below it.
  const plain = patterns.filter((each) =>
    ['flags', 'class'].includes(fact)
      ? !each.includes(ANYTHING)
      : type !== 'outside' || !each.endsWith(BELOW) || each === BELOW,
  );
  const names = plain.map(starred);
  return type === 'outside'
    ? names.map((name) => (`${name}/`.startsWith(`${home}/`) ? `~${name.slice(home.length)}` : name))
    : names;
}

const EVERYTHING: Readonly<Record<string, string>> = {
  file: 'any file in the workspace',
  outside: 'any file outside the workspace',
  network: 'any host',
  exec: 'any program',
  tool: 'any tool',
  env: 'any variable',
};

const NAMING_FACTS = ['command', 'id', 'host'];

function clauseText(clause: Clause, type: string, home: string): string {
  const atoms = clause.filter(({ fact }) => fact !== 'local');
  const subject = NAMING_FACTS.map((fact) => atoms.find((atom) => atom.fact === fact && !atom.negated)).find(Boolean);
  const names = (atom: Atom, last?: string): string => listed([...new Set(namesIn(atom, type, home))].map(code), last);
  const qualifiers = atoms
    .filter((atom) => atom !== subject && !(subject?.fact === 'command' && atom.fact === 'id' && !atom.negated))
    .map((atom) => {
      if (NAMING_FACTS.includes(atom.fact))
        return atom.negated ? `except ${names(atom)}` : `where it matches ${names(atom, 'or')}`;
      if (atom.fact === 'class') return `that is ${atom.negated ? 'not ' : ''}${names(atom, 'or')}`;
      return `${atom.negated ? 'without' : 'with'} the ${atom.fact.replace(/s$/, '')} ${names(atom, 'or')}`;
    });
  const head = subject
    ? [...new Set(namesIn(subject, type, home))].map(code).join(', ')
    : (EVERYTHING[type] ?? `any ${code(type)}`);
  return [head, ...qualifiers].join(' ');
}

/** What a formula matches, in Markdown: a phrase for each of its clauses. */
export function phrasesOf(formula: Formula, type: string, home: string): string[] {
  return formula.map((clause) => clauseText(clause, type, home));
}
