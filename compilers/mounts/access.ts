import type { Answer } from '../../src/query/answer';
import type { Claim } from '../../src/query/claims';

/** What a sandbox lets a command do with a path. `kept`: change it, but not remove it. */
export const ACCESS = { hidden: 0, readOnly: 1, kept: 2, full: 3 } as const;

export type Access = (typeof ACCESS)[keyof typeof ACCESS];

const STEPS = ['visible', 'editable', 'deletable'];

const stepsOf = (answer: Answer): string[] =>
  STEPS.filter((step) => answer.policy.typeInfo(answer.type).properties.includes(step));

/** `ask` counts as `false`, unless a person has said yes. */
export function accessOf(answer: Answer, isApproved = false): Access {
  const refused = stepsOf(answer).findIndex(
    (step) => !answer.allows(step) && !(isApproved && answer.value(step) === 'ask'),
  );
  return refused < 0 ? ACCESS.full : (refused as Access);
}

/** The claim that explains an access: the first refusal that a rule makes, or else the last grant. */
export function decidingClaim(answer: Answer, access: Access): Claim {
  const refusal = access === ACCESS.full ? undefined : answer.winner(STEPS[access] as string);
  if (refusal && (refusal.rule || access === ACCESS.hidden)) return refusal;
  return answer.winner(access === ACCESS.readOnly ? 'visible' : 'editable');
}
