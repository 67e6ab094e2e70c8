import type { Clause } from '../../src/patterns/formula';
import type { Pattern } from '../../src/patterns/pattern';
import type { Entity } from '../../src/query/entity';
import type { Disk } from '../../src/survey/disk';
import { isWithin } from '../../world/paths';
import { relativeTo } from '../paths';
import type { Term } from '../permission';
import { all, any, type Filter, not, paths, tree } from './filter';

/** A folder on disk, whose paths the policy knows as entities of one type. */
export interface Place {
  readonly root: string;
  readonly type: string;
  /** The id of the root, without a final slash. */
  readonly id: string;
  /** Folders in it that are places of their own. */
  readonly except: readonly string[];
  /** It has these names besides its own, as a link's target has, and only restrictions reach it by them. */
  readonly isMirror: boolean;
}

export function placesOf({ names }: Disk): Place[] {
  const gitDir = names.git?.commonDir;
  const hasOwnGitDir = gitDir !== undefined && gitDir !== `${names.workspace}/.git`;
  const roots = [...new Set(['/', names.workspace, ...(hasOwnGitDir ? [gitDir] : [])])];
  const placeAt = (root: string, { type, id }: Entity, isMirror: boolean): Place => {
    const except = isMirror ? [] : roots.filter((other) => other !== root && isWithin(other, root));
    return { root, type, id: id === '/' ? '' : id, except, isMirror };
  };
  return [
    ...roots.map((root) => placeAt(root, names.own(root), false)),
    ...[...new Set(names.turningPoints)].flatMap((root) => names.others(root).map((name) => placeAt(root, name, true))),
  ];
}

/** Replaces a pattern about files by patterns about something else. `isPositive` is false under a negation. */
export type Reading = (pattern: Pattern, isPositive: boolean) => readonly Pattern[];

export const AS_FILES: Reading = (pattern) => [pattern];

function clauseFilter(clause: Clause, { root, id }: Place, reading: Reading, isPositive: boolean): Filter {
  const parts = clause.map(({ patterns, negated }) => {
    const read = relativeTo(patterns, id).flatMap((pattern) => reading(pattern, isPositive !== negated));
    return negated ? not(paths(root, read)) : paths(root, read);
  });
  return all(clause.some(({ negated }) => !negated) || tree(root), ...parts);
}

/** Where a term holds in a place. */
export function filterOf({ formula, unless }: Term, place: Place, reading: Reading): Filter {
  const { root, id, except } = place;
  const idOf = (folder: string): string => (id + folder.slice(root === '/' ? 0 : root.length)).normalize('NFC');
  const reaches = (folder: string): boolean =>
    formula.some((clause) =>
      clause.every(({ patterns, negated }) => negated || relativeTo(patterns, idOf(folder)).length > 0),
    );
  return all(
    not(any(except.filter(reaches).map(tree))),
    not(any(unless.map((clause) => clauseFilter(clause, place, reading, false)))),
    any(formula.map((clause) => clauseFilter(clause, place, reading, true))),
  );
}
