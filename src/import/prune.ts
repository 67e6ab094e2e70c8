import { join } from 'node:path';
import { kindOf } from '../analysis/checks/finding';
import { rewritten } from '../analysis/rewrite';
import type { Statement } from '../cascade/statements';
import { locate } from '../language/diagnostic';
import { selectorText } from '../language/syntax';
import { compilePolicy } from '../load/compile';
import { findingsOf } from '../load/findings';
import { planOf } from '../load/load';
import type { Draft } from './draft';

/** What `umwelt check` would call dead in a policy's text. Throws if it does not load. */
function deadStatements(text: string, workspace: string): Statement[] {
  const plan = planOf({ workspace, policy: join(workspace, 'imported.umw') });
  const compiled = compilePolicy(plan, (path) => (path === plan.location.policy ? text : undefined));
  const dead = findingsOf(compiled, { maxFolders: 0 }).diagnostics.filter(({ code }) => kindOf(code)?.isDead);
  compiled.policy.close();
  const statements = new Set(compiled.layers[0]?.claims.map(({ statement }) => statement));
  return [...statements].filter(({ selector, property, value }) => {
    const at = locate(selector.span);
    const isAbout = (message: string): boolean => message.includes(`\`${property.name}: ${value.text}\``);
    return dead.some(
      ({ file, line, column, message }) =>
        file === at.file && line === at.line && column === at.column && isAbout(message),
    );
  });
}

/** Leaves out the rules that could never take effect, and notes those that came from the source. */
export function withoutDeadRules(draft: Draft, text: string, workspace: string): string {
  // A denial stays whatever is said of it.
  const dead = deadStatements(text, workspace).filter(({ value }) => value.text !== 'false');
  for (const { selector, property, value } of dead.filter(({ tier }) => tier === 'rule'))
    draft.note(
      `${selectorText(selector)} { ${property.name}: ${value.text} }`,
      'left out',
      'a stricter rule always wins',
    );
  const [pruned = text] = rewritten(dead.map((statement) => ({ statement, selectors: [] }))).values();
  return pruned;
}
