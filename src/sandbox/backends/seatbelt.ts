import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ACCESS } from '../../../compilers/mounts/access';
import { underInit } from '../../../compilers/mounts/init';
import { resourcesOf } from '../../../compilers/sandbox';
import { profileOf } from '../../../compilers/seatbelt/profile';
import { profileText } from '../../../compilers/seatbelt/syntax';
import { Failure } from '../../system/failure';
import { makePrivateFolder, stateFolder } from '../../system/folders';
import { type Job, type Launch, STATUS_FD } from '../backend';
import type { SandboxNetwork } from '../network';
import { type Outcome, type Supervision, supervise } from '../supervise';
import type { PathApproval, Terms } from '../terms';

interface SeatbeltRun extends Supervision {
  readonly terms: Terms;
  readonly approved: readonly PathApproval[];
  readonly job: Job;
  readonly network: SandboxNetwork | undefined;
  say(line: string): void;
}

const APPROVED_ACCESS = { read: ACCESS.readOnly, write: ACCESS.kept, delete: ACCESS.full } as const;

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // The command may have left something that cannot be removed. The system clears its temporary folders.
  }
}

export function seatbeltLaunch({ terms: { disk, rights }, approved, job, network, say }: SeatbeltRun): Launch {
  // macOS ignores a limit on memory, and counts all of the user's processes against a limit on them.
  const { memory, maxProcs, tmpfs, ...resources } = resourcesOf(disk.scope);
  if ((memory ?? maxProcs ?? tmpfs) !== undefined) say('macOS cannot enforce `memory`, `max-procs` or `tmpfs`');
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'umwelt-')));
  const folders = [scratch, mkdtempSync(join(makePrivateFolder(stateFolder()), 'seatbelt-'))];
  const release = (): void => folders.forEach(remove);
  const file = join(folders[1] as string, 'profile.sb');
  try {
    const { sections } = profileOf(disk, rights, {
      scratch,
      readable: job.supplied.map(({ source }) => source),
      ports: network && { ...network.localPorts, proxy: network.proxyPort },
      approvals: approved.map(({ kind, path }) => ({
        path: disk.judge(path, kind !== 'delete').path,
        access: APPROVED_ACCESS[kind],
      })),
    });
    writeFileSync(file, profileText(sections));
  } catch (error) {
    release();
    throw error;
  }
  const command = underInit(job.command, resources, [`echo started >&${STATUS_FD}; exec ${STATUS_FD}>&-`]);
  return {
    argv: ['/usr/bin/sandbox-exec', '-f', file, '/usr/bin/env', `TMPDIR=${scratch}`, ...command],
    resources,
    started: (_, report) => report !== '',
    release,
  };
}

export async function runInSeatbelt(run: SeatbeltRun): Promise<Outcome> {
  const outcome = await supervise(seatbeltLaunch(run), run.job, run);
  if (outcome.started) return outcome;
  const help = 'a sandbox cannot start inside another; otherwise see `umwelt compile --target seatbelt`';
  throw new Failure(`the sandbox could not start: \`sandbox-exec\` exited with ${outcome.status}`, help);
}
