import { join } from 'node:path';
import { Failure } from '../system/failure';
import { writeAtomically } from '../system/files';
import { makePrivateFolder, workspaceState } from '../system/folders';
import { MAX_FILE_SIZE } from './inputs';

const FORMAT = 1;

/** A policy's own files as they were at one time. Paths are absolute. */
export interface Snapshot {
  readonly policy: string;
  readonly world: string;
  readonly files: Readonly<Record<string, string>>;
}

export function approvedFile(workspace: string): string {
  return join(workspaceState(workspace), 'approved.json');
}

export function parseApproved(text: string, path: string): Snapshot {
  const help = 'run `umwelt approve` to record the policy again';
  let stored: Partial<Snapshot> & { format?: number };
  try {
    stored = JSON.parse(text);
  } catch {
    throw new Failure(`the approved policy \`${path}\` is damaged`, help);
  }
  const { format, policy, world, files } = stored ?? {};
  if (typeof format === 'number' && format > FORMAT)
    throw new Failure(`the approved policy \`${path}\` is from a newer umwelt`, 'upgrade umwelt');
  if (typeof policy !== 'string' || typeof world !== 'string' || typeof files?.[policy] !== 'string') {
    throw new Failure(`the approved policy \`${path}\` is damaged`, help);
  }
  return { policy, world, files };
}

export function saveApproved(workspace: string, snapshot: Snapshot): void {
  const text = JSON.stringify({ format: FORMAT, ...snapshot });
  // A larger record could not be read back, and then no policy would load here.
  if (Buffer.byteLength(text) > MAX_FILE_SIZE)
    throw new Failure('the policy is too large to approve', 'keep all its files together under 4 MiB');
  makePrivateFolder(workspaceState(workspace));
  writeAtomically(approvedFile(workspace), text, { mode: 0o600 });
}

export function isSameSnapshot(left: Snapshot, right: Snapshot): boolean {
  return (
    JSON.stringify([left.policy, left.world, left.files]) === JSON.stringify([right.policy, right.world, right.files])
  );
}
