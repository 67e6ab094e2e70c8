import type { Inquiry } from '../inquiry';
import { isTrue, none } from '../logic/propositions';
import { casesOf, type Reach } from '../meaning';
import { about, type Finding, placeOf, settingOf } from './finding';

export function unreachableDefault([claim]: readonly [Reach, ...Reach[]], inquiry: Inquiry): Finding | undefined {
  const { tier, property, target, statement } = claim;
  if (tier !== 'default' || property.direction === 'union') return undefined;
  const rules = inquiry.meaning.own.on(target.type, property).filter((other) => other.tier === 'rule');
  if (!inquiry.isImpossible(claim, none(casesOf(rules))) || !inquiry.example(claim, claim.applies)) return undefined;
  const rule = rules.find(({ applies }) => isTrue(applies)) as Reach;
  return about(
    statement,
    'unreachable-default',
    `the default ${settingOf(statement)} never applies: a rule matches wherever it does, such as the one at ${placeOf(rule.statement)}`,
    'remove it, or move it out of `@default` so that it meets that rule',
  );
}
