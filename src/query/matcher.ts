import { tokensOf } from '../patterns/tokens';
import type { FactTexts } from './entity';
import { Kinds } from './kinds';
import type { Policy } from './policy';

/** Finds the compounds that entities of one type pass. SQL decides; once questions are frequent, `Kinds` spares it most. */
export class Matcher {
  private asked = 0;
  private kinds: Kinds | undefined;

  constructor(
    private readonly policy: Policy,
    private readonly type: string,
  ) {}

  /** Their ids in order, as JSON. */
  match(facts: FactTexts): string {
    if (!this.policy.isFrequent(++this.asked)) return this.query(facts);
    if (!this.kinds || this.kinds.isFull) this.kinds = new Kinds(this.policy.compounds(this.type), this.query);
    return this.kinds.match(facts);
  }

  private readonly query = (facts: FactTexts): string => {
    const tokens = JSON.stringify([...new Set(['', ...tokensOf(Object.values(facts).join(' '))])]);
    const { policy, type } = this;
    const row = policy
      .statement<{ matched: string }>(policy.header.sql.match)
      .get({ type, tokens, facts: JSON.stringify(facts) });
    return row?.matched ?? '[]';
  };
}
