import type { Clause } from '../../src/patterns/formula';
import { intersectAll } from '../../src/patterns/intersect';
import { ANYTHING, type Pattern } from '../../src/patterns/pattern';
import type { Losses } from '../losses';
import type { Permission } from '../permission';

/** What the rules say about the workspace, as patterns over ids. A denial beats any grant. */
export interface PatternLists {
  readonly allow: readonly Pattern[];
  readonly deny: readonly Pattern[];
}

/** What a clause matches if its negations are ignored. */
function positives(clause: Clause): Pattern[] {
  const lists = clause.filter(({ negated }) => !negated).map(({ patterns }) => [...patterns]);
  return lists.reduce(intersectAll, [ANYTHING]);
}

const negatives = (clause: Clause): Pattern[] => clause.flatMap(({ negated, patterns }) => (negated ? patterns : []));

/** They grant no more than the permission does, even for files that do not exist yet. */
export function patternLists({ allow, deny }: Permission, losses: Losses): PatternLists {
  const loss = 'a deny rule cannot have exceptions, so more is denied';
  let allowed = allow.flatMap(({ formula }) => formula.flatMap(positives));
  const denied: Pattern[] = [];
  for (const { claim, formula } of allow) {
    const excepted = formula.flatMap((clause) => intersectAll(positives(clause), negatives(clause)));
    denied.push(...excepted);
    if (excepted.length > 0 && allow.length > 1) losses.add([claim], 'its exception holds against other grants too');
  }
  for (const { claim, formula, unless, grants = [claim] } of deny) {
    for (const clause of formula) {
      const exceptions = [
        ...negatives(clause),
        ...unless.filter((each) => negatives(each).length === 0).flatMap(positives),
      ];
      // "All but these" narrows the grants instead.
      if (clause.every(({ negated }) => negated)) allowed = intersectAll(allowed, exceptions);
      else denied.push(...positives(clause));
      const isExact = clause.every(({ negated }) => negated)
        ? unless.flat().every(({ negated }) => !negated)
        : exceptions.length === 0;
      if (!isExact) losses.add(grants, loss);
    }
  }
  return { allow: allowed, deny: denied };
}
