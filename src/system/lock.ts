import { codeOf } from './failure';
import { connect } from './sqlite';

/** Node has no `flock`, but SQLite takes the kernel's file locks, which end with the process however it dies. */
export interface Lock {
  release(): void;
}

const PATIENCE_MS = 600_000;

function take(path: string, statements: string, timeout: number): Lock {
  const database = connect(path, { timeout });
  try {
    database.exec(statements);
  } catch (error) {
    database.close();
    throw error;
  }
  return { release: () => void database.close() };
}

const EXCLUSIVE = 'PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE';

/** Throws if it is not free in time. */
export function exclusiveLock(path: string, patienceMs: number = PATIENCE_MS): Lock {
  return take(path, EXCLUSIVE, patienceMs);
}

/** An exclusive lock, unless someone holds one of either kind. */
export function tryLock(path: string): Lock | undefined {
  try {
    return exclusiveLock(path, 0);
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

export function sharedLock(path: string): Lock {
  return take(path, 'BEGIN; SELECT 1 FROM sqlite_master', PATIENCE_MS);
}

export function whileLocked<Result>(path: string, work: () => Result): Result {
  const lock = exclusiveLock(path);
  try {
    return work();
  } finally {
    lock.release();
  }
}
