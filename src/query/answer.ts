import { remembered } from '../system/groups';
import type { Candidate, Claim } from './claims';
import type { Policy } from './policy';
import type { Effective, Scope } from './scope';

interface CandidateRow {
  readonly claim: number;
  readonly situation: number;
  readonly aliased: number;
  readonly applies: number;
  readonly displaced: number;
}

/**
 * What the cascade says, in one context, about every entity that passes the same tests.
 * Each property is read from `effective_properties` when it is first asked for.
 */
export class Answer {
  readonly policy: Policy;
  private readonly rows = new Map<string, Effective>();
  private candidatesByProperty: Map<string, Candidate[]> | undefined;

  constructor(
    private readonly scope: Scope,
    readonly type: string,
    /** The compounds that the entity passes, as JSON. */
    readonly matched: string,
  ) {
    this.policy = scope.policy;
  }

  row(property: string): Effective {
    return remembered(this.rows, property, () => this.scope.effective(this.type, this.matched, property));
  }

  /** Null where there is no bound. A set is a JSON array; see `items`. */
  value(property: string): string | null {
    return this.row(property).value;
  }

  allows(property: string): boolean {
    return this.row(property).value === 'true';
  }

  /** Bytes, milliseconds or a count; undefined where there is no bound. */
  amount(property: string): number | undefined {
    return this.row(property).amount ?? undefined;
  }

  items(property: string): string[] {
    return JSON.parse(this.row(property).value ?? '[]');
  }

  /** The claim that gets the credit. It may be on a property that caps this one. */
  winner(property: string): Claim {
    return this.policy.claim(this.row(property).claim);
  }

  /** Every claim on this property whose target matches, in order of precedence, whether or not its context holds. */
  candidates(property: string): Candidate[] {
    this.candidatesByProperty ??= new Map();
    return remembered(this.candidatesByProperty, property, () => this.readCandidates(property));
  }

  /** The claims that take part in this property's own meet, before any cap. The first is its winner. */
  standing(property: string): Claim[] {
    return this.candidates(property)
      .filter(({ stands }) => stands)
      .map(({ claim }) => claim);
  }

  private readCandidates(property: string): Candidate[] {
    const { type, matched, scope, policy } = this;
    const rows = policy
      .statement<CandidateRow>(policy.header.sql.candidates)
      .all({ type, matched, situations: scope.key, property });
    const found = new Map<number, Candidate>();
    for (const row of rows.sort((left, right) => left.claim - right.claim)) {
      const earlier = found.get(row.claim);
      found.set(row.claim, {
        claim: policy.claim(row.claim),
        isAliased: row.aliased === 1,
        appliesIn: [...(earlier?.appliesIn ?? []), ...(row.applies ? [row.situation] : [])],
        stands: (earlier?.stands ?? false) || (row.applies === 1 && row.displaced === 0),
      });
    }
    return [...found.values()];
  }
}
