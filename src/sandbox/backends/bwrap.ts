import { INSTALL_ADVICE, NAMESPACE_ADVICE } from '../../../compilers/bwrap/advice';
import { type Extras, sectionsFor, wordsOf } from '../../../compilers/bwrap/options';
import { seccompFilter } from '../../../compilers/bwrap/seccomp';
import { SHARES_TERMINAL, underInit } from '../../../compilers/mounts/init';
import type { Plan } from '../../../compilers/mounts/plan';
import { Failure } from '../../system/failure';
import { INPUT_FD, type Job, type Launch, STATUS_FD } from '../backend';
import { withHostClaims } from '../placeholders';
import { awaitEnd } from '../processes';
import { hostProgram } from '../programs';

/** Holds the command's standard error while bubblewrap's own goes to the status descriptor. */
const SPARE_FD = 6;

export function findBubblewrap(writable: readonly string[]): string {
  const program = hostProgram('bwrap', ...writable);
  if (program === undefined) throw new Failure('bubblewrap is not installed', INSTALL_ADVICE);
  return program;
}

/** Why a sandbox did not start, from what its launcher printed. */
export function startFailure(report: string): Failure {
  const lines = report.split('\n').filter((line) => line !== '' && !line.startsWith('{'));
  const cause = lines.at(-1)?.replace(/^(?:bwrap|umwelt): /, '') ?? 'no reason was given';
  const message = `the sandbox could not start: ${cause}`;
  if (/unknown option/i.test(cause)) return new Failure(message, INSTALL_ADVICE);
  const isNamespaces = /namespace|[ug]id map|loopback|mount proc|make \/ slave|unshare/i.test(cause);
  return new Failure(message, isNamespaces ? NAMESPACE_ADVICE : undefined);
}

export function bwrapLaunch(plan: Plan, job: Job, overlays?: Extras['overlays']): Launch {
  const writable = plan.mounts.filter(({ kind }) => kind === 'writable' || kind === 'staged').map(({ path }) => path);
  const supplied = job.supplied.map(({ source, target }) => ({ words: ['--ro-bind', source, target] }));
  const launch: Launch = {
    argv: [
      ...job.enter,
      findBubblewrap([plan.workspace, ...writable]),
      ...['--json-status-fd', String(STATUS_FD), '--seccomp', String(INPUT_FD), '--chdir', job.cwd],
      ...(job.interactive ? [] : ['--new-session']),
      ...wordsOf(sectionsFor({ ...plan, network: plan.network || job.enter.length > 0 }, { supplied, overlays })),
      '--',
      ...underInit(job.command, plan.resources, [`exec 2>&${SPARE_FD} ${SPARE_FD}>&-`]),
    ],
    input: seccompFilter(),
    resources: plan.resources,
    started: (_, report) => report.includes('"exit-code"'),
    settle(report): void {
      // If bubblewrap was killed, the sandbox is still on its way out.
      const first = /"child-pid": (\d+)/.exec(report)?.[1];
      if (first !== undefined && !report.includes('"exit-code"')) awaitEnd(Number(first));
    },
  };
  return withHostClaims(plan, launch, [
    `if ${SHARES_TERMINAL}; then trap '' INT QUIT; fi`,
    `exec ${SPARE_FD}>&2 2>&${STATUS_FD}`,
  ]);
}
