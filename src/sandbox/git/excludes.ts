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

/** A repository's `info/exclude`, and the lines to add to it. */
export type Exclusion = readonly [file: string, patterns: string];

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

/** Whether the sandbox can mount over the file, which may first have to be made. */
function canCover(terms: Terms, file: string): boolean {
  if (terms.disk.judge(file).path !== file || terms.refusal('read', file)) return false;
  return entryAt(file)?.isFile() ?? !terms.refusal('write', file);
}

/**
 * Git can neither add nor clean away a mask or a placeholder, and gives up when it meets one. So the sandbox sees each
 * repository's `info/exclude` with those paths added.
 */
export function exclusionsFor(terms: Terms, paths: readonly string[]): Exclusion[] {
  const repositoryOf = repositoryFinder(terms.disk);
  const patterns = new Map<string, string>();
  for (const path of paths) {
    const repository = repositoryOf(dirname(path));
    if (repository === undefined) continue;
    const file = join(repository.layout.commonDir, 'info/exclude');
    patterns.set(
      file,
      `${patterns.get(file) ?? `${RUN_MARKER}*\n`}${patternFor(path.slice(repository.root.length))}\n`,
    );
  }
  return [...patterns].filter(([file]) => canCover(terms, file));
}

export function excludeFiles(exclusions: readonly Exclusion[], workspace: string): Supplied[] {
  return exclusions.flatMap(([target, patterns]) => {
    if (!entryAt(target)) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, '', { flag: 'wx' });
    }
    const contents = `${readFileSync(target, 'utf8')}\n${patterns}`;
    const source = join(workspaceState(workspace), 'excludes', shortName(contents));
    if (!isSealed(source, contents)) writeCache(source, contents, contents);
    return entryAt(source) ? [{ source, target }] : [];
  });
}
