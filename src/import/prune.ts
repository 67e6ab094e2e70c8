import { join } from 'node:path';
import type { Finding } from '../analysis/checks/finding';
import { rewritten } from '../analysis/rewrite';
import { selectorText } from '../language/syntax';
import { compilePolicy } from '../load/compile';
import { findingsOf } from '../load/findings';
import { planOf } from '../load/load';
import type { Draft } from './draft';

/** What `umwelt check` would call dead in a policy's text. Throws if it does not load. */
function deadRules(text: string, workspace: string): readonly Finding[] {
  const plan = planOf({ workspace, policy: join(workspace, 'imported.umw') });
  const compiled = compilePolicy(plan, (path) => (path === plan.location.policy ? text : undefined));
  const { dead } = findingsOf(compiled, { ignore: ['redundant-rule', 'missed-aim'] });
  compiled.policy.close();
  return dead;
}

/** Leaves out the rules that could never take effect, and notes those that came from the source. */
export function withoutDeadRules(draft: Draft, text: string, workspace: string): string {
  const revisions = deadRules(text, workspace).flatMap(({ code, statement }) => {
    // A denial stays whatever is said of it.
    if (!statement || statement.value.text === 'false') return [];
    const { selector, property, value, tier } = statement;
    const reason = code === 'never-matches' ? 'it can never match' : 'a stricter rule always wins';
    if (tier === 'rule')
      draft.note(`${selectorText(selector)} { ${property.name}: ${value.text} }`, 'left out', reason);
    return { statement, selectors: [] };
  });
  const [pruned = text] = rewritten(revisions).values();
  return pruned;
}
