import { restricts } from '../../cascade/statements';
import type { AttributeTest, Compound } from '../../language/syntax';
import { quote, unquote } from '../../patterns/quoting';
import { nearest } from '../../system/text';
import type { Reach } from '../meaning';
import { about, type Finding, settingOf } from './finding';

/** The catalogue's name for each option of a command that starts with these words, by its spelling without dashes. */
export type FlagsOf = (words: readonly string[]) => ReadonlyMap<string, string>;

/** Shorter names are often alike by chance. */
const MIN_MISSPELLED_LENGTH = 5;

function wordsOf({ tests }: Compound): string[] {
  const command = tests.find((test) => test.kind === 'pseudo' && test.name === 'command');
  if (command?.kind === 'pseudo') return command.argument.trim().split(/\s+/);
  return tests.flatMap((test) => (test.kind === 'id' ? unquote(test.raw) : []));
}

/** An option that the catalogue does not list is a flag under its own name, so only a likely slip is reported. */
function meantBy({ value }: AttributeTest, flags: ReadonlyMap<string, string>): string {
  const names = new Set(flags.values());
  if (names.has(value)) return value;
  return flags.get(value) ?? (value.length >= MIN_MISSPELLED_LENGTH ? nearest(value, names, 1) : undefined) ?? value;
}

/** A restriction on a flag that the command does not have, or that holds only while it has no other. */
export function missedFlags({ statement, property, value, tier }: Reach, flagsOf: FlagsOf): Finding[] {
  const compound = statement.parts.chain.at(-1) as Compound;
  if (statement.parts.subject.name !== 'exec' || tier === 'default' || !restricts(property, value)) return [];
  return compound.tests.flatMap((test) => {
    if (test.kind !== 'attribute' || test.name !== 'flags' || !['=', '~='].includes(test.operator ?? '')) return [];
    const meant = meantBy(test, flagsOf(wordsOf(compound)));
    if (test.operator === '~=' && meant === test.value) return [];
    const gap = meant === test.value ? `once \`${meant}\` has another flag beside it` : `for the flag \`${meant}\``;
    const message = `${settingOf(statement)} does not hold ${gap}`;
    return about(statement, 'missed-aim', message, `did you mean \`[flags~=${quote(meant)}]\`?`);
  });
}
