import type { Claim, LoweredLayer } from '../cascade/lower';
import { type Formula, holds } from '../patterns/formula';
import { matches } from '../patterns/pattern';
import { factsOf, NONE } from '../query/entity';
import type { Policy } from '../query/policy';
import { remembered } from '../system/groups';
import { all, any, not, type Proposition } from './logic/propositions';
import type { Universe } from './logic/universe';
import type { Reach, Subject } from './meaning';

/** Examples of a folder's rule should be files in it, so the patterns for those go first. */
function foldersFirst(formula: Formula): Formula {
  const isInside = (pattern: string): number => Number(pattern.endsWith('/.*'));
  return formula.map((clause) =>
    clause.map((atom) => ({ ...atom, patterns: atom.patterns.toSorted((a, b) => isInside(b) - isInside(a)) })),
  );
}

/** Turns the claims of any number of policies into propositions. Equal claims give one and the same proposition. */
export class Translator {
  private readonly ids = new Map<Proposition, number>();
  private readonly known = new Map<string, Proposition>();

  constructor(
    readonly universe: Universe,
    private readonly subjects: readonly Subject[],
  ) {}

  /** With `asActive`, the claim is about the active entity of its type. */
  reach(claim: Claim, { layer }: LoweredLayer, policy: Policy, asActive = false): Reach {
    const { target, conditions, statement } = claim;
    const isFolder = layer.vocabulary.types.get(statement.parts.chain.at(-1)?.type ?? '')?.contains !== undefined;
    const slot = asActive ? this.universe.active(target.type) : this.universe.target(target.type);
    const passes = slot.passes(isFolder ? foldersFirst(target.formula) : target.formula);
    const held = conditions.map(({ type, formula }) =>
      this.condition(type, formula, layer.active[type] ?? NONE, policy),
    );
    const context = this.shared('all', held, () => all(held));
    return { ...claim, context, applies: this.shared('all', [passes, context], () => all([passes, context])) };
  }

  /** Names a proposition of this translator. */
  idOf(proposition: Proposition): number {
    return remembered(this.ids, proposition, () => this.ids.size);
  }

  /** Whether some world file says what is active unless the context does. */
  hasDefault(type: string): boolean {
    return this.subjects.some(({ layers }) => layers.some(({ layer }) => layer.active[type] !== undefined));
  }

  private condition(type: string, formula: Formula, byDefault: string, policy: Policy): Proposition {
    const slot = this.universe.active(type);
    const passes = slot.passes(formula);
    if (!this.hasDefault(type)) return passes;
    const facts = factsOf({ type, id: byDefault }, policy.typeInfo(type));
    const isMet = holds(formula, (fact, pattern) => facts[fact] !== undefined && matches(pattern, facts[fact]));
    return this.shared(`${type} ${isMet}`, [passes], () =>
      isMet ? any([not(slot.isChosen), passes]) : all([slot.isChosen, passes]),
    );
  }

  private shared(kind: string, parts: readonly Proposition[], make: () => Proposition): Proposition {
    const key = `${kind} ${parts.map((part) => this.idOf(part))}`;
    return remembered(this.known, key, make);
  }
}
