import { read } from 'node:fs';
import { MAX_PAYLOAD_BYTES, oversized } from '../guard/agents/payload';
import { codeOf } from '../system/failure';
import { DEADLINE_SECONDS, Overdue } from './deadline';

const CHUNK_BYTES = 1 << 16;

/**
 * Node cannot exit while a thread is waiting in `read`. Opening `process.stdin` makes the descriptor non-blocking, and
 * on Linux `setgid` interrupts every thread, so that `read` starts again and fails. Elsewhere the process is killed,
 * which the installed command turns into a denial.
 */
function interruptRead(): void {
  process.stdin.pause();
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), 1000);
  process.setgid?.(process.getgid?.() ?? 0);
}

/** All of standard input. Setting up `process.stdin` would take longer than a decision does. */
export function readInput(): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let isOverdue = false;
    const timer = setTimeout(() => {
      isOverdue = true;
      interruptRead();
    }, DEADLINE_SECONDS * 1000);
    const next = (): void =>
      read(0, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null, (error, length, buffer) => {
        if (isOverdue) return reject(new Overdue('no whole payload arrived'));
        if (error) return codeOf(error) === 'EAGAIN' ? setTimeout(next, 1) : reject(error);
        size += length;
        chunks.push(buffer.subarray(0, length));
        if (size > MAX_PAYLOAD_BYTES) return reject(oversized());
        if (length > 0) return next();
        clearTimeout(timer);
        resolve(Buffer.concat(chunks));
      });
    next();
  });
}
