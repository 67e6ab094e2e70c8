import { spawnSync } from 'node:child_process';
import { closeSync, readdirSync, readFileSync } from 'node:fs';

const CLOSE_ON_EXEC = 0o2000000;
/** Node has already marked the descriptors below this one. */
const FIRST_UNMARKED = 16;

function procText(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

/** The fields after a process's name: its state, its parent… */
function statusOf(pid: number | string): string[] {
  const line = procText(`${pid}/stat`);
  return line.slice(line.lastIndexOf(')') + 2).split(' ');
}

function parents(): [pid: number, parent: number][] {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    return pids.map((pid) => [Number(pid), Number(statusOf(pid)[1])]);
  }
  const table = spawnSync('/bin/ps', ['-axo', 'pid=,ppid='], { encoding: 'utf8' }).stdout;
  return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}

/** The processes below one, parents first. */
export function descendantsOf(root: number): number[] {
  const all = parents();
  const found = [root];
  for (const ancestor of found) found.push(...all.filter(([, parent]) => parent === ancestor).map(([pid]) => pid));
  return found.slice(1);
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has already gone.
  }
}

/** Waits for a dying process that is not our child. */
export function awaitEnd(pid: number): void {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0; waited < 5000 && /^[RSDTt]/.test(statusOf(pid)[0] ?? ''); waited++) Atomics.wait(pause, 0, 0, 1);
}

/** What our own caller left open would reach the command, and a descriptor needs no mount. */
export function closeInheritedDescriptors(kept: readonly unknown[]): void {
  if (process.platform !== 'linux') return;
  const open = readdirSync('/proc/self/fd').map(Number);
  for (const descriptor of open.filter((number) => number >= FIRST_UNMARKED && !kept.includes(number))) {
    const flags = /^flags:\s*(\d+)/m.exec(procText(`self/fdinfo/${descriptor}`))?.[1];
    if (flags !== undefined && !(Number.parseInt(flags, 8) & CLOSE_ON_EXEC)) closeSync(descriptor);
  }
}
