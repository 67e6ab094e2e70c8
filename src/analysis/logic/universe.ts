import type { Entity } from '../../query/entity';
import type { Policy } from '../../query/policy';
import type { Witness } from '../witness';
import { all, type Proposition } from './propositions';
import { Search } from './search';
import { Slot } from './slot';

/** Steps of reasoning, for one question and for all of them. */
export interface Budget {
  readonly each: number;
  readonly total: number;
}

const BUDGET: Budget = { each: 300_000, total: 10_000_000 };

class OutOfBudget extends Error {}

/** `none` is a proof that there is no such case. `unknown` proves nothing. */
export type Found = Witness | 'none' | 'unknown';

/** Every possible entity in every possible context, as the policies given can tell them apart. */
export class Universe {
  private readonly targets = new Map<string, Slot>();
  private readonly actives = new Map<string, Slot>();
  private spent = 0;

  constructor(
    private readonly policies: readonly Policy[],
    private readonly budget: Budget = BUDGET,
  ) {}

  target(type: string): Slot {
    return this.slot(this.targets, type);
  }

  active(type: string): Slot {
    return this.slot(this.actives, type);
  }

  /** An entity of the type, with a context, of which all the propositions are true. */
  find(type: string, ...propositions: Proposition[]): Found {
    const slots = [this.target(type), ...this.actives.values()];
    const limit = Math.min(this.spent + this.budget.each, this.budget.total);
    const spend = (steps: number): void => {
      this.spent += steps;
      if (this.spent > limit) throw new OutOfBudget();
    };
    try {
      for (const slot of slots) for (const variable of slot.variables.values()) variable.reset(spend);
      if (!new Search(spend).run(all(propositions))) return 'none';
    } catch (error) {
      if (error instanceof OutOfBudget) return 'unknown';
      throw error;
    }
    const [entity, ...active] = slots.flatMap((slot) => slot.entity() ?? []);
    return { entity: entity as Entity, active };
  }

  private slot(slots: Map<string, Slot>, type: string): Slot {
    if (!slots.has(type)) {
      const policy = this.policies.find(({ header }) => Object.hasOwn(header.types, type)) as Policy;
      slots.set(type, new Slot(type, policy.typeInfo(type), slots === this.actives, policy.workspace));
    }
    return slots.get(type) as Slot;
  }
}
