import type { Containment } from '../events';
import type { Ruling } from './before';

/** What the sandbox of a call that may go ahead is built from. */
export function containmentOf({ decision, carriage }: Ruling): Containment {
  const { policy, context, asks } = decision;
  const { facts, marked } = carriage?.containment() ?? {};
  return {
    context: { ...policy.chosen, ...context, ...(facts && { call: { id: '', facts } }) },
    approved: asks,
    marked,
  };
}
