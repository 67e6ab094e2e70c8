import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type GitLayout, gitLayout } from '../../../world/git';
import { RUN_MARKER } from '../../../world/listing';
import type { Disk } from '../../survey/disk';
import { isSealed, writeCache } from '../../system/caches';
import { entryAt } from '../../system/files';
import { shortName, workspaceState } from '../../system/folders';
import type { Supplied } from '../backend';
import type { Terms } from '../terms';

interface Repository {
  readonly root: string;
  readonly layout: GitLayout;
}

/** Git's patterns cannot spell a line break, so any character stands in for one. */
function patternFor(relative: string): string {
  return relative.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?');
}

function repositoryFinder({ names }: Disk): (folder: string) => Repository | undefined {
  const known = new Map([[names.workspace, names.git && { root: names.workspace, layout: names.git }]]);
  const find = (folder: string): Repository | undefined => {
    if (folder === '/') return undefined;
    if (!known.has(folder)) {
      const layout = entryAt(join(folder, '.git')) && gitLayout(folder);
      known.set(folder, layout ? { root: folder, layout } : find(dirname(folder)));
    }
    return known.get(folder);
  };
  return find;
}

/** The file's text; undefined if the sandbox could not mount over it. */
function currentText(terms: Terms, file: string): string | undefined {
  if (terms.disk.judge(file).path !== file || terms.refusal('read', file)) return undefined;
  if (entryAt(file)) return entryAt(file)?.isFile() ? readFileSync(file, 'utf8') : undefined;
  if (terms.refusal('write', file)) return undefined;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '', { flag: 'wx' });
  return '';
}

/**
 * Git can neither add nor clean away a mask or a placeholder, and gives up when it meets one. So the sandbox sees each
 * repository's `info/exclude` with those paths added.
 */
export function gitExcludes(terms: Terms, paths: readonly string[]): Supplied[] {
  const { disk } = terms;
  const repositoryOf = repositoryFinder(disk);
  const patterns = new Map<string, string>();
  for (const path of paths) {
    const repository = repositoryOf(dirname(path));
    if (repository === undefined) continue;
    const file = join(repository.layout.commonDir, 'info/exclude');
    patterns.set(file, `${patterns.get(file) ?? ''}${patternFor(path.slice(repository.root.length))}\n`);
  }
  return [...patterns].flatMap(([target, added]) => {
    const own = currentText(terms, target);
    if (own === undefined) return [];
    const contents = `${own}\n${RUN_MARKER}*\n${added}`;
    const source = join(workspaceState(disk.names.workspace), 'excludes', shortName(contents));
    if (!isSealed(source, contents)) writeCache(source, contents, contents);
    return entryAt(source) ? [{ source, target }] : [];
  });
}
