// `server &` must outlive its call, but a sandbox ends with the process that started it. So a line that may leave a job
// behind is run by a detached copy of this process, the keeper, and this one returns when the line itself is done.
import { spawn } from 'node:child_process';
import { fstatSync, readFileSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { entryAt } from '../system/files';
import { isRunning } from '../system/programs';
import { PROGRAM } from './launcher';
import type { Tickets } from './tickets';

/** Set in the keeper: the pid of the process that waits for it. */
export const WAITER = 'UMWELT_WAITER';

/** Errs towards yes, which costs only a second process. */
export function mayLeaveJobs(line: string): boolean {
  return /(?<![&>|<])&(?![&>=\w])|\b(nohup|setsid|coproc)\b/.test(line) || /\s&\w/.test(line);
}

/**
 * Every process of the line inherits descriptor 9, so the pipe stays open for as long as one lives. If it does, the
 * line's status is reported at once, after a NUL, and the sandbox stays until the pipe closes.
 */
export function lingering(script: string): string {
  const patience = process.platform === 'darwin' ? 1 : 0.05;
  return `exec 8>&1; { (${script}) 9>&1 >&8 8>&-; echo $?; } | {
    read -r status; SECONDS=0; read -rt ${patience}
    if [ $? -gt 128 ] || [ $SECONDS -ge 1 ]; then printf '\\0%s\\0' "$status" >&3; cat >/dev/null; fi
    exit "$status"
  }`;
}

export function contentsOf(descriptor: number, from = 0): Buffer {
  const bytes = Buffer.alloc(fstatSync(descriptor).size - from);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
}

function reportedStatus(report: number): number | undefined {
  const status = /\0(\d+)\0$/.exec(contentsOf(report).toString())?.[1];
  return status === undefined ? undefined : Number(status);
}

/** The agent's client: our nearest ancestor that is not a shell. */
function clientOf(pid: number): number | undefined {
  if (!entryAt(`/proc/${pid}/stat`)) return undefined;
  const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
  return /^-?(ba|da|z)?sh$/.test(name) ? clientOf(Number(parent)) : pid;
}

/** Runs the line through a keeper, passing its output on. `report` is the file that the line writes to as descriptor 3. */
export async function runDetached(args: readonly string[], report: number, tickets: Tickets): Promise<number> {
  // Files, not pipes: a job that prints after we have gone must not die of it, nor hold the client's pipes open.
  const outputs = [process.stdout, process.stderr].map((stream) => ({ stream, file: tickets.scratchFile(), sent: 0 }));
  const keeper = spawn(process.execPath, [PROGRAM, 'run', '--ticket', ...args], {
    detached: true,
    stdio: ['inherit', ...outputs.map(({ file }) => file), report],
    env: { ...process.env, [WAITER]: `${process.pid} ${clientOf(process.ppid) ?? ''}` },
  });
  for (;;) {
    await pause(5);
    const ended = keeper.signalCode ? 128 + constants.signals[keeper.signalCode] : keeper.exitCode;
    const status = ended ?? reportedStatus(report);
    for (const output of outputs) {
      const fresh = contentsOf(output.file, output.sent);
      output.sent += fresh.length;
      if (fresh.length > 0) output.stream.write(fresh);
    }
    if (status === undefined) continue;
    if (ended === null) {
      keeper.unref();
      process.stderr.write(
        `umwelt: background jobs go on in their own sandbox; to stop them, run just \`kill ${keeper.pid}\`\n`,
      );
    }
    return status;
  }
}

/** In the keeper: ends the sandbox when its call is cancelled, when its jobs are told to stop, or when the client exits. */
export function watchAsKeeper(pids: string, report: number, tickets: Tickets): void {
  const [waiter, client] = pids.split(' ').map(Number);
  const job = tickets.jobFile(process.pid);
  writeFileSync(job, '');
  process.on('exit', () => rmSync(job, { force: true }));
  setInterval(() => {
    const owner = reportedStatus(report) === undefined ? waiter : client;
    if (!entryAt(job) || (owner && !isRunning(owner))) process.kill(process.pid, 'SIGTERM');
  }, 100).unref();
}

/** No sandbox can signal into another, so `kill PID` for a keeper is done here. False for any other line. */
export async function stopJobs(line: string, tickets: Tickets): Promise<boolean> {
  const pid = Number(/^\s*kill(?: -\w+)? (\d{1,9})\s*$/.exec(line)?.[1]);
  if (!pid || !entryAt(tickets.jobFile(pid))) return false;
  // The keeper ends itself, so a pid that has since been reused is never signalled.
  rmSync(tickets.jobFile(pid));
  for (let tries = 0; tries < 100 && isRunning(pid); tries++) await pause(20);
  return true;
}
