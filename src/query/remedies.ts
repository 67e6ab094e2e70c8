import { idText } from '../patterns/quoting';
import type { Answer } from './answer';
import { type Candidate, whereOf } from './claims';
import type { Entity } from './entity';

const UNCHANGEABLE = 'no policy can change this';

/** The entity as a selector would name it. */
function idTest({ id, facts }: Entity, answer: Answer): string {
  const { ids, wordFacts } = answer.policy.typeInfo(answer.type);
  const command = wordFacts.find((name) => facts?.[name]?.length);
  const words = [facts?.[command ?? ''] ?? []].flat();
  if (words.length > 1 && words.every((word) => /^[\w./~@+=:-]+$/.test(word)))
    return `:${command}("${words.join(' ')}")`;
  return id === '' ? '' : `#${idText(id, ids === 'name' ? 'name' : 'place')}`;
}

/** Whether a grant was plainly meant as an exception to a restriction, as it would be in CSS. */
function isException(grant: string, restriction: string): boolean {
  const [inner, outer] = [grant, restriction].map(
    (target) => /(?:#"?\/?|\[path\^?="|:glob\(")([^"\s:[*]+)/.exec(target)?.[1],
  );
  const isOneCompound = !/\s/.test(grant.replace(/"[^"]*"|\([^()]*\)/g, ''));
  const isBare = (target: string): boolean => /^[\w-]+$/.test(target);
  const liesWithin =
    inner !== undefined && outer !== undefined && inner.length > outer.length + 1 && inner.startsWith(outer);
  return isOneCompound && !isBare(grant) && (isBare(restriction) || liesWithin);
}

function remedyFor(
  { claim, isAliased }: Candidate,
  candidates: readonly Candidate[],
  loosest: string,
  entity: Entity,
  answer: Answer,
): string {
  const { rule, policy, property } = claim;
  const where = whereOf(claim);
  if (policy.role === 'protection')
    return claim.property === 'visible' && entity.facts?.reveals
      ? `untrack \`${entity.facts.reveals}\`, or give it \`visible-in-git: true\``
      : UNCHANGEABLE;
  if (policy.role === 'machine') return `change this machine's limit at ${where}`;
  if (policy.role === 'approved')
    return 'the approved policy does not grant it: review and accept the change with `umwelt approve`';
  const grants = candidates.filter(
    (each) => each.claim.policy === policy && each.claim.value === loosest && each.claim.rule,
  );
  if (!rule || claim.tier === 'default') {
    const waiting = grants.find(({ appliesIn }) => appliesIn.length === 0)?.claim;
    const grant = `add \`${entity.type}${idTest(entity, answer)} { ${property}: ${loosest}; }\` to ${policy.file}`;
    return waiting
      ? `make ${waiting.rule?.conditions.map(({ text }) => text).join(' ')} active (${whereOf(waiting)}), or ${grant}`
      : grant;
  }
  if (isAliased) return `change the rule at ${where}, which restricts another name of it`;
  if (/^[\w-]+#[^\s:[]+$/.test(rule.target) && rule.target.endsWith(idTest(entity, answer)))
    return `remove \`${property}: ${claim.value}\` at ${where}`;
  const beaten = grants.find((each) => each.stands && isException(each.claim.rule?.target ?? '', rule.target))?.claim;
  const [type] = /^[\w-]*/.exec(rule.target) ?? [];
  const hole = beaten?.rule?.target.replace(new RegExp(`^${type}(?![\\w-])`), '') ?? idTest(entity, answer);
  const lead = beaten ? `unlike in CSS, the narrower grant at ${whereOf(beaten)} cannot win; ` : '';
  return `${lead}write the exception on the restriction at ${where}: \`${rule.selector}:not(${hole})\``;
}

/** All that stands between an entity and a permission, as advice. Empty if it is granted, or is no permission. */
export function remedies(answer: Answer, entity: Entity, property: string): string[] {
  const { properties } = answer.policy.header;
  const loosest = properties[property]?.scale?.at(-1);
  if (loosest === undefined || answer.value(property) === loosest) return [];
  const candidates = answer.candidates(property);
  const blocking = candidates.filter(({ stands, claim }) => stands && claim.value !== loosest);
  const advice = blocking.map((each) => remedyFor(each, candidates, loosest, entity, answer));
  // Lifting a rule is not enough if nothing then grants it.
  const own = candidates.filter(({ claim, appliesIn }) => claim.policy.role === 'policy' && appliesIn.length > 0);
  const fallback = own.find(({ claim }) => claim.tier === 'initial');
  if (fallback && !fallback.stands && !own.some(({ claim }) => claim.value === loosest))
    advice.push(remedyFor(fallback, candidates, loosest, entity, answer));
  const cap = properties[property]?.cappedBy;
  const capped =
    cap === undefined || (!answer.winner(cap).rule && advice.length > 0) ? [] : remedies(answer, entity, cap);
  const all = [...new Set([...advice, ...capped])];
  return all.includes(UNCHANGEABLE) ? [UNCHANGEABLE] : all;
}
