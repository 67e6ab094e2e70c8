import { Failure } from '../system/failure';
import { MAX_REMEMBERED } from '../system/groups';
import { suggestion } from '../system/text';
import { Answer } from './answer';
import type { Candidate } from './claims';
import type { Entity } from './entity';
import type { Policy } from './policy';

/** One policy under one choice of active entities: its id, and the conditions that hold. */
export type Situation = readonly [policy: number, holding: readonly number[]];

/** A row of `effective_properties`. */
export interface Effective {
  readonly value: string | null;
  readonly amount: number | null;
  readonly claim: number;
}

/** The policies in one context. Each situation cascades alone, and the results meet. */
export class Scope {
  private readonly answers = new Map<string, Answer>();
  /** By the shape of a contest: what SQL made of one, and the place of its winner. */
  private readonly outcomes = new Map<string, Effective & { readonly place: number }>();

  constructor(
    readonly policy: Policy,
    readonly situations: readonly Situation[],
    /** The situations as JSON. Equal for two contexts that no rule tells apart. */
    readonly key: string,
  ) {}

  ask(entity: Entity): Answer {
    return this.answerFor(entity.type, this.policy.match(entity));
  }

  /** `matched` lists the compounds that an entity passes, as JSON. */
  answerFor(type: string, matched: string): Answer {
    let answer = this.answers.get(matched);
    if (!answer) {
      if (this.answers.size >= MAX_REMEMBERED) this.answers.clear();
      answer = new Answer(this, type, matched);
      this.answers.set(matched, answer);
    }
    return answer;
  }

  effective(type: string, matched: string, property: string): Effective {
    const { properties } = this.policy.typeInfo(type);
    if (!properties.includes(property))
      throw new Failure(`\`${type}\` has no property \`${property}\``, suggestion(property, properties));
    const contest = this.policy.contests(property).of(matched);
    const known = contest && this.outcomes.get(contest.shape);
    if (known) return { value: known.value, amount: known.amount, claim: contest.claims[known.place] as number };
    const { sql, properties: infos } = this.policy.header;
    const row = this.policy
      .statement<Effective>(infos[property]?.isSet ? sql.effectiveSet : sql.effective)
      .get({ type, matched, situations: this.key, property });
    if (!row) throw new Failure(`a \`${type}\` has no \`${property}\` of its own`, 'ask about what it holds');
    if (this.outcomes.size >= MAX_REMEMBERED) this.outcomes.clear();
    if (contest) this.outcomes.set(contest.shape, { ...row, place: contest.claims.indexOf(row.claim) });
    return row;
  }

  /** Every claim on a property of a type, whatever its target. `stands` means nothing in these. */
  everyClaim(type: string, property: string): Candidate[] {
    const everything = JSON.stringify(this.policy.compounds(type).map(({ id }) => id));
    return this.answerFor(type, everything).candidates(property);
  }

  /** Those whose context holds. */
  claims(type: string, property: string): Candidate[] {
    return this.everyClaim(type, property).filter(({ appliesIn }) => appliesIn.length > 0);
  }
}
