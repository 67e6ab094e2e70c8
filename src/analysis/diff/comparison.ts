import type { Property } from '../../language/vocabulary';
import type { Pattern } from '../../patterns/pattern';
import { type Level, valueIn } from '../levels';
import { all, not, type Proposition } from '../logic/propositions';
import type { Universe } from '../logic/universe';
import type { Meaning, Reach, Translator } from '../meaning';
import { answerFor, contextText, entityText, type Witness } from '../witness';
import { type Cause, type Change, causeOf, type Direction, type Doubt } from './change';

const MAX_EXAMPLES = 40;

/** Collects the cases in which one policy, `loose`, grants what the other, `tight`, does not. */
export class Comparison {
  readonly doubts: Doubt[] = [];
  private readonly found = new Map<string, Change>();

  constructor(
    readonly direction: Direction,
    readonly tight: Meaning,
    readonly loose: Meaning,
    readonly translator: Translator,
    /** The contexts to look at. */
    private readonly within: Proposition,
  ) {}

  get changes(): Change[] {
    return [...this.found.values()];
  }

  get universe(): Universe {
    return this.translator.universe;
  }

  cause(claim: Reach, side: 'tight' | 'loose'): Cause {
    return causeOf(claim, (side === 'loose') === (this.direction === 'wider') ? 'added' : 'removed');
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

  /**
   * Finds an example for each of the `telling` patterns that has one, so that the first name added to a list does not
   * hide the second. `shown` keeps the kinds of case that have an example already.
   */
  examples(
    { cause, type, property, level }: { cause: Cause; type: string; property: Property; level: Level },
    goal: readonly Proposition[],
    telling: (pattern: Pattern) => boolean,
    shown: Proposition[],
  ): void {
    while (shown.length < MAX_EXAMPLES) {
      const witness = this.find(cause, type, ...goal, ...shown.map(not));
      if (!witness || !this.confirm(cause, witness, property, level)) return;
      const kind = this.universe.namingVariables(type).flatMap((variable) =>
        variable.value.patterns.filter(telling).map((pattern) => {
          // A path id is two patterns: the path, and what lies below it.
          const twin = pattern.endsWith('/.*') ? pattern.slice(0, -3) : `${pattern}/.*`;
          return variable.matching(telling(twin) ? [pattern, twin] : [pattern]);
        }),
      );
      if (kind.length === 0) return;
      shown.push(all(kind));
    }
  }
}
