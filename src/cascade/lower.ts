import type { Problems } from '../language/diagnostic';
import type { Compound, Tier } from '../language/syntax';
import { rankOf, type Value } from '../language/values';
import type { EntityType, Property } from '../language/vocabulary';
import { allOf, type Formula } from '../patterns/formula';
import { remembered } from '../system/groups';
import { checkFacts } from './consistency';
import { FactIndex } from './facts';
import { Formulas } from './formulas';
import { confineAddresses, coveredFolders, grantReading } from './grants';
import type { PathReading } from './ids';
import type { Layer, Site } from './layer';
import type { Parts } from './selectors';
import { checkChoices, checkMentions, type Mention } from './spelling';
import { grants, restricts, type Statement, statementsOf } from './statements';

/** A test of one entity of one type. */
export interface EntityTest {
  readonly type: string;
  readonly formula: Formula;
}

/** One value for one property of whatever passes `target`, while something active passes each condition. */
export interface Claim {
  readonly statement: Statement;
  readonly target: EntityTest;
  readonly conditions: readonly (EntityTest & { readonly text: string })[];
  readonly property: Property;
  readonly value: Value;
  readonly tier: Tier;
  /** Whether it follows from the statement without being written there. */
  readonly isImplied: boolean;
}

export interface LoweredLayer {
  readonly layer: Layer;
  readonly index: FactIndex;
  /** In source order. */
  readonly claims: readonly Claim[];
  readonly mentions: readonly Mention[];
}

const textOfChain = (chain: readonly Compound[]): string =>
  chain.map((each) => (each.isChild ? '>' : '') + each.text).join(' ');

function loosest({ syntax, direction }: Property): Value {
  const values = syntax.kind === 'keyword' ? syntax.keywords.map((text, amount) => ({ text, amount })) : [];
  return values.reduce((best, each) => (rankOf(each, direction) > rankOf(best, direction) ? each : best));
}

class Lowering {
  readonly index: FactIndex;
  readonly formulas: Formulas;
  private readonly known = new Map<string, Formula>();

  constructor(
    private readonly layer: Layer,
    private readonly site: Site,
    private readonly problems: Problems,
  ) {
    this.index = new FactIndex(layer, problems);
    this.formulas = new Formulas(layer, this.index, site);
  }

  claims(): Claim[] {
    checkFacts(this.layer, this.index, this.formulas, this.problems);
    const statements = statementsOf(this.layer, this.problems, (parts) => {
      this.conditions(parts);
      this.formula(parts.chain);
    });
    const attempt = <T>(statement: Statement, step: () => T[]): T[] =>
      this.problems.attempt('invalid-selector', statement.selector.span, step) ?? [];
    const changeable = statements
      .filter(
        ({ parts, property, value, tier }) =>
          parts.subject.ids === 'absolute-path' &&
          property.grantsDefault &&
          tier !== 'limit' &&
          grants(property, value),
      )
      .flatMap((statement) => attempt(statement, () => coveredFolders(this.formula(statement.parts.chain))));
    const reading = grantReading(this.site.workspace, changeable);
    return statements.flatMap((statement) => attempt(statement, () => this.claimsOf(statement, reading)));
  }

  private formula(chain: readonly Compound[], reading?: PathReading): Formula {
    const key = `${reading?.kind} ${textOfChain(chain)}`;
    return remembered(this.known, key, () => this.formulas.ofChain(chain, reading));
  }

  private conditions({ contexts }: Parts): Claim['conditions'] {
    return [...contexts].map(([type, compounds]) => ({
      type: type.name,
      formula: compounds.length === 1 ? this.formula(compounds) : allOf(compounds.map((each) => this.formula([each]))),
      text: textOfChain(compounds),
    }));
  }

  private claimsOf(statement: Statement, asGrant: PathReading): Claim[] {
    const { parts, property, value, tier } = statement;
    const { subject, chain } = parts;
    const isGrant = tier !== 'limit' && grants(property, value);
    const stated = { statement, conditions: this.conditions(parts), property, value, tier, isImplied: false };
    const whole = this.formula(chain, isGrant && subject.ids === 'absolute-path' ? asGrant : undefined);
    const formula = isGrant && subject.ids === 'address' ? confineAddresses(whole, chain.at(-1) as Compound) : whole;
    const target = { type: subject.name, formula };
    const claims: Claim[] = [{ ...stated, target }];
    const implied = isGrant ? this.layer.vocabulary.properties.get(property.grantsDefault ?? '') : undefined;
    if (implied)
      claims.push({ ...stated, target, property: implied, value: loosest(implied), tier: 'default', isImplied: true });
    if (restricts(property, value) && (tier !== 'default' || property.direction === 'union')) {
      claims.push(
        ...this.overlapOf(subject, chain).map((inside): Claim => ({ ...stated, target: inside, tier: 'limit' })),
      );
    }
    return claims;
  }

  /** A restriction on an absolute path that lies inside the workspace holds there too. */
  private overlapOf({ overlaps }: EntityType, chain: readonly Compound[]): EntityTest[] {
    if (!overlaps) return [];
    const formula = this.formula(chain, { kind: 'inside' }).filter((clause) => clause.some(({ negated }) => !negated));
    return formula.length > 0 ? [{ type: overlaps, formula }] : [];
  }
}

/** Checks every layer against its vocabulary, and gives each rule its meaning. Mistakes go to `problems`. */
export function lower(layers: readonly Layer[], site: Site, problems: Problems): LoweredLayer[] {
  const lowered = layers.map((layer) => {
    const lowering = new Lowering(layer, site, problems);
    return { layer, index: lowering.index, claims: lowering.claims(), mentions: lowering.formulas.mentions };
  });
  checkMentions(lowered, problems);
  for (const each of lowered) checkChoices(each, problems);
  return lowered;
}
