import type { Claim } from '../src/query/claims';
import type { Outcome } from './report';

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
      if (status === 'weaker' || !this.outcomes.has(id)) this.outcomes.set(id, { status, detail });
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
}
