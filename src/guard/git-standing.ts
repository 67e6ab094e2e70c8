// Which files git tracks or ignores, for the trees that go by that.
import { relative } from 'node:path';
import { askGit } from '../../world/git';
import { ancestorsOf, isWithin } from '../../world/paths';
import { heedsIgnores, type Tree } from '../effects/effect';
import { IgnoreFiles } from '../effects/ignores';
import { type Repository, repositoryAt } from '../effects/repository';
import { isGitData } from './session/changes';

type Standing = NonNullable<Tree['git']>;

/** Search tools tell `A` from `a` in an ignore file on any volume. */
function ask({ root }: Repository, standing: Standing, args: readonly string[]): string | undefined {
  return askGit(root, [...(standing === 'searched' ? ['-c', 'core.ignoreCase=false'] : []), ...args]);
}

/** A folder that is named is searched even if it is ignored. */
function startsIgnored(repository: Repository, standing: Standing, root: string): boolean {
  return (
    root !== repository.root && ask(repository, standing, ['check-ignore', '--no-index', '--', root]) !== undefined
  );
}

/** Whether a tree that starts at the root surely holds nothing of a real folder, because git ignores all of it. */
export function isPassedOver(root: string, standing: Standing, folder: string): boolean {
  const repository = heedsIgnores(standing) && folder !== root && isWithin(folder, root) && repositoryAt(root);
  // In a nested repository, the rules of the one around it do not hold.
  if (!repository || repositoryAt(folder)?.root !== repository.root || isGitData(folder)) return false;
  // Git names no rule for a folder in which it tracks anything. It does name one that makes an exception.
  const rule = ask(repository, standing, ['check-ignore', '--verbose', '--', folder]);
  if (rule === undefined || rule.includes(':!') || startsIgnored(repository, standing, root)) return false;
  return standing !== 'searched' || !new IgnoreFiles(root).mayOverrule(folder);
}

/** Tells whether a real path below the root stands with git as the tree asks. Where git cannot say, all do. */
export function gitTest(root: string, standing: Standing): (path: string) => boolean {
  const repository = repositoryAt(root);
  if (!repository || (heedsIgnores(standing) && startsIgnored(repository, standing, root))) return () => true;
  const which = [
    ...(standing === 'untracked' ? [] : ['--cached']),
    ...(standing === 'tracked' ? [] : ['--others', '--exclude-standard']),
  ];
  const listing = ask(repository, standing, ['--literal-pathspecs', 'ls-files', '-z', ...which, '--', root]);
  if (listing === undefined) return () => true;
  // A nested repository is listed as one entry.
  const listed = new Set(listing.replaceAll('/\0', '\0').split('\0'));
  const isListed = (path: string): boolean =>
    path !== repository.root && isWithin(path, repository.root) && listed.has(relative(repository.root, path));
  const ignores = standing === 'searched' ? new IgnoreFiles(root) : undefined;
  return (path) =>
    !isWithin(path, root) ||
    [path, ...ancestorsOf(path)].some(isListed) ||
    (ignores !== undefined && (isGitData(path) || ignores.mayOverrule(path)));
}
