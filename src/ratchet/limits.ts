import type { Reach } from '../analysis/meaning';
import { selectorText } from '../language/syntax';
import { type Area, optionOf } from './areas';
import { type Assessor, isBare, isNarrowable, targetOf } from './assessor';
import { ruleOf, type Step } from './step';

const HARMLESS = 'read-only';

function limitFor(grant: Reach, assessor: Assessor): Step | undefined {
  const { target, property, statement } = grant;
  const { meaning, universe, root } = assessor.inquiry;
  if (target.type === 'outside' || !assessor.isObserved(grant)) return undefined;
  // The limit must not defeat a grant that the history says nothing about.
  const untried = meaning.own
    .on(target.type, property)
    .filter((each) => each.statement.sheet === root && isNarrowable(each) && !assessor.hasEnoughCalls(each));
  if (untried.some((each) => each.statement.parts.chain.length > 1)) return undefined;
  // The shell's own words are read-only, and a limit would ask about each of them.
  const harmless =
    target.type === 'exec' ? [{ text: `.${HARMLESS}`, cases: universe.target('exec').hasClass(HARMLESS) }] : [];
  const isNeeded = ({ uses }: Area): boolean =>
    uses.some(({ entity, isAsked }) => !isAsked && !entity.facts?.class?.includes(HARMLESS));
  const areas = assessor.areasOf(grant).filter(isNeeded);
  const spared = [
    ...harmless,
    ...areas.map((area) => ({ text: optionOf(area), cases: assessor.casesIn(grant, area) })),
    ...untried.map((each) => ({ text: targetOf(each).text, cases: assessor.casesIn(grant, each.target) })),
  ];
  const cases = spared.map((each) => each.cases);
  if (!assessor.exceeds(grant, cases)) return undefined;
  const exceptions = spared.length > 0 ? `:not(${spared.map(({ text }) => text).join(', ')})` : '';
  const appendix = `@limit { ${ruleOf([target.type + exceptions], property.name, 'ask')} }`;
  const before = ruleOf([selectorText(statement.selector)], property.name);
  return { kind: 'limit', grant, before, after: [appendix], areas, calls: assessor.usage.of(grant).calls, appendix };
}

/** An imported file is not ours to edit, so each of its sweeping grants gets a limit instead. */
export function limitingSteps(assessor: Assessor): Step[] {
  const { meaning, root } = assessor.inquiry;
  const sweeping = meaning.own.claims.filter(
    (claim) => claim.statement.sheet !== root && isNarrowable(claim) && isBare(claim) && claim.conditions.length === 0,
  );
  const steps = sweeping.flatMap((grant) => limitFor(grant, assessor) ?? []);
  return [...new Map(steps.map((step) => [step.appendix, step])).values()];
}
