import { Failure } from '../system/failure';
import { suggestion } from '../system/text';
import type { Candidate, Claim } from './claims';
import type { Policy } from './policy';

export interface EffectiveRow {
  readonly value: string | null;
  readonly amount: number | null;
  readonly claim: number;
}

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
  private candidatesByProperty: Map<string, Candidate[]> | undefined;

  constructor(
    readonly policy: Policy,
    readonly type: string,
    /** The compounds that the entity passes, as JSON. */
    readonly matched: string,
    private readonly situations: string,
    /** Shared with other contexts if no context can change them. */
    private readonly rows: Map<string, EffectiveRow>,
  ) {}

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
    let found = this.candidatesByProperty.get(property);
    if (!found) {
      found = this.readCandidates(property);
      this.candidatesByProperty.set(property, found);
    }
    return found;
  }

  /** The claims that take part in this property's own meet, before any cap. The first is its winner. */
  standing(property: string): Claim[] {
    return this.candidates(property)
      .filter(({ stands }) => stands)
      .map(({ claim }) => claim);
  }

  private row(property: string): EffectiveRow {
    let row = this.rows.get(property);
    if (!row) {
      const { type, matched, situations, policy } = this;
      row = policy.statement<EffectiveRow>(policy.header.sql.effective).get({ type, matched, situations, property });
      if (!row)
        throw new Failure(
          `\`${type}\` has no property \`${property}\``,
          suggestion(property, policy.typeInfo(type).properties),
        );
      this.rows.set(property, row);
    }
    return row;
  }

  private readCandidates(property: string): Candidate[] {
    const { type, matched, situations, policy } = this;
    const rows = policy
      .statement<CandidateRow>(policy.header.sql.candidates)
      .all({ type, matched, situations, property });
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
