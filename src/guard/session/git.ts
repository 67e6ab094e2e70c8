// What git would send or print. None of these commands compares work-tree files, which could run a filter.
import { join } from 'node:path';
import { askGit } from '../../../world/git';
import type { ExecEffect } from '../../effects/effect';
import { type Repository, repositoryAt } from '../../effects/repository';

/** Older commits are judged by the names of their files alone. */
const MAX_PATCHES = 200;
const PLAIN_DIFF = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '--diff-filter=d'];

/** A version of a file that git holds. */
interface Blob {
  readonly path: string;
  readonly id: string;
}

interface Contents {
  readonly blobs: readonly Blob[];
  /** Commit messages and added lines. */
  readonly text: string;
}

function contentsOf(
  repository: Repository,
  command: readonly string[],
  limit: readonly string[] = [],
): Contents | undefined {
  const listing = askGit(repository.root, [...command, ...PLAIN_DIFF, '--raw', '-z', '--no-abbrev', '--']);
  if (listing === undefined) return undefined;
  const patch = askGit(repository.root, [...command, ...PLAIN_DIFF, ...limit, '-p', '-U0', '--text', '--']);
  if (patch === undefined) return undefined;
  const entries = listing.matchAll(/:\d{6} \d{6} \w+ (\w+) \w+\0([^\0]+)\0/g);
  return {
    blobs: Array.from(entries, ([, id = '', name = '']) => ({ id, path: join(repository.root, name) })),
    // A commit that takes a leaked key out must be able to go.
    text: patch.replace(/^(?:-|@@ |index |diff --git ).*/gm, ''),
  };
}

/** For a push, the commits that its remote lacks. For any other command, those that no remote has. */
function revisionsOf(command: ExecEffect | undefined): string[] {
  if (command?.words[1] !== 'push') return [command?.name === 'git' ? '--all' : 'HEAD', '--not', '--remotes'];
  const [remote, ...refspecs] = command.words.slice(2).filter((word) => !word.startsWith('-'));
  const named = refspecs.map((refspec) => refspec.replace(/^\+|:.*/g, '')).filter((name) => /^[\w@]/.test(name));
  const isWide = command.flags.some((flag) => /^(?:all|branches|mirror|tags)$/.test(flag));
  const everything = isWide || command.unsure || refspecs.some((refspec) => refspec.includes('*'));
  const sent = [...(everything ? ['--branches', '--tags', 'HEAD'] : []), ...(refspecs.length > 0 ? named : ['HEAD'])];
  return [...sent, '--not', remote === undefined ? '--remotes' : `--remotes=${remote.replace(/[*?[]/g, '-')}`];
}

/** What a command could take from git that has not left the machine yet. Undefined if git cannot say. */
export function unpublished(repository: Repository, command: ExecEffect | undefined): Contents | undefined {
  const log = ['log', '--no-show-signature', '--format=%w(0,1,1)%B', '--root', '-m', '--ignore-missing'];
  return contentsOf(repository, [...log, ...revisionsOf(command)], [`--max-count=${MAX_PATCHES}`]);
}

export function staged(repository: Repository): Contents | undefined {
  return contentsOf(repository, ['diff', '--cached']);
}

/** The id that git would give to a file as it is now. */
export function blobIdOf(repository: Repository, path: string): string | undefined {
  return askGit(repository.root, ['hash-object', '--no-filters', '--', path])?.trim();
}

/** The files that git tracks or could; undefined outside a repository. */
export function unignoredFiles(folder: string): string[] | undefined {
  const repository = repositoryAt(folder);
  const listing = ['--literal-pathspecs', 'ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', folder];
  const names = repository && askGit(repository.root, listing)?.split('\0').slice(0, -1);
  return repository && names?.map((name) => join(repository.root, name));
}
