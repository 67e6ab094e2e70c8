import type { Claim } from '../src/query/claims';
import type { Scope } from '../src/query/scope';
import { type Enforcement, enforcementReport, type Outcome } from './report';

/** The claims that a target does not meet exactly, with the first reason that it found for each. */
export class Losses {
  private readonly outcomes = new Map<number, Outcome>();

  /** Does nothing without a `detail`. */
  add(
    claims: readonly Pick<Claim, 'id'>[],
    detail: string | undefined,
    status: 'stricter' | 'weaker' = 'stricter',
  ): void {
    for (const { id } of detail === undefined ? [] : claims) {
      const known = this.outcomes.get(id)?.status;
      if (known !== 'weaker' && known !== status) this.outcomes.set(id, { status, detail });
    }
  }

  /** For a claim that is the target's business. */
  outcomeOf({ id, value, policy }: Claim): Outcome {
    const asks = value === 'ask' && policy.role !== 'protection';
    return (
      this.outcomes.get(id) ??
      (asks ? { status: 'stricter', detail: '`ask` compiles as `false`' } : { status: 'exact' })
    );
  }

  /** For a target whose business is the rules on these types. Labels are the guard's, unless one cost something. */
  report(scope: Scope, types: readonly string[]): Enforcement[] {
    return enforcementReport(scope, (claim, type) => {
      const isBusiness = types.includes(type) && (claim.property !== 'label' || this.outcomes.has(claim.id));
      return isBusiness ? this.outcomeOf(claim) : { status: 'not-applicable' };
    });
  }
}
