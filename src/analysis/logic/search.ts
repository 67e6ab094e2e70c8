import type { Spend } from '../../patterns/witness';
import { isTrue, type Junction, type Match, type Proposition } from './propositions';
import type { Value, Variable } from './variable';

function assumedTruth(proposition: Proposition): boolean | undefined {
  if (proposition.kind !== 'not') return proposition.assumed;
  const truth = assumedTruth(proposition.part);
  return truth === undefined ? undefined : !truth;
}

/** Whether its assumed truth needs just one of its parts to have that truth. */
const isChoice = (junction: Junction): boolean => (junction.kind === 'any') === junction.assumed;

/**
 * Looks for values under which a proposition is true. It starts from the most ordinary values and mends only what they
 * get wrong, so the many rules that have nothing to do with a question never reach the costly reasoning on patterns.
 */
export class Search {
  private readonly trail: (Match | Junction)[] = [];
  private readonly replaced: [Variable, Value][] = [];

  constructor(private readonly spend: Spend) {}

  /** On success the variables keep the values found. */
  run(goal: Proposition): boolean {
    try {
      return this.assume(goal, true) && this.mend();
    } finally {
      this.retract(0);
    }
  }

  /** False if the opposite is assumed already. */
  private assume(proposition: Proposition, truth: boolean): boolean {
    if (proposition.kind === 'not') return this.assume(proposition.part, !truth);
    if (proposition.assumed !== undefined) return proposition.assumed === truth;
    proposition.assumed = truth;
    this.trail.push(proposition);
    if (proposition.kind === 'match' || isChoice(proposition)) return true;
    for (const part of proposition.parts) if (!this.assume(part, truth)) return false;
    return true;
  }

  private retract(length: number): void {
    while (this.trail.length > length) (this.trail.pop() as Match | Junction).assumed = undefined;
  }

  private mend(): boolean {
    for (let wrong = this.wrongMatch(); wrong; wrong = this.wrongMatch()) {
      this.spend(1);
      this.replaced.push([wrong.variable, wrong.variable.value]);
      if (!wrong.variable.constrain(wrong, wrong.assumed as boolean, this.spend)) return false;
    }
    const choice = this.narrowestChoice();
    if (!choice) return true;
    this.spend(1 + (this.trail.length >> 6));
    const { options, truth } = choice;
    for (const option of options) {
      const [trailLength, replacedLength] = [this.trail.length, this.replaced.length];
      if (this.assume(option, truth) && this.mend()) return true;
      this.retract(trailLength);
      for (const [variable, value] of this.replaced.splice(replacedLength).reverse()) variable.value = value;
      if (!this.assume(option, !truth)) return false;
    }
    return false;
  }

  private wrongMatch(): Match | undefined {
    for (let at = this.trail.length - 1; at >= 0; at--) {
      const each = this.trail[at] as Match | Junction;
      if (each.kind === 'match' && each.variable.value.matches.has(each) !== each.assumed) return each;
    }
    return undefined;
  }

  /** Of the choices that the present values fail, the one with the fewest ways left. */
  private narrowestChoice(): { options: Proposition[]; truth: boolean } | undefined {
    let best: { options: Proposition[]; truth: boolean } | undefined;
    for (const each of this.trail) {
      if (each.kind === 'match' || !isChoice(each) || isTrue(each) === each.assumed) continue;
      const truth = each.assumed as boolean;
      // A part that is already assumed has a failing choice of its own.
      if (each.parts.some((part) => assumedTruth(part) === truth)) continue;
      const options = each.parts.filter((part) => assumedTruth(part) === undefined);
      if (!best || options.length < best.options.length) best = { options, truth };
      if (options.length <= 1) break;
    }
    return best;
  }
}
