import { runInThisContext } from 'node:vm';
import { codeOf, Failure } from '../system/failure';

/** A client runs the call when its hook times out, so ours gives up first. */
export const DEADLINE_SECONDS = 15;

export class Overdue extends Failure {
  constructor(what: string) {
    super(`${what} within ${DEADLINE_SECONDS} seconds`, 'try a smaller call, or run `umwelt doctor`');
  }
}

/** Stops work that never yields, which no timer can. No `finally` inside it runs, so the process must end soon after. */
export function withinDeadline<Result>(work: () => Result, milliseconds: number = DEADLINE_SECONDS * 1000): Result {
  Object.assign(runInThisContext('globalThis'), { umweltWork: work });
  try {
    return runInThisContext('umweltWork()', { timeout: milliseconds });
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Overdue('no decision was reached') : error;
  }
}
