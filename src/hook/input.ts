import { readSync } from 'node:fs';
import { MAX_PAYLOAD_BYTES, oversized } from '../guard/agents/payload';
import { pause } from '../system/descriptors';
import { codeOf } from '../system/failure';
import { DEADLINE_SECONDS, Overdue } from './deadline';

/** All of standard input, after `readHead` has taken its start. */
export function readInput(head: Buffer): Buffer {
  const start = Date.now();
  // Only the part that is filled takes up memory.
  const room = Buffer.allocUnsafeSlow(MAX_PAYLOAD_BYTES + 1);
  room.set(head);
  for (let size = head.length; size < room.length; ) {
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
