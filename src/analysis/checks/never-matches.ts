import { selectorText } from '../../language/syntax';
import type { Inquiry } from '../inquiry';
import type { Reach } from '../meaning';
import { about, type Finding } from './finding';

function adviceFor({ target, context, ...claim }: Reach, inquiry: Inquiry): string {
  if (inquiry.universe.find(target.type, context) === 'none')
    return 'its context can never hold: one entity of each type is active at a time, so for either write `:is(…, …)`';
  if (target.type === 'outside') return '`outside` reaches nothing inside the workspace; use `file` or `dir` there';
  if (target.type === 'network' && claim.value.text !== 'false')
    return 'check that one host can pass every test; a grant reaches a local address only by naming it';
  return 'no entity passes all its tests at once; to match either of two, separate them with a comma';
}

export function neverMatches(claims: readonly [Reach, ...Reach[]], inquiry: Inquiry): Finding | undefined {
  if (!claims.every((claim) => inquiry.isImpossible(claim))) return undefined;
  const [claim] = claims;
  const message = `\`${selectorText(claim.statement.selector)}\` can never match`;
  return about(claim.statement, 'never-matches', message, adviceFor(claim, inquiry));
}
