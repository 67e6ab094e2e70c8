import { parseAddress } from '../../patterns/hosts';
import type { Ask } from '../decision';
import type { Approval, Containment } from '../events';
import type { Ruling } from './before';
import { programsOf } from './steps';

const KINDS = { visible: 'read', editable: 'write', deletable: 'delete' } as const;

function approvalsOf(ask: Ask): Approval[] {
  if (ask.property !== 'allow') return [{ kind: KINDS[ask.property], path: ask.path }];
  const address = parseAddress(ask.address);
  return address ? [{ kind: 'connect', ...address }] : [];
}

/** What the sandbox of a call that may go ahead is built from. */
export function containmentOf({ decision, carriage }: Ruling): Containment {
  const { policy, context, asks, analysis } = decision;
  const { facts, marked } = carriage?.containment() ?? {};
  return {
    context: { ...policy.chosen, ...context, ...(facts && { call: { id: '', facts } }) },
    approved: asks.flatMap(approvalsOf),
    marked,
    commands: analysis.steps.flatMap(programsOf).map(({ argv }) => argv),
  };
}
