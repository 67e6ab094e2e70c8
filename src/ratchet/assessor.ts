import type { Inquiry } from '../analysis/inquiry';
import type { Level } from '../analysis/levels';
import { none, type Proposition } from '../analysis/logic/propositions';
import type { Reach } from '../analysis/meaning';
import type { Compound } from '../language/syntax';
import { counted } from '../system/text';
import { type Area, areasOf } from './areas';
import { isIgnored } from './traces';
import type { Usage } from './usage';
import { grantKind, OBSERVED } from './visibility';

export const targetOf = ({ statement }: Reach): Compound => statement.parts.chain.at(-1) as Compound;
export const isBare = ({ statement }: Reach): boolean => statement.parts.chain.every(({ tests }) => tests.length === 0);
export const testsFact = ({ target }: Reach, fact: string): boolean =>
  target.formula.flat().some((atom) => atom.fact === fact);

/** Whether a proposal may touch it. `ask` restricts as much as it grants. */
export const isNarrowable = (claim: Reach): boolean =>
  claim.value.text === 'true' && !claim.isImplied && OBSERVED.includes(grantKind(claim));

const UNSEEN: Readonly<Record<string, string>> = {
  'file visible': 'reads',
  'file editable': 'writes',
  'network allow': 'the hosts of commands',
};

/** Says what the history shows about each grant, and remembers why it could not. */
export class Assessor {
  private readonly seldom = new Map<string, number>();
  private readonly unseen = new Map<string, string>();

  constructor(
    readonly inquiry: Inquiry,
    readonly usage: Usage,
    private readonly minCalls: number,
  ) {}

  /** Why grants were left alone. */
  get notes(): string[] {
    const [example] = this.unseen.values();
    return [
      ...(example
        ? [
            `calls such as \`${example}\` do more than can be seen, so these are not narrowed: ${[...this.unseen.keys()].join(', ')}`,
          ]
        : []),
      ...[...this.seldom].map(
        ([context, calls]) => `grants under \`${context}\` stay: only ${counted(calls, 'call')} had that context`,
      ),
    ];
  }

  hasEnoughCalls(grant: Reach): boolean {
    const { calls } = this.usage.of(grant);
    if (calls < this.minCalls) this.seldom.set(grant.conditions.map(({ text }) => text).join(' '), calls);
    return calls >= this.minCalls;
  }

  /** Whether the history holds every use of the grant. */
  isObserved(grant: Reach): boolean {
    if (!this.hasEnoughCalls(grant)) return false;
    const { blindSpot } = this.usage.of(grant);
    if (blindSpot) this.unseen.set(UNSEEN[grantKind(grant)] ?? `\`${grant.target.type}\` grants`, blindSpot.summary);
    return !blindSpot;
  }

  isUnused(grant: Reach): boolean {
    const { inquiry, usage } = this;
    if (!this.isObserved(grant) || usage.of(grant).uses.length > 0) return false;
    if (testsFact(grant, 'command'))
      return inquiry.isImpossible(grant, inquiry.universe.target('exec').hasId([...usage.abridged]));
    // Build output that has been cleaned away leaves no trace.
    const example =
      usage.hasHiddenWrites && grantKind(grant) === 'file editable' && inquiry.example(grant, grant.applies);
    return !example || !isIgnored(inquiry.subject.policy.workspace, example.entity.id.slice(1));
  }

  areasOf(grant: Reach): Area[] {
    const isListed = targetOf(grant).tests.some(({ kind }) => kind === 'is');
    return areasOf(grant.target.type, this.usage.of(grant).uses, this.inquiry.subject.policy.header, isListed);
  }

  casesIn(grant: Reach, { formula }: Pick<Area, 'formula'>): Proposition {
    return this.inquiry.universe.target(grant.target.type).passes(formula);
  }

  /** Whether the grant gives anything beyond these cases. */
  exceeds(grant: Reach, cases: readonly Proposition[]): boolean {
    const { inquiry } = this;
    const { target, property, applies } = grant;
    const granted = inquiry.meaning.reaches(target.type, property, inquiry.levels(target.type, property)[0] as Level);
    return inquiry.example(grant, granted, none(cases), applies) !== undefined;
  }
}
