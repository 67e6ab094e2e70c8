import { fstatSync, writeSync } from 'node:fs';
import { codeOf } from './failure';

export function isTerminal(descriptor = 1): boolean {
  return (
    fstatSync(descriptor).isCharacterDevice() && (require('node:tty') as typeof import('node:tty')).isatty(descriptor)
  );
}

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Node's streams take milliseconds to set up, and lose output at exit. False once nobody is reading. */
export function writeFully(descriptor: number, contents: string | Uint8Array): boolean {
  const bytes = typeof contents === 'string' ? Buffer.from(contents) : contents;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // The reader has seen enough, as `head` does.
      if (codeOf(error) === 'EPIPE') return false;
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
  return true;
}
