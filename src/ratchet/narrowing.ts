import { none, not, type Proposition } from '../analysis/logic/propositions';
import { casesOf, type Reach } from '../analysis/meaning';
import { isRewritable, writtenAt } from '../analysis/rewrite';
import { textOf } from '../language/diagnostic';
import type { Compound } from '../language/syntax';
import { groupBy } from '../system/groups';
import { type Area, optionOf, selectorOf, selectorsOf } from './areas';
import { type Assessor, isBare, isNarrowable, targetOf, testsFact } from './assessor';
import { ruleOf, type Step } from './step';

/** Every meaning that nesting or a shorthand gives one written selector and declaration. */
type Unit = readonly [Reach, ...Reach[]];

interface Narrowed {
  readonly selectors: readonly string[];
  readonly areas: readonly Area[];
}

/** The text before the target, if the target is written out there and so can be replaced. */
function contextBefore({ statement: { selector, parts } }: Reach): string | undefined {
  const [{ span }, target] = [selector, (parts.chain[0] as Compound).span];
  const isWrittenOut =
    target.source === span.source && target.start >= span.start && !selector.binding && !textOf(span).includes('&');
  return isWrittenOut ? span.source.text.slice(span.start, target.start) : undefined;
}

/** Where only the shell's use of hosts went unseen, a bare grant can be kept for the shell alone. */
function staysForShell(grant: Reach, assessor: Assessor): boolean {
  const { blindSpot } = assessor.usage.of(grant);
  const isSweeping = grant.target.type === 'network' && isBare(grant) && grant.conditions.length === 0;
  return isSweeping && blindSpot?.analysis.tool.name === 'Bash' && !blindSpot.isPartial;
}

/** What to write in place of the grant's selector; undefined if it should stay. */
function narrowed(grant: Reach, assessor: Assessor): Narrowed | undefined {
  const { statement, target } = grant;
  const written = textOf(statement.selector.span);
  const kept = staysForShell(grant, assessor) ? [`tool#Bash ${written}`] : [];
  if (!assessor.isObserved(grant) && kept.length === 0) return undefined;
  // A class such as `.read-only` is as general as a person meant it to be.
  if (target.type === 'outside' || testsFact(grant, 'class')) return undefined;
  const areas = assessor.areasOf(grant);
  const cases = areas.map((area) => assessor.casesIn(grant, area));
  if (areas.length + kept.length === 0 || !assessor.exceeds(grant, cases)) return undefined;

  const context = contextBefore(grant);
  const beyond = not(assessor.casesIn(grant, target));
  const isInside = (area: Proposition): boolean => assessor.inquiry.universe.find(target.type, beyond, area) === 'none';
  if (context !== undefined && cases.every(isInside))
    return { selectors: [...selectorsOf(areas).map((each) => context + each), ...kept], areas };
  // On a folder, `:is()` would test that same folder.
  if (kept.length > 0 || targetOf(grant).type === 'dir') return undefined;
  return { selectors: [`${written}:is(${areas.map(optionOf).join(', ')})`], areas };
}

/** A grant of `editable` also makes files visible, and that part is kept or narrowed on evidence of its own. */
function keptVisible(unit: Unit, editable: readonly Area[], assessor: Assessor): string | undefined {
  const { inquiry } = assessor;
  const { own } = inquiry.meaning;
  const implied = own.claims.filter(
    (claim) => claim.isImplied && unit.some(({ statement }) => statement === claim.statement),
  );
  const [first, second] = implied;
  if (!first) return undefined;
  const stated = own.on(first.target.type, first.property).filter(({ isImplied }) => !isImplied);
  const unstated = none(casesOf(stated.filter(({ value, tier }) => value.text === 'true' || tier === 'rule')));
  if (implied.every((claim) => inquiry.isImpossible(claim, unstated) || assessor.isUnused(claim))) return undefined;
  const isNeeded = (selector: string): boolean => !editable.some((area) => selector.endsWith(selectorOf(area)));
  const selectors = (second ? undefined : narrowed(first, assessor))?.selectors.filter(isNeeded) ?? [
    textOf(first.statement.selector.span),
  ];
  if (selectors.length === 0) return undefined;
  // As a rule, it would displace a default that hides something.
  const mustYield =
    first.statement.tier === 'rule' && stated.some(({ tier, value }) => tier === 'default' && value.text !== 'true');
  const rule = ruleOf(selectors, first.property.name);
  return mustYield ? `@default { ${rule} }` : rule;
}

function tightened(unit: Unit, assessor: Assessor): Narrowed | undefined {
  if (unit.every((each) => assessor.isUnused(each))) return { selectors: [], areas: [] };
  const [grant, other] = unit;
  const { declaration } = grant.statement;
  const isShorthand = declaration.property !== textOf(declaration.span).split(/[\s:]/)[0];
  return other || isShorthand ? undefined : narrowed(grant, assessor);
}

/** Narrows or drops the grants that the policy's own file makes. */
export function narrowingSteps(assessor: Assessor): Step[] {
  const { written, root } = assessor.inquiry;
  const claims = written
    .map(([claim]) => claim)
    .filter(({ statement }) => statement.sheet === root && isRewritable(statement));
  const units = [...groupBy(claims, ({ statement }) => writtenAt(statement)).values()].filter((unit) =>
    unit.every(isNarrowable),
  );
  // Sweeping grants go last, so that none is narrowed to a copy of another rule.
  units.sort(([left], [right]) => Number(isBare(left)) - Number(isBare(right)));
  const standing = new Set<string>();
  const steps = units.flatMap((unit): Step[] => {
    const [grant] = unit;
    const { statement, property, tier, conditions } = grant;
    const selector = textOf(statement.selector.span);
    const change = tightened(unit, assessor);
    const keyOf = (text: string): string => [tier, property.name, conditions.map((each) => each.text), text].join();
    const selectors = (change?.selectors ?? [selector]).filter((each) => !standing.has(keyOf(each)));
    for (const each of selectors) standing.add(keyOf(each));
    if (!change) return [];
    const addition = keptVisible(unit, change.areas, assessor);
    return [
      {
        kind: change.selectors.length > 0 ? 'narrow' : 'drop',
        grant,
        before: `${selector} { ${textOf(statement.declaration.span).replace(/\s*;?$/, ';')} }`,
        after: [...(selectors.length > 0 ? [ruleOf(selectors, property.name)] : []), ...(addition ? [addition] : [])],
        areas: change.areas,
        calls: assessor.usage.of(grant).calls,
        revision: { statement, selectors, addition },
      },
    ];
  });
  return steps.sort(
    (left, right) => left.grant.statement.selector.span.start - right.grant.statement.selector.span.start,
  );
}
