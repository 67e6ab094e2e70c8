import { spawnSync } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { isWithin, resolvePath } from '../../world/paths';
import { Failure } from '../system/failure';
import { MAX_FILE_SIZE, readFromDisk, type TextReader } from './inputs';

function git(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  const { status, stdout, error } = spawnSync('git', args, { cwd: folder, input, maxBuffer: MAX_FILE_SIZE + 1024 });
  if (error) throw new Failure(`cannot run git: ${error.message}`, 'install git, and keep policy files under 4 MiB');
  return status === 0 ? stdout : undefined;
}

/**
 * Reads the repository around a folder as it was at a commit. What lies outside the repository comes from the disk.
 * The `named` files get read by their real folders of today, so the links on the way to those must not have changed.
 */
export function readerAt(revision: string, folder: string, named: readonly string[]): TextReader {
  const top = git(folder, ['rev-parse', '--show-toplevel'])?.toString().replace(/\n$/, '');
  if (!top) throw new Failure(`\`${folder}\` is not in a git repository`, 'compare two files: `umwelt diff OLD NEW`');
  const commit = git(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  if (!commit)
    throw new Failure(`git knows no commit \`${revision}\``, 'check the name; in CI, fetch the base branch first');
  const nameOf = (path: string): string => `${commit.toString().trim()}:${relative(top, path)}`;
  const moved = named
    .flatMap((file) => resolvePath(dirname(resolve(file)), '/').links)
    .find((link) => isWithin(link, top) && `${git(top, ['cat-file', 'blob', nameOf(link)])}` !== readlinkSync(link));
  if (moved)
    throw new Failure(
      `the link \`${relative(top, moved)}\` did not lead to the same folder at \`${revision}\``,
      'check that commit out elsewhere, and run `umwelt diff OLD NEW`',
    );

  return (path) => {
    if (!isWithin(path, top)) return readFromDisk(path);
    const name = nameOf(path);
    const output = git(top, ['cat-file', '--batch', '--follow-symlinks'], `${name}\n`);
    if (!output) throw new Failure(`git cannot read \`${name}\``, 'fetch that commit in full');
    const start = output.indexOf('\n') + 1;
    const [first, kind] = output.toString('utf8', 0, start).split(' ');
    const contents = output.subarray(start, -1);
    // A link that leads out of the repository.
    if (first === 'symlink') return readFromDisk(resolve(top, contents.toString()));
    if (kind !== 'blob') return undefined;
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(contents);
    } catch {
      throw new Failure(`\`${relative(top, path)}\` is not UTF-8 text at \`${revision}\``, 'choose another base');
    }
  };
}
