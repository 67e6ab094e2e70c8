import type { Atom, Clause } from '../../src/patterns/formula';
import { ANYTHING, type Pattern, stepsOf } from '../../src/patterns/pattern';
import { WORD_END } from '../../src/patterns/words';

/** A command as Claude Code matches it: against the text, with a `*` that spans words. */
interface Worded {
  readonly text: string;
  /** If not, it matches more than it should. */
  readonly isExact: boolean;
}

export function positive(clause: Clause, wanted: string): Atom | undefined {
  return clause.find(({ fact, negated }) => fact === wanted && !negated);
}

function wordedCommand(pattern: Pattern): Worded {
  const pieces = stepsOf(pattern).map(({ source, chars, negated }, at, steps) => {
    if (source === WORD_END) return ' ';
    if (source === ANYTHING && steps[at - 1]?.source === WORD_END) return '*';
    return !negated && chars.length === 1 && /[^\s*()\\'"]/.test(chars[0] as string) ? chars[0] : undefined;
  });
  const text = pieces.map((piece) => piece ?? '*').join('');
  return { text: text.trim().replace(/\*+/g, '*'), isExact: !pieces.includes(undefined) };
}

export function wordedProgram(pattern: Pattern): Worded {
  return wordedCommand(pattern + WORD_END + ANYTHING);
}

/** The commands, or else the programs, that a clause names. Undefined if it names neither. */
export function wordedClause(clause: Clause): Worded[] | undefined {
  return (
    positive(clause, 'command')?.patterns.map(wordedCommand) ?? positive(clause, 'id')?.patterns.map(wordedProgram)
  );
}

/** Whether the clause tests no more than programs' names and one list of commands. */
export function isAboutText(clause: Clause): boolean {
  return clause.every((atom) => atom.fact === 'id' || atom === positive(clause, 'command'));
}

export const programOf = (text: string): string => text.split(' ')[0] as string;

/** Options may come before a subcommand, as in `git -C folder push`. */
export function withEarlyOptions(text: string): string[] {
  const later = text.replace(/^(\S+) (?=[^*])/, '$1 * ');
  return later === text ? [text] : [text, later, later.replace(/ \*$/, '')];
}
