import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
import { INPUT_FD, type Job, type Launch, STATUS_FD } from './backend';
import { closeInheritedDescriptors, descendantsOf, signal } from './processes';

export type Stream = number | 'ignore' | 'pipe';

export interface Supervision {
  /** Standard input, output and error, and perhaps descriptor 3. */
  readonly stdio: readonly Stream[];
  readonly timeoutMs?: number;
  /** Called at the back end's first report, when the placeholders are in place. `stop` ends the sandbox, for the given reason. */
  onStart?(stop: (reason: string) => void): void;
  /** Called when the sandbox has gone but its placeholders have not. No ordinary signal interrupts it. */
  onEnd?(started: boolean): void;
}

export interface Outcome {
  /** As a shell gives it: 128 and the signal's number if one ended the command. */
  readonly status: number;
  readonly started: boolean;
  /** What the back end wrote to its status descriptor. */
  readonly report: string;
  /** Why we ended the sandbox, if we did. */
  readonly stopped?: string;
  /** What the command did that had to be undone afterwards. */
  readonly undone: readonly string[];
}

export const OUT_OF_TIME = 'out of time';
const LONGEST_TIMER = 2 ** 31 - 1;
const FORWARDED = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;
/** A terminal sends these to the command itself. */
const TYPED: readonly string[] = ['SIGINT', 'SIGQUIT'];
const HAS_NAMESPACES = process.platform === 'linux';

/** The back end's own process is spared where possible: it exits once the sandbox has really gone. */
function killAll(pid: number): void {
  const inside = descendantsOf(pid);
  for (const each of inside.length > 0 && HAS_NAMESPACES ? inside : [pid, ...inside]) signal(each, 'SIGKILL');
}

function forward(pid: number, name: NodeJS.Signals): void {
  const inside = descendantsOf(pid).slice(HAS_NAMESPACES ? 1 : 0);
  if (inside.length === 0) killAll(pid);
  for (const each of inside) signal(each, name);
}

function start({ argv, input }: Launch, job: Job, stdio: readonly Stream[]): ChildProcess {
  const streams = Array.from({ length: INPUT_FD + 1 }, (_, index) => stdio[index] ?? 'ignore');
  streams[STATUS_FD] = 'pipe';
  if (input !== undefined) streams[INPUT_FD] = 'pipe';
  closeInheritedDescriptors(stdio);
  const child = spawn(argv[0] as string, argv.slice(1), {
    cwd: HAS_NAMESPACES ? '/' : job.cwd,
    env: job.env,
    stdio: streams,
    detached: !job.interactive,
  });
  // A back end that fails to start may never read its input.
  if (input !== undefined) (child.stdio.at(INPUT_FD) as Duplex).on('error', () => {}).end(input);
  return child;
}

/** Runs a sandbox to its end, passing signals on and keeping the time. */
export async function supervise(
  launch: Launch,
  job: Job,
  { stdio, timeoutMs, onStart, onEnd }: Supervision,
): Promise<Outcome> {
  let pid: number | undefined;
  let stopped: string | undefined;
  let report = '';
  const undone: string[] = [];
  const stop = (reason: string): void => {
    stopped ??= reason;
    if (pid !== undefined) killAll(pid);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    if (pid !== undefined && !(job.interactive && TYPED.includes(name))) forward(pid, name);
  };
  const limit = Math.min(timeoutMs ?? Infinity, (launch.resources.wallTime ?? Infinity) * 1000);
  const timer = limit <= LONGEST_TIMER ? setTimeout(stop, limit, OUT_OF_TIME) : undefined;
  for (const name of FORWARDED) process.on(name, onSignal);
  try {
    const child = start(launch, job, stdio);
    pid = child.pid;
    (child.stdio.at(STATUS_FD) as Duplex).on('data', (chunk) => {
      if (report === '') {
        onStart?.(stop);
        launch.onStart?.();
      }
      report += chunk;
    });
    child.on('exit', () => {
      // Without a process namespace, the session is all that ties stragglers to the command.
      if (!HAS_NAMESPACES && !job.interactive) signal(-(pid as number), 'SIGKILL');
      pid = undefined;
    });
    const [code, killer] = await new Promise<[number | null, NodeJS.Signals | null]>((resolve, reject) => {
      child.on('error', reject).on('close', (...end) => resolve(end));
    });
    const status = code ?? 128 + constants.signals[killer ?? 'SIGKILL'];
    const started = launch.started(status, report) || code === null || stopped !== undefined;
    launch.settle?.(report);
    onEnd?.(started);
    return { status, started, report, stopped, undone };
  } finally {
    clearTimeout(timer);
    await launch.release?.((message) => undone.push(message));
    for (const name of FORWARDED) process.off(name, onSignal);
  }
}
