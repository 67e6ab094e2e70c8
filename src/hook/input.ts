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

/** Node starts its pool of threads at the first use, and one is enough. */
function withOneThread(start: () => void): void {
  const isChosen = 'UV_THREADPOOL_SIZE' in process.env;
  if (!isChosen) process.env.UV_THREADPOOL_SIZE = '1';
  start();
  if (!isChosen) delete process.env.UV_THREADPOOL_SIZE;
}

/** A plain timer takes longer to set up. This one does not keep the process alive. */
function atDeadline(act: () => void): void {
  const { value } = Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, DEADLINE_SECONDS * 1000);
  Promise.resolve(value).then(act);
}

/** All of standard input. Setting up `process.stdin` would take longer than a decision does. */
export function readInput(): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let state: 'reading' | 'overdue' | 'done' = 'reading';
    atDeadline(() => {
      if (state === 'done') return;
      state = 'overdue';
      interruptRead();
    });
    const next = (): void =>
      read(0, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null, (error, length, buffer) => {
        if (state === 'overdue') return reject(new Overdue('no whole payload arrived'));
        if (error) return codeOf(error) === 'EAGAIN' ? setTimeout(next, 1) : reject(error);
        size += length;
        if (size > MAX_PAYLOAD_BYTES) return reject(oversized());
        if (length > 0) {
          chunks.push(buffer.subarray(0, length));
          return next();
        }
        state = 'done';
        resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
      });
    withOneThread(next);
  });
}
