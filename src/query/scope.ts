import { Answer } from './answer';
import type { Candidate } from './claims';
import type { Entity } from './entity';
import type { Policy } from './policy';

/** One policy under one choice of active entities: its id, and the conditions that hold. */
export type Situation = readonly [policy: number, holding: readonly number[]];

export const MAX_REMEMBERED = 50_000;

/** The policies in one context. Each situation cascades alone, and the results meet. */
export class Scope {
  private readonly answers = new Map<string, Answer>();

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
      answer = new Answer(this.policy, type, matched, this.key, this.policy.rowsFor(matched));
      this.answers.set(matched, answer);
    }
    return answer;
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
