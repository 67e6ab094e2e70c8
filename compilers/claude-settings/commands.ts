import type { Client } from '../../src/effects/catalogue/claude-code';
import type { Clause } from '../../src/patterns/formula';
import { literalPrefix, matches } from '../../src/patterns/pattern';
import type { Scope } from '../../src/query/scope';
import type { Losses } from '../losses';
import { isUnconditional, type Permission, type Term } from '../permission';
import { callPermission, isCallable } from './calls';
import { Programs } from './programs';
import type { Rules } from './rules';
import { isAboutText, positive, programOf, withEarlyOptions, wordedClause, wordedProgram } from './wording';

const LOSSES = {
  unsayable: 'a text pattern cannot say this, so no rule allows any command',
  coarse: 'a text pattern cannot see flags, classes or exceptions, so the whole command is denied',
  unspelled: 'only commands that are spelled out are allowed, and those that Claude Code itself takes for read-only',
};

const anyArguments = (command: string): string => `${command} *`;

function isAllowed(scope: Scope, command: string, classes: readonly string[] = []): boolean {
  const words = command.split(' ').filter((word) => word !== '*');
  return isCallable(scope, { type: 'exec', id: programOf(command), facts: { command: words, class: classes } });
}

/** Text for all that a clause could match, and perhaps more; undefined if that could be any command. */
function textsFor(clause: Clause, programs: Programs): string[] | undefined {
  const passes = (fact: string, value: string): boolean =>
    positive(clause, fact)?.patterns.some((pattern) => matches(pattern, value)) ?? true;
  if (!positive(clause, 'class') || positive(clause, 'command')) return wordedClause(clause)?.map(({ text }) => text);
  return programs
    .withClass((name) => passes('class', name))
    .filter((name) => passes('id', programOf(name)))
    .map(anyArguments);
}

interface Restrictions {
  readonly texts: readonly string[];
  /** What could not be put as text: nothing, only tests of programs' names, or more. */
  readonly left: 'nothing' | 'names' | 'more';
}

function restrictionsIn(terms: readonly Term[], programs: Programs, losses: Losses): Restrictions {
  const texts: string[] = [];
  let left: Restrictions['left'] = 'nothing';
  for (const { claim, formula, unless, grants = [claim] } of terms) {
    for (const clause of formula) {
      const found = textsFor(clause, programs);
      // A default that tests nothing only says what happens without a grant.
      const tests = clause.length === 0 && claim.tier === 'default' ? [] : [...clause, ...unless.flat()];
      if (found) {
        texts.push(...found);
        const isExact = isAboutText(clause) && tests.every(({ negated }) => !negated) && unless.length === 0;
        if (!isExact || wordedClause(clause)?.some((each) => !each.isExact)) losses.add(grants, LOSSES.coarse);
      } else if (tests.some(({ fact }) => fact !== 'id')) {
        left = 'more';
        losses.add(grants, LOSSES.unsayable);
      } else if (left === 'nothing') left = 'names';
    }
  }
  return { texts, left };
}

/** The commands that grants spell out. A grant that names none stands for each program that any rule names. */
function grantsIn(terms: readonly Term[], scope: Scope, losses: Losses): string[] {
  const atoms = scope.policy.compounds('exec').flatMap(({ formula }) => formula.flat());
  const named = atoms.flatMap(({ fact, patterns }) => (fact === 'id' ? patterns : []));
  return terms.flatMap(({ claim, formula }) =>
    formula.flatMap((clause) => {
      const own = wordedClause(clause);
      const all = own ?? named.filter((pattern) => literalPrefix(pattern).isWhole).map(wordedProgram);
      const usable = all.filter(({ isExact }) => isExact && isAboutText(clause));
      if (!own || usable.length < all.length) losses.add([claim], LOSSES.unspelled);
      return usable.map(({ text }) => text).filter((text) => isAllowed(scope, text));
    }),
  );
}

function noteOverlaps({ allow }: Permission, denied: readonly string[], losses: Losses): void {
  const overlap = (left: string, right: string): boolean => left.startsWith(right.replace(/\*$/, ''));
  for (const term of allow) {
    const granted = term.formula.flatMap((clause) => wordedClause(clause) ?? [{ text: '*' }]);
    const lost = denied.find((each) => granted.some(({ text }) => overlap(text, each) || overlap(each, text)));
    losses.add([term.claim], lost && `\`${lost}\` is denied, since Claude Code cannot tell its uses apart`);
  }
}

/** `Bash(…)` rules. */
export function commandRules(scope: Scope, client: Client, losses: Losses): Rules {
  const permission = callPermission(scope, 'exec', losses);
  const programs = new Programs(scope.policy);
  const { texts, left } = restrictionsIn(permission.deny, programs, losses);
  const allowsAll = permission.allow.some(isUnconditional) && left === 'nothing';
  const granted = allowsAll || left === 'more' ? [] : grantsIn(permission.allow, scope, losses);
  const runnable = new Set([...granted, ...client['runs-unasked']].map(programOf));
  const couldRun = (text: string): boolean =>
    allowsAll || programOf(text).includes('*') || runnable.has(programOf(text));
  // Claude Code would not judge what a launcher starts.
  const launchers = allowsAll && texts.length === 0 ? [] : programs.launchers().map(anyArguments).filter(couldRun);
  const unasked = client['runs-unasked']
    .filter((command) => !isAllowed(scope, command, ['read-only']))
    .map(anyArguments);
  noteOverlaps(permission, [...launchers, ...(allowsAll ? [] : unasked)], losses);
  const restricted = [...texts.filter(couldRun), ...launchers].flatMap((text) => programs.spellingsOf(text));
  const deny = new Set([...restricted.flatMap(withEarlyOptions), ...unasked]);
  const rule = (text: string): string => `Bash(${text})`;
  return {
    allow: allowsAll ? ['Bash'] : [...new Set(granted)].filter((text) => !deny.has(text)).map(rule),
    deny: [...deny].map(rule),
  };
}
