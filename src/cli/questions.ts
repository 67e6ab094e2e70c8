import { readSync } from 'node:fs';
import { codeOf } from '../system/failure';
import { emit } from './output';

export const STDIN = 0;

/** Prints a question and waits for one line. Undefined at the end of the input. */
export function ask(question: string): string | undefined {
  emit(question);
  const byte = Buffer.alloc(1);
  let line = '';
  for (;;) {
    try {
      if (readSync(STDIN, byte) === 0) return line === '' ? undefined : line.trim();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      continue;
    }
    if (byte.toString() === '\n') return line.trim();
    line += byte.toString('latin1');
  }
}
