import type { Filter } from './effect';
import { entriesOf, typeOf } from './entries';
import type { Scene } from './scene';
import { barrenFolders, type Entry, EVERYTHING, testOf } from './tree';

const MAX_MATCHES = 200;
const MAX_VISITED = 20_000;

/** Undefined if there is too much to look through before it has `enough`. */
function matchesBelow(root: string, filter: Filter, enough = Number.POSITIVE_INFINITY): string[] | undefined {
  const [passes, isBarren] = [testOf(filter, root), testOf(barrenFolders(filter), root)];
  const entries: Entry[] = [{ path: '', type: 'folder' }];
  const matches: string[] = [];
  for (const entry of entries) {
    if (passes(entry) && matches.push(entry.path) >= enough) break;
    if (entries.length > MAX_VISITED) return undefined;
    if (entry.type !== 'folder' || isBarren(entry)) continue;
    for (const child of entriesOf(`${root}/${entry.path}`)) {
      entries.push({ path: entry.path === '' ? child.name : `${entry.path}/${child.name}`, type: typeOf(child) });
    }
  }
  return matches;
}

/** Whether an entry of a folder passes the filter; undefined if that would take too long to tell. */
export function holdsAny(folder: string, filter: Filter): boolean | undefined {
  const matches = matchesBelow(folder, filter, 1);
  return matches && matches.length > 0;
}

/**
 * The very words that `find` would give for a mark; undefined if they are many or unsure. A tree says which files a
 * command touches, but a command that makes new names from theirs needs the names themselves.
 */
export function spellFound({ holes, files }: Scene, mark: string): string[] | undefined {
  const hole = holes.only(mark);
  if (hole?.kind !== 'paths' || files.changes > 0) return undefined;
  const lists = hole.places.map(({ path, tree, spelled, possible }) => {
    if (spelled === undefined || possible || tree?.links || files.isLink(path) || files.isFolder(path) !== true)
      return undefined;
    const folder = spelled.endsWith('/') ? spelled : `${spelled}/`;
    return matchesBelow(path, tree?.filter ?? EVERYTHING)?.map((below) => (below === '' ? spelled : folder + below));
  });
  const words = lists.flat();
  return words.includes(undefined) || words.length === 0 || words.length > MAX_MATCHES
    ? undefined
    : (words as string[]);
}

/** Whether a word stands for the paths that a search finds, and there may be none. */
export function mayFindNothing({ holes, files }: Scene, word: string): boolean {
  const hole = holes.only(word);
  if (hole?.kind !== 'paths' || !hole.many || hole.isNeverEmpty) return false;
  return !hole.places.some(
    ({ path, tree, possible }) =>
      !possible &&
      !tree?.git &&
      !files.isLink(path) &&
      files.isFolder(path) === true &&
      holdsAny(path, tree?.filter ?? EVERYTHING),
  );
}

/** Whether a command, in which `marker` stands for each path, makes new names from those paths. */
export function makesNames({ catalogue }: Scene, template: readonly string[], marker?: string): boolean {
  const roles = catalogue.program(template[0] ?? '')?.operands?.roles ?? [];
  const isEmbedded = marker !== undefined && template.some((word) => word !== marker && word.includes(marker));
  return isEmbedded || roles.some((role) => /^(?:copy|move|link|sync|gzip|bzip2|xz|zstd)$/.test(role));
}
