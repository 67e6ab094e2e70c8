import { restricts, type Statement } from '../../cascade/statements';
import type { Property } from '../../language/vocabulary';
import { type Level, valueIn } from '../levels';
import { all, none, type Proposition } from '../logic/propositions';
import type { Universe } from '../logic/universe';
import { type Cascade, casesOf, type Meaning, missingFrom, type Reach } from '../meaning';
import { contextText, entityText } from '../naming';
import type { Translator } from '../translator';
import { answerFor, type Witness } from '../witness';
import { type Cause, type Change, causeOf, type Direction, type Doubt, statementText } from './change';

/** Collects the cases in which one policy, `loose`, grants what the other, `tight`, does not. */
export class Comparison {
  readonly doubts: Doubt[] = [];
  private readonly causes = new Map<Statement, Cause>();
  private readonly shown = new Set<Cause>();
  private readonly found = new Map<string, Change>();
  private readonly grants = new Map<string, Proposition>();
  private readonly texts: Record<'tight' | 'loose', ReadonlySet<string>>;

  constructor(
    readonly direction: Direction,
    readonly tight: Meaning,
    readonly loose: Meaning,
    readonly translator: Translator,
    /** The contexts to look at. */
    private readonly within: Proposition,
  ) {
    const textsOf = ({ own }: Meaning): Set<string> => new Set(own.claims.map(statementText));
    this.texts = { tight: textsOf(tight), loose: textsOf(loose) };
  }

  get changes(): Change[] {
    return [...this.found.values()];
  }

  get universe(): Universe {
    return this.translator.universe;
  }

  cause(claim: Reach, side: 'tight' | 'loose'): Cause {
    if (!this.causes.has(claim.statement)) {
      const edit = (side === 'loose') === (this.direction === 'wider') ? 'added' : 'removed';
      const cause = causeOf(claim, edit);
      const isKept = this.texts[side === 'loose' ? 'tight' : 'loose'].has(cause.text);
      this.causes.set(claim.statement, isKept ? { ...cause, edit: 'kept' } : cause);
    }
    return this.causes.get(claim.statement) as Cause;
  }

  /** The cases in which `loose` reaches a level. Each policy protects its own files, and that is no change. */
  granted(type: string, property: Property, level: Level): Proposition {
    const key = `${type} ${property.name} ${level.name}`;
    if (!this.grants.has(key)) {
      const { tight, loose } = this;
      const guarded = loose.inputsOf(property).flatMap((input) => tight.protection.sides(type, input, level).barring);
      this.grants.set(key, all([loose.reaches(type, property, level), none(casesOf(guarded))]));
    }
    return this.grants.get(key) as Proposition;
  }

  /** The restrictions that only `tight` has, and whose loss changes no entity's own value. */
  silentLosses(tight: Cascade, loose: Cascade, type: string, property: Property): Reach[] {
    return missingFrom(loose.on(type, property), tight.on(type, property)).filter(
      (claim) =>
        claim.tier !== 'default' && restricts(property, claim.value) && !this.shown.has(this.cause(claim, 'tight')),
    );
  }

  /** Undefined if there is no such case, or if the search gave up, which leaves a doubt. */
  find(cause: Cause, type: string, ...propositions: Proposition[]): Witness | undefined {
    const found = this.universe.find(type, ...propositions, this.within);
    if (found === 'unknown') this.doubts.push({ reason: 'the search ran out of budget', cause });
    return typeof found === 'string' ? undefined : found;
  }

  add(change: Omit<Change, 'direction' | 'before' | 'after'>, tight: string | null, loose: string | null): void {
    const { direction } = this;
    const [before, after] = direction === 'wider' ? [tight, loose] : [loose, tight];
    const key = [change.property, entityText(change.witness.entity), contextText(change.witness), change.remark].join();
    this.shown.add(change.cause);
    if (!this.found.has(key)) this.found.set(key, { ...change, direction, before, after });
  }

  /** Records the change if the databases agree that the witness shows one. */
  confirm(cause: Cause, witness: Witness, property: Property, level: Level): boolean {
    const [tight, loose] = [this.tight, this.loose].map(({ subject }) => answerFor(subject.policy, witness));
    if (tight && loose && level.isReachedBy(valueIn(loose, property)) && !level.isReachedBy(valueIn(tight, property))) {
      this.add({ property: property.name, witness, cause }, tight.value(property.name), loose.value(property.name));
      return true;
    }
    this.doubtWitness(cause, witness);
    return false;
  }

  doubtWitness(cause: Cause, witness: Witness): void {
    this.doubts.push({ reason: `the database does not confirm the example \`${entityText(witness.entity)}\``, cause });
  }
}
