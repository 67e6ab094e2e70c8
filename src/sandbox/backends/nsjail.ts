import { closeSync, openSync, readlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARES_TERMINAL, underInit } from '../../../compilers/mounts/init';
import type { Plan } from '../../../compilers/mounts/plan';
import { configText } from '../../../compilers/nsjail/config';
import { thisMachine } from '../../../compilers/nsjail/machine';
import { readOnly, sectionsFor } from '../../../compilers/nsjail/mounts';
import type { Message } from '../../../compilers/nsjail/textproto';
import { isTerminal } from '../../system/descriptors';
import { Failure } from '../../system/failure';
import { makePrivateFolder, stateFolder } from '../../system/folders';
import { INPUT_FD, type Job, type Launch, STATUS_FD } from '../backend';
import { withHostClaims } from '../placeholders';
import { hostProgram } from '../programs';

/** nsjail exits with 255 when it fails, as a command might, so the sandbox's first process reports in. */
const STARTED = '{started}';

export function findNsjail(writable: readonly string[]): string {
  const program = hostProgram('nsjail', ...writable);
  if (program !== undefined) return program;
  throw new Failure('nsjail is not installed', 'put `nsjail` on `PATH`, or leave out `--backend` to use bubblewrap');
}

/** nsjail opens its config by name, which it cannot do to the sockets that Node gives a child for pipes. */
function namelessFile(text: string): number {
  const path = join(makePrivateFolder(stateFolder()), `nsjail-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = openSync(path, 'wx', 0o600);
  unlinkSync(path);
  writeFileSync(descriptor, text);
  return descriptor;
}

/** The sandbox has terminals of its own, so ours needs a name there for programs that ask for one. */
function consoleMounts(): Message[] {
  const terminal = [0, 1, 2].find(isTerminal);
  if (terminal === undefined) return [];
  return [
    { src: readlinkSync(`/proc/self/fd/${terminal}`), dst: '/dev/console', is_bind: true, rw: true, mandatory: false },
  ];
}

export function nsjailLaunch(plan: Plan, job: Job): Launch {
  const writable = plan.mounts.filter(({ kind }) => kind === 'writable').map(({ path }) => path);
  const program = findNsjail([plan.workspace, ...writable]);
  // The supervisor keeps the time, the first process sets the limits, and the environment is already filtered.
  const settings = {
    log_level: { constant: 'ERROR' },
    log_fd: STATUS_FD,
    pass_fd: [STATUS_FD, ...(job.sideChannel ? [3] : [])],
    cwd: job.cwd,
    clone_newnet: !plan.network && job.enter.length === 0,
    keep_env: true,
    skip_setsid: job.interactive,
    time_limit: 0,
    disable_rl: true,
  };
  const supplied = [
    ...job.supplied.map(({ source, target }) => readOnly(source, target)),
    ...(job.interactive ? consoleMounts() : []),
  ];
  const config = namelessFile(configText(settings, sectionsFor(plan, thisMachine(), supplied)));
  const command = underInit(job.command, plan.resources, [`echo ${STARTED} >&${STATUS_FD}; exec ${STATUS_FD}>&-`]);
  const launch: Launch = {
    argv: [...job.enter, program, '--config', `/dev/fd/${INPUT_FD}`, '--', ...command],
    resources: plan.resources,
    started: (_, report) => report.includes(STARTED),
    release: () => closeSync(config),
  };
  return withHostClaims(plan, launch, [
    `exec ${INPUT_FD}</proc/${process.pid}/fd/${config}`,
    // nsjail would answer Ctrl-C by killing the command, even if the signal were ignored.
    `if ${SHARES_TERMINAL}; then set -- /usr/bin/env --block-signal=INT,QUIT "$@"; fi`,
  ]);
}
