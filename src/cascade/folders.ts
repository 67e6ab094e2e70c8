import { ALWAYS, allOf, anyOf, atom, type Formula } from '../patterns/formula';
import { intersectAll } from '../patterns/intersect';
import { product } from '../patterns/limits';
import { ANYTHING, type Pattern, WITHIN_NAME } from '../patterns/pattern';

/** The files below any folder whose id matches one of the patterns, provided that the file passes `formula`. */
interface FolderTest {
  readonly patterns: readonly Pattern[];
  readonly formula: Formula;
  /** A path id covers that path too, since it may turn out to be a file or a link. */
  readonly coversItself: boolean;
}

/** Any of these. */
export type Folders = readonly FolderTest[];

export function foldersMatching(patterns: readonly Pattern[], coversItself = false): Folders {
  return [{ patterns, formula: ALWAYS, coversItself }];
}

export function anyFolder(formula: Formula = ALWAYS): Folders {
  return [{ patterns: [ANYTHING], formula, coversItself: false }];
}

/** One and the same folder must pass both, which is why this is more than a conjunction of tests on the file. */
export function sameFolder(left: Folders, right: Folders): Folders {
  return product(left, right, (first, second) => ({
    patterns: intersectAll(first.patterns, second.patterns),
    formula: allOf([first.formula, second.formula]),
    coversItself: first.coversItself || second.coversItself,
  }));
}

/** The ids of what lies in these folders: directly, or at any depth. */
export function inside(folders: Folders, isDirect: boolean): Folders {
  const rest = `/${isDirect ? WITHIN_NAME : ANYTHING}`;
  return folders.map(({ patterns, formula }) => ({
    patterns: patterns.map((each) => each + rest),
    formula,
    coversItself: false,
  }));
}

/** Reads the patterns as tests of the file's own id. */
export function asFiles(folders: Folders): Formula {
  const everything = `${ANYTHING}/${ANYTHING}`;
  return anyOf(
    folders.map(({ patterns, formula }) =>
      patterns.includes(everything) ? formula : allOf([atom('id', patterns), formula]),
    ),
  );
}

export function filesBelow(folders: Folders): Formula {
  const themselves = folders
    .filter((each) => each.coversItself)
    .map((each) => ({ ...each, patterns: each.patterns.filter(Boolean) }));
  return asFiles([...themselves, ...inside(folders, false)]);
}
