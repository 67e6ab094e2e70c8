import { holdsOnlyLimits } from '../cascade/layer';
import type { Claim, LoweredLayer } from '../cascade/lower';
import type { Property, Vocabulary } from '../language/vocabulary';
import type { Policy } from '../query/policy';
import { groupBy } from '../system/groups';
import { type Level, levelsOf } from './levels';
import { all, any, FALSE, none, type Proposition, TRUE } from './logic/propositions';
import type { Translator } from './translator';

/** A compiled policy, as `compilePolicy` gives it. */
export interface Subject {
  readonly policy: Policy;
  /** The policy itself comes first. */
  readonly layers: readonly LoweredLayer[];
  readonly vocabulary: Vocabulary;
}

/** A claim, with the cases in which it applies. */
export interface Reach extends Claim {
  readonly applies: Proposition;
  /** Its conditions alone. */
  readonly context: Proposition;
}

/** What one policy's claims on one property do at one level. */
interface Sides {
  /** Those that reach the level, and so may grant it. */
  readonly granting: readonly Reach[];
  /** Rules and limits below the level, which nothing can overrule. */
  readonly barring: readonly Reach[];
  /** Defaults below the level. */
  readonly yielding: readonly Reach[];
  /** The level is reached unless something bars it. */
  readonly isOffered: Proposition;
}

export const casesOf = (claims: readonly Reach[]): Proposition[] => claims.map(({ applies }) => applies);

/** The claims of one policy that the other lacks. */
export function missingFrom(other: readonly Reach[], claims: readonly Reach[]): Reach[] {
  const known = groupBy(other, ({ applies }) => applies);
  return claims.filter(
    ({ applies, tier, value }) =>
      !known.get(applies)?.some((each) => each.tier === tier && each.value.text === value.text),
  );
}

/** One policy's cascade, as propositions. Witnesses are found with it; their values always come from the database. */
export class Cascade {
  private readonly byProperty: ReadonlyMap<string, readonly Reach[]>;
  private readonly known = new Map<string, Sides>();

  constructor(
    readonly claims: readonly Reach[],
    private readonly hasInitialValues: boolean,
  ) {
    this.byProperty = groupBy(claims, ({ target, property }) => `${target.type} ${property.name}`);
  }

  on(type: string, property: Property): readonly Reach[] {
    return this.byProperty.get(`${type} ${property.name}`) ?? [];
  }

  sides(type: string, property: Property, level: Level): Sides {
    const key = `${type} ${property.name} ${level.name}`;
    let sides = this.known.get(key);
    if (!sides) {
      const tierOf = ({ tier }: Reach): string => (property.direction === 'union' ? 'limit' : tier);
      const claims = this.on(type, property);
      const granting = claims.filter((claim) => level.isReachedBy(claim.value) && tierOf(claim) !== 'limit');
      const below = claims.filter((claim) => !level.isReachedBy(claim.value));
      const yielding = below.filter((claim) => tierOf(claim) === 'default');
      const inTier = (tier: string): Proposition => any(casesOf(granting.filter((claim) => claim.tier === tier)));
      const initially = !this.hasInitialValues || level.isReachedBy(property.initial) ? TRUE : FALSE;
      const isOffered = any([all([any([inTier('default'), initially]), none(casesOf(yielding))]), inTier('rule')]);
      sides = { granting, yielding, barring: below.filter((claim) => tierOf(claim) !== 'default'), isOffered };
      this.known.set(key, sides);
    }
    return sides;
  }
}

/** The policies in force, apart from the machine's limits. */
export class Meaning {
  /** The policy itself, then those around it. */
  readonly cascades: readonly Cascade[];
  readonly protection: Cascade;
  private usable: Proposition | undefined;
  private readonly known = new Map<string, Proposition>();

  constructor(
    readonly subject: Subject,
    private readonly translator: Translator,
    /** Take in only the claims on this type, as claims about the active entity. */
    active?: string,
  ) {
    const reaches = (layer: LoweredLayer): Reach[] =>
      layer.claims
        .filter(({ target }) => active === undefined || target.type === active)
        .map((claim) => translator.reach(claim, layer, subject.policy, active !== undefined));
    const { layers } = subject;
    this.cascades = layers
      .filter(({ layer }) => !holdsOnlyLimits(layer.role))
      .map((layer) => new Cascade(reaches(layer), true));
    this.protection = new Cascade(layers.filter(({ layer }) => layer.role === 'protection').flatMap(reaches), false);
  }

  get own(): Cascade {
    return this.cascades[0] as Cascade;
  }

  /** The contexts whose tool may be called, if only after asking. */
  get toolIsUsable(): Proposition {
    const allow = this.subject.vocabulary.properties.get('allow') as Property;
    this.usable ??= new Meaning(this.subject, this.translator, 'tool').reaches(
      'tool',
      allow,
      levelsOf(allow, []).at(-1) as Level,
    );
    return this.usable;
  }

  /** The property, then each one that caps it. */
  inputsOf(property: Property): Property[] {
    const inputs = new Set([property]);
    for (const { cappedBy } of inputs) inputs.add(this.subject.vocabulary.properties.get(cappedBy ?? '') ?? property);
    return [...inputs];
  }

  /** The cases in which the effective value reaches the level. */
  reaches(type: string, property: Property, level: Level): Proposition {
    return this.allReach(type, this.inputsOf(property), level);
  }

  /** As `reaches`, before another property caps the value. */
  reachesUncapped(type: string, property: Property, level: Level): Proposition {
    return this.allReach(type, [property], level);
  }

  private allReach(type: string, properties: readonly Property[], level: Level): Proposition {
    const key = `${type} ${properties.map(({ name }) => name)} ${level.name}`;
    if (!this.known.has(key)) {
      const cascades = [...this.cascades, this.protection];
      const sides = properties.flatMap((property) => cascades.map((each) => each.sides(type, property, level)));
      this.known.set(key, all(sides.flatMap(({ barring, isOffered }) => [none(casesOf(barring)), isOffered])));
    }
    return this.known.get(key) as Proposition;
  }
}
