import { UMWELT } from '../support/workspace';

const HEAP_MB = 128;
/** Later versions set this much aside for code at the start, and it counts though it is never touched. */
const UNUSED_CODE_MB = 512;
/** All writable memory: the heap, buffers, SQLite and the stacks of Node's threads. Linux enforces it. */
const DATA_MB = 384 + (Number.parseInt(process.versions.node, 10) >= 24 ? UNUSED_CODE_MB : 0);

export const MIB = 2 ** 20;

/** The built program's argv under both caps. Past either, it dies without a word of its own. */
export const capped = (...args) => [
  '/bin/sh',
  '-c',
  `ulimit -c 0 && ulimit -d ${DATA_MB * 1024} && exec "$@"`,
  'sh',
  process.execPath,
  `--max-old-space-size=${HEAP_MB}`,
  UMWELT,
  ...args,
];

export function runCapped(workspace, args, options = {}) {
  const [program, ...rest] = capped(...args);
  return workspace.spawn(program, rest, { timeout: 50_000, killSignal: 'SIGKILL', ...options });
}

export const nest = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** As many copies as fit in a file of this size. */
export const filling = (size, piece) => piece.repeat(Math.floor((size - 200) / piece.length));
