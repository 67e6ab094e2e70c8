import type { Inquiry } from '../analysis/inquiry';
import type { Level } from '../analysis/levels';
import { none, not, type Proposition } from '../analysis/logic/propositions';
import { casesOf, type Reach } from '../analysis/meaning';
import { isRewritable, type Revision, writtenAt } from '../analysis/rewrite';
import { locate, textOf } from '../language/diagnostic';
import { type Compound, selectorText } from '../language/syntax';
import { counted } from '../system/text';
import { type Area, areasOf, selectorOf, selectorsOf } from './areas';
import { OBSERVED, type Usage } from './usage';

/** One tightening. Any choice of them may be applied. */
export interface Step {
  readonly kind: 'narrow' | 'drop' | 'limit';
  readonly grant: Reach;
  /** The rules as they read before and after, without their other selectors and declarations. */
  readonly before: string;
  readonly after: readonly string[];
  readonly areas: readonly Area[];
  /** How many calls were made while the grant's context held. */
  readonly calls: number;
  readonly revision?: Revision;
  /** A rule for the end of the policy. */
  readonly appendix?: string;
}

const targetOf = ({ statement }: Reach): Compound => statement.parts.chain.at(-1) as Compound;
const isBare = ({ statement }: Reach): boolean => statement.parts.chain.every(({ tests }) => tests.length === 0);
const tests = ({ target }: Reach, fact: string): boolean => target.formula.flat().some((atom) => atom.fact === fact);
const ruleOf = (selectors: readonly string[], property: string, value = 'true'): string =>
  `${selectors.join(', ')} { ${property}: ${value}; }`;

/** Works out how each grant could be tightened to what it was used for. */
export class Planner {
  /** Why grants were left alone. */
  readonly notes = new Set<string>();
  private readonly grants: readonly Reach[];
  /** The rules that will stand, so that a broad grant is not narrowed to a copy of another. */
  private readonly standing = new Set<string>();

  constructor(
    private readonly inquiry: Inquiry,
    private readonly usage: Usage,
    private readonly minCalls: number,
  ) {
    this.grants = inquiry.meaning.own.claims.filter(
      ({ value, target, property, isImplied }) =>
        value.text === 'true' && !isImplied && OBSERVED.includes(`${target.type} ${property.name}`),
    );
  }

  steps(): Step[] {
    const own = this.grants.filter(({ statement }) => statement.sheet === this.inquiry.root && isRewritable(statement));
    const byText = new Map<string, Reach[]>();
    for (const grant of own)
      byText.set(writtenAt(grant.statement), [...(byText.get(writtenAt(grant.statement)) ?? []), grant]);
    const units = [...byText.values()] as [Reach, ...Reach[]][];
    const steps = units
      .sort(([left], [right]) => Number(isBare(left)) - Number(isBare(right)))
      .flatMap((unit) => this.tighten(unit) ?? []);
    steps.sort((left, right) => own.indexOf(left.grant) - own.indexOf(right.grant));
    const imported = this.grants.filter(
      (grant) => grant.statement.sheet !== this.inquiry.root && isBare(grant) && grant.conditions.length === 0,
    );
    const limits = imported.flatMap((grant) => this.limit(grant, own) ?? []);
    return [...steps, ...new Map(limits.map((step) => [step.appendix, step])).values()];
  }

  /** Whether the history can speak for a grant. */
  private isObserved(grant: Reach): boolean {
    const { calls, blindSpot } = this.usage.of(grant);
    const { target, property, conditions } = grant;
    if (calls < this.minCalls) {
      const context = conditions.map(({ text }) => text).join(' ');
      this.notes.add(`grants under \`${context}\` stay: only ${counted(calls, 'call')} had that context`);
      return false;
    }
    const what = {
      file: property.name === 'visible' ? 'reads' : 'writes',
      outside: '`outside` grants',
      network: 'hosts for commands',
    }[target.type];
    if (blindSpot)
      this.notes.add(
        `${what ?? `\`${target.type}\` grants`} stay as they are: calls such as \`${blindSpot.summary}\` do more than can be seen`,
      );
    return !blindSpot;
  }

  private isUnused(grant: Reach): boolean {
    if (!this.isObserved(grant) || this.usage.of(grant).uses.length > 0) return false;
    const abridged = this.inquiry.universe.target('exec').hasId([...this.usage.abridged]);
    return !tests(grant, 'command') || this.inquiry.isImpossible(grant, abridged);
  }

  /** `unit` holds every meaning of one written selector and declaration. */
  private tighten(unit: readonly [Reach, ...Reach[]]): Step | undefined {
    const [grant] = unit;
    const { statement, property } = grant;
    const written = textOf(statement.selector.span);
    const isPlain =
      unit.length === 1 && statement.declaration.property === textOf(statement.declaration.span).split(/[\s:]/)[0];
    const isUnused = unit.every((each) => this.isUnused(each));
    const { selectors, areas } = isUnused
      ? { selectors: [], areas: [] }
      : ((isPlain ? this.narrowed(grant) : undefined) ?? { selectors: [written], areas: [] });
    const keyOf = (selector: string): string =>
      [grant.tier, property.name, grant.conditions.map(({ text }) => text), selector].join();
    const isKept = selectors.length === 1 && selectors[0] === written;
    const fresh = selectors.filter((selector) => !this.standing.has(keyOf(selector)));
    for (const selector of selectors) this.standing.add(keyOf(selector));
    if (isKept) return undefined;
    const addition = this.keptVisible(unit, areas);
    const after = [...(fresh.length > 0 ? [ruleOf(fresh, property.name)] : []), ...(addition ? [addition] : [])];
    return {
      kind: isUnused ? 'drop' : 'narrow',
      grant,
      before: `${written} { ${textOf(statement.declaration.span).replace(/\s*;?$/, ';')} }`,
      after,
      areas,
      calls: this.usage.of(grant).calls,
      revision: { statement, selectors: fresh, addition },
    };
  }

  private areasOf(grant: Reach): Area[] {
    const isListed = targetOf(grant).tests.some(({ kind }) => kind === 'is');
    return areasOf(grant.target.type, this.usage.of(grant).uses, this.inquiry.subject.policy.header, isListed);
  }

  private casesIn(grant: Reach, { formula }: Pick<Area, 'formula'>): Proposition {
    return this.inquiry.universe.target(grant.target.type).passes(formula);
  }

  /** Whether the grant gives anything beyond these cases. */
  private exceeds(grant: Reach, cases: readonly Proposition[]): boolean {
    const { inquiry } = this;
    const { target, property, applies } = grant;
    const granted = inquiry.meaning.reaches(target.type, property, inquiry.levels(target.type, property)[0] as Level);
    return inquiry.example(grant, granted, none(cases), applies) !== undefined;
  }

  /** What to write in place of the grant's selector; undefined if it should stay. */
  private narrowed(grant: Reach): { selectors: string[]; areas: Area[] } | undefined {
    const { statement, target, conditions } = grant;
    const { calls, blindSpot } = this.usage.of(grant);
    const { span } = statement.selector;
    const written = textOf(span);
    const isObserved = this.isObserved(grant);
    // What commands reach unseen stays granted to the shell alone.
    const keepsShell =
      target.type === 'network' &&
      calls >= this.minCalls &&
      blindSpot?.analysis.tool.name === 'Bash' &&
      !blindSpot.isPartial &&
      isBare(grant) &&
      conditions.length === 0;
    // A class such as `.read-only` is as general as a person meant it to be.
    if ((!isObserved && !keepsShell) || target.type === 'outside' || tests(grant, 'class')) return undefined;
    const areas = this.areasOf(grant);
    const cases = areas.map((area) => this.casesIn(grant, area));
    if ((areas.length === 0 && !keepsShell) || !this.exceeds(grant, cases)) return undefined;

    const first = (statement.parts.chain[0] as Compound).span;
    const whole = this.casesIn(grant, target);
    const isInside = (area: Proposition): boolean =>
      this.inquiry.universe.find(target.type, not(whole), area) === 'none';
    if (
      first.source === span.source &&
      first.start >= span.start &&
      !statement.selector.binding &&
      !written.includes('&') &&
      cases.every(isInside)
    ) {
      const context = span.source.text.slice(span.start, first.start);
      return {
        selectors: [
          ...selectorsOf(areas).map((each) => context + each),
          ...(keepsShell ? [`tool#Bash ${written}`] : []),
        ],
        areas,
      };
    }
    // On a folder, `:is()` would test that same folder.
    if (keepsShell || targetOf(grant).type === 'dir') return undefined;
    return {
      selectors: [
        `${written}:is(${areas.map((area) => (target.type === 'file' ? selectorOf(area) : area.test)).join(', ')})`,
      ],
      areas,
    };
  }

  /** A grant of `editable` also makes files visible, and that part is kept or narrowed on evidence of its own. */
  private keptVisible(unit: readonly [Reach, ...Reach[]], editable: readonly Area[]): string | undefined {
    const { own } = this.inquiry.meaning;
    const implied = own.claims.filter(
      (claim) => claim.isImplied && unit.some(({ statement }) => statement === claim.statement),
    );
    const [first] = implied;
    if (!first) return undefined;
    const stated = own.on(first.target.type, first.property).filter(({ isImplied }) => !isImplied);
    const others = none(casesOf(stated.filter(({ value, tier }) => value.text === 'true' || tier === 'rule')));
    if (implied.every((claim) => this.inquiry.isImpossible(claim, others) || this.isUnused(claim))) return undefined;
    const narrowed = implied.length === 1 ? this.narrowed(first) : undefined;
    const isCovered = (selector: string): boolean => editable.some((area) => selector.endsWith(selectorOf(area)));
    const selectors = narrowed?.selectors.filter((selector) => !isCovered(selector)) ?? [
      textOf(first.statement.selector.span),
    ];
    if (selectors.length === 0) return undefined;
    // As a rule, it would displace a default that hides something.
    const mustYield =
      first.statement.tier === 'rule' && stated.some(({ tier, value }) => tier === 'default' && value.text !== 'true');
    const rule = ruleOf(selectors, first.property.name);
    return mustYield ? `@default { ${rule} }` : rule;
  }

  /** An imported file is not ours to edit, so its sweeping grant gets a limit instead. */
  private limit(grant: Reach, own: readonly Reach[]): Step | undefined {
    const { target, property, statement } = grant;
    if (target.type === 'outside' || !this.isObserved(grant)) return undefined;
    const unobserved = own.filter(
      (each) =>
        each.target.type === target.type && each.property === property && this.usage.of(each).calls < this.minCalls,
    );
    if (unobserved.some((each) => each.statement.parts.chain.length > 1)) return undefined;
    const areas = this.areasOf(grant);
    // The shell's own words are read-only, and a limit would ask about each of them.
    const harmless =
      target.type === 'exec'
        ? [{ text: '.read-only', cases: this.inquiry.universe.target('exec').hasClass('read-only') }]
        : [];
    const needed = areas.filter(
      ({ uses }) => harmless.length === 0 || uses.some(({ entity }) => !entity.facts?.class?.includes('read-only')),
    );
    const spared = [
      ...harmless,
      ...needed.map((area) => ({
        text: target.type === 'file' ? selectorOf(area) : area.test,
        cases: this.casesIn(grant, area),
      })),
      ...unobserved.map((each) => ({ text: targetOf(each).text, cases: this.casesIn(grant, each.target) })),
    ];
    if (
      !this.exceeds(
        grant,
        spared.map(({ cases }) => cases),
      )
    )
      return undefined;
    const selector =
      spared.length > 0 ? `${target.type}:not(${spared.map(({ text }) => text).join(', ')})` : target.type;
    const appendix = `@limit { ${ruleOf([selector], property.name, 'ask')} }`;
    const { file } = locate(statement.selector.span);
    const before = `${ruleOf([selectorText(statement.selector)], property.name)} in ${file}`;
    return {
      kind: 'limit',
      grant,
      before,
      after: [appendix],
      areas: needed,
      calls: this.usage.of(grant).calls,
      appendix,
    };
  }
}
