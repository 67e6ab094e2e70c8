import { closeSync, openSync, readSync } from 'node:fs';

const MAX_FILE_BYTES = 4 * 2 ** 20;

/** Fresh memory costs more than reading into it does, so every file goes through this. Only what is used is paged in. */
const room = Buffer.allocUnsafeSlow(MAX_FILE_BYTES);

/** A file's bytes, until the next one is read. */
export function peek(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  let size = 0;
  for (let length = -1; length !== 0; size += length)
    length = readSync(descriptor, room, size, room.length - size, size);
  closeSync(descriptor);
  return room.subarray(0, size);
}
