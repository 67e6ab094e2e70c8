import { locate } from '../language/diagnostic';
import { type Rule, type Selector, selectorText } from '../language/syntax';
import { rankOf } from '../language/values';
import type { Property, Vocabulary } from '../language/vocabulary';
import { ALWAYS, type Formula } from '../patterns/formula';
import { holdsOnlyLimits } from './layer';
import type { Claim, EntityTest, LoweredLayer } from './lower';
import { LAYERS, PRECEDENCE } from './queries';
import type { Tables } from './schema';
import { compareWeights, reasonsOf } from './selectors';
import { restricts } from './statements';

type ClaimRow = Omit<Tables['claims'], 'id' | 'precedence' | 'position'>;

interface Ranked {
  readonly row: ClaimRow;
  readonly rank: number;
  readonly specificity: readonly number[];
  readonly position: number;
}

/** A value that something wrote gets the credit before an initial value that restricts just as much. */
const LAST_AMONG_EQUALS = 0.5;

/** Numbers the rules, selectors and compounds of all layers. A test that many rules share is one compound. */
export class Rows {
  readonly policies: Tables['policies'][] = [];
  readonly rules: Tables['rules'][] = [];
  readonly selectors: Tables['selectors'][] = [];
  readonly conditions: Tables['conditions'][] = [];
  readonly compounds: EntityTest[] = [];
  /** For each policy, its conditions by type. */
  readonly contexts: Map<string, Map<number, Formula>>[] = [];
  private readonly ranked: Ranked[] = [];
  private readonly compoundIds = new Map<string, number>();
  private ids = new Map<Rule | Selector, number>();

  constructor(layers: readonly LoweredLayer[], properties: readonly Property[]) {
    for (const { layer, claims } of layers) {
      const root = layer.sheets.at(-1);
      const policy = this.policies.length + 1;
      this.policies.push({
        id: policy,
        role: layer.role,
        file: root?.source.name ?? '',
        justification: root?.justification ?? null,
      });
      this.contexts.push(new Map());
      this.ids = new Map();
      if (!holdsOnlyLimits(layer.role)) for (const property of properties) this.addInitial(property, policy);
      for (const claim of claims) this.addClaim(claim, policy, layer.vocabulary);
    }
  }

  /** Ids follow precedence: the most restrictive first, then the most specific, then the latest. */
  claims(): Tables['claims'][] {
    const sorted = this.ranked.toSorted(
      (left, right) =>
        left.rank - right.rank || compareWeights(right.specificity, left.specificity) || right.position - left.position,
    );
    let level = 0;
    return sorted.map((each, index) => {
      if (each.rank !== sorted[index - 1]?.rank) level++;
      return { ...each.row, id: index + 1, precedence: level * PRECEDENCE.rank + index + 1, position: each.position };
    });
  }

  private compound({ type, formula }: EntityTest): number {
    const key = type + JSON.stringify(formula);
    if (!this.compoundIds.has(key)) this.compoundIds.set(key, this.compounds.push({ type, formula }));
    return this.compoundIds.get(key) as number;
  }

  private addInitial(property: Property, policy: number): void {
    const { name, initial, direction, syntax } = property;
    const isUnion = direction === 'union';
    const yields = initial && syntax.kind === 'keyword' && restricts(property, initial) ? LAST_AMONG_EQUALS : 0;
    for (const type of property.types) {
      const row: ClaimRow = {
        compound: this.compound({ type, formula: ALWAYS }),
        property: name,
        value: initial?.text ?? (isUnion ? '[]' : null),
        amount: syntax.kind === 'quantity' ? (initial?.amount ?? null) : null,
        tier: 'initial',
        layer: isUnion ? LAYERS.limit : LAYERS.initial,
        policy,
        rule_id: null,
        selector: null,
        line: null,
        restricts: 0,
        implied: 0,
      };
      const rank = initial ? rankOf(initial, direction) + yields : Number.MAX_VALUE;
      this.ranked.push({ row, rank, specificity: [0, 0, 0, 0], position: this.ranked.length });
    }
  }

  private addClaim(claim: Claim, policy: number, vocabulary: Vocabulary): void {
    const { statement, property, value, tier } = claim;
    const isUnion = property.direction === 'union';
    const row: ClaimRow = {
      compound: this.compound(claim.target),
      property: property.name,
      value: value.text,
      amount: property.syntax.kind === 'quantity' ? value.amount : null,
      tier,
      layer: LAYERS[isUnion ? 'limit' : tier],
      policy,
      rule_id: this.ids.get(statement.rule) ?? this.addRule(claim, policy),
      selector: this.ids.get(statement.selector) ?? this.addSelector(claim, vocabulary),
      line: locate(statement.declaration.span).line,
      restricts: restricts(property, value) && (tier !== 'default' || isUnion) ? 1 : 0,
      implied: claim.isImplied ? 1 : 0,
    };
    this.ranked.push({
      row,
      rank: rankOf(value, property.direction),
      specificity: statement.parts.specificity,
      position: this.ranked.length,
    });
  }

  private addRule({ statement: { rule, sheet } }: Claim, policy: number): number {
    const id = this.rules.length + 1;
    const { file, line, column } = locate(rule.span);
    const justification = rule.justification ?? sheet.justification ?? this.policies.at(-1)?.justification ?? null;
    this.rules.push({
      id,
      policy,
      file,
      line,
      column,
      selector: rule.selectors.map(selectorText).join(', '),
      justification,
    });
    this.ids.set(rule, id);
    return id;
  }

  private addSelector({ statement: { rule, selector, parts }, conditions }: Claim, vocabulary: Vocabulary): number {
    const id = this.selectors.length + 1;
    this.selectors.push({
      id,
      rule_id: this.ids.get(rule) as number,
      text: selectorText(selector),
      target: selectorText({ ...selector, compounds: parts.chain }),
      specificity: parts.specificity.join(),
      reasons: JSON.stringify(reasonsOf(parts.chain, vocabulary)),
      binding: selector.binding ?? null,
    });
    const contexts = this.contexts.at(-1) as Map<string, Map<number, Formula>>;
    for (const condition of conditions) {
      const compound = this.compound(condition);
      this.conditions.push({ selector: id, compound, text: condition.text });
      contexts.set(condition.type, (contexts.get(condition.type) ?? new Map()).set(compound, condition.formula));
    }
    this.ids.set(selector, id);
    return id;
  }
}
