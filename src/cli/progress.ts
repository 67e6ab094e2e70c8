import { writeSync } from 'node:fs';
import { isTerminal } from './output';

const STDERR = 2;
const QUIET_MS = 500;
const ERASE = '\r\x1b[K';
const [HIDDEN, DRAWING, SHOWN, DONE] = [0, 1, 2, 3];

// It runs in a thread of its own, because the work never yields. Whoever moves the state to DRAWING or DONE owns the line.
const SPINNER = `
  const { state, label } = require('node:worker_threads').workerData;
  const start = Date.now();
  for (let frame = 0, seen = ${HIDDEN}; ; frame++, seen = ${SHOWN}) {
    Atomics.wait(state, 0, seen, frame === 0 ? ${QUIET_MS} : 100);
    if (Atomics.compareExchange(state, 0, seen, ${DRAWING}) !== seen) break;
    try {
      const seconds = ((Date.now() - start) / 1000).toFixed(0);
      require('node:fs').writeSync(${STDERR}, ${JSON.stringify(ERASE)} + '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'[frame % 10] + ' ' + label + '… ' + seconds + ' s');
    } finally {
      Atomics.store(state, 0, ${SHOWN});
      Atomics.notify(state, 0);
    }
  }`;

function stop(state: Int32Array): void {
  if (Atomics.compareExchange(state, 0, HIDDEN, DONE) !== HIDDEN) {
    while (Atomics.compareExchange(state, 0, SHOWN, DONE) !== SHOWN) Atomics.wait(state, 0, DRAWING, 10);
    writeSync(STDERR, ERASE);
  }
  Atomics.notify(state, 0);
}

/** Does synchronous work that prints nothing. If it takes a while, a terminal shows a spinner with this label. */
export function withProgress<Result>(label: string, work: () => Result): Result {
  if (process.env.TERM === 'dumb' || !isTerminal(STDERR)) return work();
  const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads');
  const state = new Int32Array(new SharedArrayBuffer(4));
  // A spinner that cannot draw is no reason to fail.
  new Worker(SPINNER, { eval: true, workerData: { state, label } }).on('error', () => {}).unref();
  try {
    return work();
  } finally {
    stop(state);
  }
}
