import { grants, type Statement } from '../cascade/statements';
import type { Sheet } from '../language/syntax';
import type { Property } from '../language/vocabulary';
import { groupBy } from '../system/groups';
import { isShippedName } from '../system/shipped';
import { type Level, levelsOf } from './levels';
import type { Proposition } from './logic/propositions';
import { type Budget, Universe } from './logic/universe';
import { Meaning, type Reach, type Subject } from './meaning';
import { Translator } from './translator';
import type { Witness } from './witness';

export const isShipped = ({ sheet }: Pick<Statement, 'sheet'>): boolean => isShippedName(sheet.source.name);

export const isGrant = ({ tier, property, value }: Reach): boolean => tier !== 'limit' && grants(property, value);

/** Questions about the rules of one policy. */
export class Inquiry {
  readonly universe: Universe;
  readonly meaning: Meaning;
  /** What each statement of the user's own files says, its main claim first. */
  readonly written: readonly (readonly [Reach, ...Reach[]])[];
  /** Those about which some question ran out of budget. */
  readonly unsettled = new Set<Statement>();
  private readonly levelsByProperty = new Map<string, Level[]>();

  constructor(
    readonly subject: Subject,
    budget?: Budget,
  ) {
    this.universe = new Universe([subject.policy], budget);
    this.meaning = new Meaning(subject, new Translator(this.universe, [subject]));
    const own = this.meaning.own.claims.filter((claim) => !claim.isImplied && !isShipped(claim.statement));
    this.written = [...groupBy(own, ({ statement }) => statement).values()];
  }

  /** The sheet that imports the others. */
  get root(): Sheet {
    return this.subject.layers[0]?.layer.sheets.at(-1) as Sheet;
  }

  /** A case of the claim's type in which all these hold. Undefined proves nothing: see `isImpossible`. */
  example(claim: Reach, ...propositions: Proposition[]): Witness | undefined {
    const found = this.find(claim, propositions);
    return typeof found === 'string' ? undefined : found;
  }

  /** Whether it is proved that these never hold where the claim applies. */
  isImpossible(claim: Reach, ...propositions: Proposition[]): boolean {
    return this.find(claim, [...propositions, claim.applies]) === 'none';
  }

  /** The widest first. */
  levels(type: string, property: Property): Level[] {
    const key = `${type} ${property.name}`;
    if (!this.levelsByProperty.has(key)) {
      const values = this.meaning.cascades.flatMap((cascade) => cascade.on(type, property)).map(({ value }) => value);
      this.levelsByProperty.set(key, levelsOf(property, values));
    }
    return this.levelsByProperty.get(key) as Level[];
  }

  private find({ target, statement }: Reach, propositions: readonly Proposition[]): ReturnType<Universe['find']> {
    const found = this.universe.find(target.type, ...propositions);
    if (found === 'unknown') this.unsettled.add(statement);
    return found;
  }
}
