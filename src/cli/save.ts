import { statSync, writeFileSync } from 'node:fs';
import { resolvePath } from '../../world/paths';
import { Failure, messageOf } from '../system/failure';
import { writeAtomically } from '../system/files';

/** Writes the file that an option names, whole or not at all. */
export function saveOutput(path: string, contents: string | Uint8Array): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must be written to, not replaced.
    if (existing && !existing.isFile()) writeFileSync(path, contents);
    else
      writeAtomically(resolvePath(path, process.cwd()).path, contents, {
        mode: existing && existing.mode & 0o777,
        durable: false,
      });
  } catch (error) {
    throw new Failure(`cannot write \`${path}\`: ${messageOf(error).split(',')[0]}`, 'choose another place');
  }
}
