// `umwelt run --ticket ID -- LINE`: what a rewritten shell call runs. It is a bundle of its own.
import { closeSync, fstatSync } from 'node:fs';
import { reportFailure } from '../cli/output';
import type { Containment } from '../guard/events';
import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import { systemProgram } from '../sandbox/programs';
import { runSandboxed } from '../sandbox/run';
import { Failure } from '../system/failure';
import { entryAt } from '../system/files';
import { shellWord } from '../system/text';
import { forgetProbe } from './availability';
import { contentsOf, lingering, mayLeaveJobs, runDetached, stopJobs, WAITER, watchAsKeeper } from './background';
import { NODE_VARIABLES } from './launcher';
import { openPolicy } from './policy';
import { mayChangeDirectory } from './rewrite';
import { type Ticket, Tickets } from './tickets';

const CANNOT_START = 125;
const REPORT = 3;
const MAX_CAPTURED_BYTES = 1 << 20;

/** Lines are judged as bash reads them. */
const shell = (script: string): string[] => [systemProgram('bash') ?? 'bash', '-c', script];

/** Runs the line, and reports where it ended up if it succeeds, which is when a client follows a `cd`. */
const reporting = (line: string): string => `eval ${shellWord(line)} ${REPORT}>&- && pwd -P >&${REPORT}`;

/** A ticket leaves out the line's programs, since their arguments may hold a secret. */
function contextFor({ context }: Ticket['containment'], policy: Policy, line: string): Context {
  if (!policy.header.policies.some(({ contextTypes }) => contextTypes.includes('exec'))) return context;
  const { analyseCall, contextOf } = require('../guard/decide') as typeof import('../guard/decide');
  const call = { tool: 'Bash', input: { command: line }, cwd: process.cwd() };
  return { ...context, exec: contextOf(analyseCall(policy, call), context).exec };
}

async function runTicket(ticket: Ticket, line: string, script: string, report?: number): Promise<number> {
  const policy = openPolicy(ticket.source);
  const { containment } = ticket;
  const context = contextFor(containment, policy, line);
  const stdio = report === undefined ? undefined : ([0, 1, 2, report] as const);
  const status = await runSandboxed({
    ...containment,
    policy,
    context,
    argv: shell(script),
    cwd: process.cwd(),
    stdio,
  });
  if (status === CANNOT_START) forgetProbe(policy.workspace);
  return status;
}

/** The launcher put these aside while umwelt started. The command gets them if the policy says so. */
function restoreEnvironment(): void {
  for (const name of NODE_VARIABLES) {
    if (process.env[`UMWELT_${name}`]) process.env[name] = process.env[`UMWELT_${name}`];
    else delete process.env[name];
    delete process.env[`UMWELT_${name}`];
  }
}

async function run(args: readonly string[]): Promise<number> {
  const [id, dashes, line] = args;
  const { UMWELT_STATE: state, [WAITER]: waiter } = process.env;
  if (!state || id === undefined || dashes !== '--' || line === undefined) {
    throw new Failure('`--ticket` is for the lines that the hook writes', 'run `umwelt run -- COMMAND`');
  }
  const tickets = new Tickets(state);
  const detaches = waiter === undefined && mayLeaveJobs(line);
  if (!detaches) restoreEnvironment();
  if (waiter !== undefined) {
    watchAsKeeper(waiter, REPORT, tickets);
    return runTicket(tickets.redeem(id), line, lingering(reporting(line)), REPORT);
  }
  const report = detaches || mayChangeDirectory(line) ? tickets.scratchFile() : undefined;
  let status = 0;
  if (report !== undefined && detaches) status = await runDetached(args, report, tickets);
  else {
    const ticket = tickets.redeem(id);
    if (!(await stopJobs(line, tickets)))
      status = await runTicket(ticket, line, report ? reporting(line) : line, report);
  }
  if (report !== undefined) {
    const directory = contentsOf(report)
      .toString()
      .replace(/\n(\0\d+\0)?$/, '');
    // A folder in the sandbox's private /tmp does not exist out here.
    const exists = directory.startsWith('/') && entryAt(directory)?.isDirectory();
    tickets.recordDirectory(id, exists ? directory : '.');
  }
  tickets.recordStatus(id, status);
  return status;
}

export function main(args: readonly string[]): void {
  process.exitCode = CANNOT_START;
  run(args).then((status) => {
    process.exitCode = status;
  }, reportFailure);
}

/** Runs an `after-change` command. */
export async function runCapturing(
  policy: Policy,
  line: string,
  containment: Containment,
  { cwd, timeoutMs }: { readonly cwd: string; readonly timeoutMs?: number },
): Promise<{ status: number; output: string }> {
  const file = Tickets.of(policy.workspace).scratchFile();
  try {
    const stdio = ['ignore', file, file] as const;
    const status = await runSandboxed({ ...containment, policy, argv: shell(line), cwd, stdio, timeoutMs });
    return { status, output: contentsOf(file, Math.max(0, fstatSync(file).size - MAX_CAPTURED_BYTES)).toString() };
  } finally {
    closeSync(file);
  }
}
