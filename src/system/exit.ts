import { IS_NODE_20 } from './internals';

const GRACE_MS = 200;

/** The last two steps of Node 20's `process.exit`, which takes longer to compile the others than to take these. */
function exitAtOnce(status: number): void {
  process.emit('exit', status);
  (process as unknown as { reallyExit(status: number): never }).reallyExit(status);
}

/**
 * Ends the process, perhaps only after this returns. `process.exit` is quickest, but after Node 20 it now and then waits
 * for ever on a background compiler that needs a garbage collection. There the event loop gets time to run out first.
 */
export function exitSoon(status: number): void {
  if (IS_NODE_20) exitAtOnce(status);
  process.exitCode = status;
  setTimeout(() => process.exit(), GRACE_MS).unref();
}
