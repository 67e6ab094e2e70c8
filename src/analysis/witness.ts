import type { Answer } from '../query/answer';
import type { Context, Entity } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { Failure } from '../system/failure';

/** One case that shows something about a policy. */
export interface Witness {
  readonly entity: Entity;
  readonly active: readonly Entity[];
}

export function contextOf({ active }: Pick<Witness, 'active'>): Context {
  return Object.fromEntries(active.map(({ type, id, facts }) => [type, { id, facts }]));
}

/** The machine's limits are left out, so that an analysis gives the same result wherever it runs. */
export function scopeFor(policy: Policy, witness: Witness): Scope {
  const { situations } = policy.under(contextOf(witness));
  return policy.scopeOf(situations.filter(([id]) => policy.header.policies[id - 1]?.role !== 'machine'));
}

/** What the database says about a witness; undefined if there can be no such entity. */
export function answerFor(policy: Policy, witness: Witness): Answer | undefined {
  try {
    return scopeFor(policy, witness).ask(witness.entity);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
