const GRACE_MS = 200;

/**
 * Ends the process, perhaps only after this returns. `process.exit` is quickest, but after Node 20 it now and then waits
 * for ever on a background compiler that needs a garbage collection. There the event loop gets time to run out first.
 */
export function exitSoon(status: number): void {
  if (process.version.startsWith('v20.')) process.exit(status);
  process.exitCode = status;
  setTimeout(() => process.exit(), GRACE_MS).unref();
}
