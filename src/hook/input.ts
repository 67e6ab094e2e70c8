import { readSync } from 'node:fs';
import { MAX_PAYLOAD_BYTES, oversized } from '../guard/agents/payload';
import { pause } from '../system/descriptors';
import { codeOf } from '../system/failure';
import { DEADLINE_SECONDS, Overdue } from './deadline';

interface Bindings {
  binding(name: 'pipe_wrap'): { Pipe: new (kind: 0) => { open(descriptor: number): void } };
}

/**
 * Nothing can interrupt a `read` that waits, so none may. Setting up `process.stdin` sees to that, but takes longer than
 * a decision does; the handle beneath it is quick, though Node may one day withdraw it.
 */
function unblockInput(): void {
  try {
    new ((process as unknown as Bindings).binding('pipe_wrap').Pipe)(0).open(0);
  } catch {
    process.stdin.pause();
  }
}

/** All of standard input. */
export function readInput(): Buffer {
  unblockInput();
  const start = Date.now();
  // Only the part that is filled takes up memory.
  const room = Buffer.allocUnsafeSlow(MAX_PAYLOAD_BYTES + 1);
  for (let size = 0; size < room.length; ) {
    const waited = Date.now() - start;
    if (waited > DEADLINE_SECONDS * 1000) throw new Overdue('no whole payload arrived');
    try {
      const length = readSync(0, room, size, room.length - size, null);
      if (length === 0) return room.subarray(0, size);
      size += length;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause(0.2 + waited / 1000);
    }
  }
  throw oversized();
}
