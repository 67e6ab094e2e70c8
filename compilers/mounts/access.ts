import type { Answer } from '../../src/query/answer';
import type { Claim } from '../../src/query/claims';
import { ancestorsOf } from '../../world/paths';

/** What a sandbox lets a command do with a path. `kept`: change it, but not remove it. */
export const ACCESS = { hidden: 0, readOnly: 1, kept: 2, full: 3 } as const;

export type Access = (typeof ACCESS)[keyof typeof ACCESS];

/** The policy's answers, and the exceptions that one sandbox makes to them. */
export interface Rights {
  /** Paths to judge apart, such as those that a person has approved. */
  readonly marks: readonly string[];
  /** It is given the nearest mark at or above the path. */
  readonly judge: (answer: Answer, mark: string | undefined) => Access;
}

export const AS_WRITTEN: Rights = { marks: [], judge: (answer) => accessOf(answer) };

/** The same rights, with no more than `most` at and below some paths. */
export function capped({ marks, judge }: Rights, paths: readonly string[], most: Access): Rights {
  const lowered = new Set(paths);
  const isLowered = (mark: string): boolean => [mark, ...ancestorsOf(mark)].some((path) => lowered.has(path));
  return {
    marks: [...marks, ...paths],
    judge: (answer, mark) => Math.min(judge(answer, mark), mark && isLowered(mark) ? most : ACCESS.full) as Access,
  };
}

/** By level of access: the property that the next level needs. */
export const STEPS = ['visible', 'editable', 'deletable'];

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
