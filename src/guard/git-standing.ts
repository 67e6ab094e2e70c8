// Which files git tracks or ignores, for the trees that go by that.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { askGit } from '../../world/git';
import { ancestorsOf, isWithin } from '../../world/paths';
import type { Tree } from '../effects/effect';
import { repositoryAt } from '../effects/repository';
import { entryAt } from '../system/files';

/** Search tools also read these, and a `!` line in one takes back what git ignores. */
function isUnignored(path: string): boolean {
  const files = ancestorsOf(path).flatMap((folder) =>
    ['.ignore', '.rgignore', '.fdignore'].map((name) => join(folder, name)),
  );
  return files.some((file) => entryAt(file) && (!entryAt(file)?.isFile() || /^!/m.test(readFileSync(file, 'utf8'))));
}

/** Tells whether a real path below the root stands with git as the tree asks. Where git cannot say, all do. */
export function gitTest(root: string, standing: NonNullable<Tree['git']>): (path: string) => boolean {
  const repository = repositoryAt(root);
  if (!repository) return () => true;
  // A folder that is named is searched even if it is ignored.
  const isIgnored =
    standing === 'unignored' &&
    root !== repository.root &&
    askGit(repository.root, ['check-ignore', '--no-index', '--', root]);
  const which = [
    ...(standing === 'untracked' ? [] : ['--cached']),
    ...(standing === 'tracked' ? [] : ['--others', '--exclude-standard']),
  ];
  const listing = isIgnored
    ? undefined
    : askGit(repository.root, ['--literal-pathspecs', 'ls-files', '-z', ...which, '--', root]);
  if (listing === undefined) return () => true;
  // A nested repository is listed as one entry.
  const listed = new Set(
    listing
      .split('\0')
      .filter(Boolean)
      .map((name) => join(repository.root, name.replace(/\/$/, ''))),
  );
  return (path) =>
    !isWithin(path, root) ||
    [path, ...ancestorsOf(path)].some((it) => listed.has(it)) ||
    (standing === 'unignored' && isUnignored(path));
}
