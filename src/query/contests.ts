import { addTo, MAX_REMEMBERED, remembered } from '../system/groups';
import type { Policy } from './policy';

/** The claims on one property of whatever passes some compounds, and on the properties that cap it. */
interface Contest {
  /** In order of precedence. */
  readonly claims: readonly number[];
  /** Equal for two contests whose claims are alike, one for one. In any context, the same place wins in both. */
  readonly shape: string;
}

type Entrant = readonly [compound: number, claim: number, likeness: number];

/** The contests for one property. A large policy has thousands, but of few shapes, and SQL need only decide one of each. */
export class Contests {
  private asked = 0;
  private entrants: Map<number, Entrant[]> | undefined;
  private readonly known = new Map<string, Contest>();
  private readonly shapes = new Map<string, string>();

  constructor(
    private readonly policy: Policy,
    private readonly property: string,
  ) {}

  /** Undefined until questions are frequent enough to repay the reading of every claim. */
  of(matched: string): Contest | undefined {
    if (!this.policy.isFrequent(++this.asked)) return undefined;
    let contest = this.known.get(matched);
    if (!contest) {
      if (this.known.size >= MAX_REMEMBERED) for (const each of [this.known, this.shapes]) each.clear();
      contest = this.gather(JSON.parse(matched));
      this.known.set(matched, contest);
    }
    return contest;
  }

  private gather(compounds: readonly number[]): Contest {
    this.entrants ??= this.readEntrants();
    const found: [claim: number, likeness: number][] = [];
    for (const compound of compounds) {
      for (const [, claim, likeness] of this.entrants.get(Math.abs(compound)) ?? [])
        found.push([claim, likeness * Math.sign(compound)]);
    }
    found.sort(([left], [right]) => left - right);
    const shape = `${this.property} ${found.map(([, likeness]) => likeness)}`;
    // One copy of each text makes it a quick key.
    return { claims: found.map(([claim]) => claim), shape: remembered(this.shapes, shape, () => shape) };
  }

  private readEntrants(): Map<number, Entrant[]> {
    const { policy, property } = this;
    const groups = policy.statement<{ list: string }>(policy.header.sql.alike).all({ property });
    const entrants = new Map<number, Entrant[]>();
    for (const [index, { list }] of groups.entries()) {
      for (const [compound, claim] of JSON.parse(list)) addTo(entrants, compound, [compound, claim, index + 1]);
    }
    return entrants;
  }
}
