import { Mistake, type Problems } from '../language/diagnostic';
import type { Compound, Tier } from '../language/syntax';
import { rankOf, type Value } from '../language/values';
import type { EntityType, Property } from '../language/vocabulary';
import { allOf, type Formula, holds } from '../patterns/formula';
import { intersectAll } from '../patterns/intersect';
import { NONE } from '../query/entity';
import { nearest, suggestion } from '../system/text';
import { FactIndex, typeOf } from './facts';
import { Formulas, type Mention } from './formulas';
import { confineAddresses, coveredFolders, grantReading } from './grants';
import { covering, type PathReading } from './ids';
import type { Layer, Site } from './layer';
import type { Parts } from './selectors';
import { grants, restricts, type Statement, statementsOf } from './statements';

/** A test of one entity of one type. */
export interface Test {
  readonly type: string;
  readonly formula: Formula;
}

/** One value for one property of whatever passes `target`, while something active passes each condition. */
export interface Claim {
  readonly statement: Statement;
  readonly target: Test;
  readonly conditions: readonly (Test & { readonly text: string })[];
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
    this.checkFacts();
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
    if (!this.known.has(key)) this.known.set(key, this.formulas.ofChain(chain, reading));
    return this.known.get(key) as Formula;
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
  private overlapOf({ overlaps }: EntityType, chain: readonly Compound[]): Test[] {
    if (!overlaps) return [];
    const formula = this.formula(chain, { kind: 'inside' }).filter((clause) => clause.some(({ negated }) => !negated));
    return formula.length > 0 ? [{ type: overlaps, formula }] : [];
  }

  /** Facts that no rule uses must make sense too, and a world file cannot contradict the vocabulary. */
  private checkFacts(): void {
    const builtIn = this.index.all.filter(
      (fact) => fact.isVocabulary && fact.selector.span.source.name.startsWith('umwelt:'),
    );
    for (const fact of this.index.all) {
      if (builtIn.includes(fact)) continue;
      this.problems.attempt('invalid-world', fact.selector.span, () => {
        const formula = this.formulas.ofFact(fact);
        const isFolder = typeOf(fact.selector.compounds.at(-1) as Compound, this.layer.vocabulary).contains;
        const stated = isFolder ? formula : namedPaths(formula);
        for (const [name, value] of Object.entries(fact.attributes)) {
          const other = builtIn.find(
            (each) => (each.attributes[name] ?? value) !== value && overlap(stated, this.formulas.ofFact(each)),
          );
          if (!other) continue;
          const message = `this would change the built-in fact \`${name}: ${other.attributes[name]}\``;
          throw new Mistake(
            'redefinition',
            fact.selector.span,
            message,
            'select fewer entities, or use another attribute',
          );
        }
      });
    }
  }
}

/** An id covers all below it, but a fact about `file#/a.py` is not meant for a `/a.py/b.c`. */
function namedPaths(formula: Formula): Formula {
  return formula.map((clause) =>
    clause.map((each) => {
      const below = new Set(each.negated ? [] : each.patterns.flatMap((pattern) => covering(pattern).slice(1)));
      return { ...each, patterns: each.patterns.filter((pattern) => !below.has(pattern)) };
    }),
  );
}

function overlap(formula: Formula, builtIn: Formula): boolean {
  const theirs = builtIn.flat().flatMap(({ patterns }) => patterns);
  return holds(formula, (fact, pattern) => fact === 'id' && intersectAll([pattern], theirs).length > 0);
}

/** A name that must be among a property's values, such as a label, is checked across all layers. */
function checkMentions(layers: readonly LoweredLayer[], problems: Problems): void {
  const stated = new Map<string, Set<string>>();
  for (const { property, value } of layers.flatMap((layer) => layer.claims)) {
    for (const item of value.items ?? []) stated.set(property.name, (stated.get(property.name) ?? new Set()).add(item));
  }
  for (const { among, name, span } of layers.flatMap((layer) => layer.mentions)) {
    const known = stated.get(among ?? '') ?? new Set();
    if (among === undefined || known.has(name)) continue;
    const help = known.size > 0 ? suggestion(name, known) : `give something \`${among}: ${name}\``;
    problems.report('unknown-label', span, `nothing has the ${among} \`${name}\``, help);
  }
}

/** A slip in the world file's choice of a mode would silently drop that mode's restrictions. */
function checkChoices({ layer, mentions }: LoweredLayer, problems: Problems): void {
  for (const { type, id, isChoice, span } of layer.entities) {
    if (!isChoice || id === NONE || layer.vocabulary.types.get(type)?.spelling !== 'closed') continue;
    const declared = layer.entities.filter((each) => each.type === type && !each.isChoice).map((each) => each.id);
    const mentioned = mentions
      .filter((each) => each.of === type && each.span.source !== span.source)
      .map(({ name }) => name);
    const known = new Set([...declared, ...mentioned]);
    if (known.has(id) || (declared.length === 0 && nearest(id, known, Math.floor(id.length / 3)) === undefined))
      continue;
    problems.report('misspelled-id', span, `nothing declares or mentions the ${type} \`${id}\``, suggestion(id, known));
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
