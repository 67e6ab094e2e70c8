import { isWithin } from '../../world/paths';
import { Mistake } from '../language/diagnostic';
import type { Compound, Test } from '../language/syntax';
import { allOf, anyOf, atom, type Formula, not } from '../patterns/formula';
import { ANYTHING, literalPrefix } from '../patterns/pattern';
import type { PathReading } from './ids';

// A grant is read more narrowly than a restriction with the same selector.

function positiveTests(compound: Compound, isNegated = false): Test[] {
  return compound.tests.flatMap((test) => {
    if (!('options' in test)) return isNegated ? [] : test;
    return test.options.flatMap((option) => positiveTests(option, isNegated !== (test.kind === 'not')));
  });
}

/** A grant that is not bare reaches a local address only by naming it. */
export function confineAddresses(formula: Formula, target: Compound): Formula {
  for (const test of positiveTests(target)) {
    if (test.kind !== 'attribute' || test.name !== 'host' || test.operator !== '$=' || test.value.startsWith('.'))
      continue;
    const help = `for the host and its subdomains write \`${target.type}:is(#${test.value}, [host$=".${test.value}"])\``;
    throw new Mistake('open-host-suffix', test.span, `this also grants \`evil${test.value}\``, help);
  }
  if (target.tests.length === 0) return formula;
  const isRemote = not(atom('local', [ANYTHING]));
  return anyOf(
    formula.map((clause) => {
      const hosts = clause
        .filter(({ fact, negated }) => fact === 'host' && !negated)
        .flatMap(({ patterns }) => patterns);
      const named = hosts.filter((pattern) => literalPrefix(pattern).isWhole);
      if (named.length > 0 && named.length === hosts.length) return [clause];
      return allOf([[clause], anyOf([atom('host', named), isRemote])]);
    }),
  );
}

/** Grants follow links, except where the agent can make one: in the workspace, or below a path that it may change. */
export function grantReading(workspace: string, changeable: readonly string[]): PathReading {
  const isPlantable = (link: string): boolean =>
    [workspace, ...changeable].some((folder) => link !== folder && isWithin(link, folder));
  return { kind: 'grant', isPlantable };
}

/** The folders that a formula over paths covers. */
export function coveredFolders(formula: Formula): string[] {
  return formula.flatMap((clause) => {
    const named = clause.filter(({ negated }) => !negated).flatMap(({ patterns }) => patterns);
    return named.length === 0 ? ['/'] : named.map((pattern) => literalPrefix(pattern).text.replace(/(?<=.)\/$/, ''));
  });
}
