import { intersect } from '../../src/patterns/intersect';
import { ANYTHING, literalPrefix, matches, type Pattern } from '../../src/patterns/pattern';
import type { Scope } from '../../src/query/scope';
import type { Losses } from '../losses';
import type { Term } from '../permission';
import { callPermission, isCallable } from './calls';
import type { Client, Rules } from './client';

const idPatterns = (terms: readonly Term[]): Pattern[] =>
  terms
    .flatMap(({ formula, unless }) => [...formula, ...unless].flat())
    .flatMap(({ fact, patterns }) => (fact === 'id' ? patterns : []));

/** `mcp__server`, if the pattern is all of that server's tools. */
function serverOf(pattern: Pattern): string | undefined {
  const { text, isWhole } = literalPrefix(pattern.slice(0, -ANYTHING.length));
  return pattern.endsWith(ANYTHING) && isWhole ? /^(mcp__.+)__$/.exec(text)?.[1] : undefined;
}

/** The tools that may be called at all. What each may touch is for other rules. */
export function toolRules(scope: Scope, client: Client, losses: Losses): Rules {
  const { allow, deny } = callPermission(scope, 'tool', losses);
  const byTarget = deny.filter(({ formula }) => formula.flat().some(({ fact }) => fact === 'target'));
  const targeted = byTarget
    .flatMap(({ formula }) => formula)
    .map((clause) => clause.filter(({ fact }) => fact === 'id'));
  const allows = (id: string): boolean =>
    isCallable(scope, { type: 'tool', id }) &&
    !(
      client['self-contained'].includes(id) &&
      targeted.some((clause) =>
        clause.every(({ patterns, negated }) => patterns.some((each) => matches(each, id)) !== negated),
      )
    );
  const patterns = [...new Set(idPatterns([...allow, ...deny]))];
  const spelled = patterns
    .map(literalPrefix)
    .flatMap(({ text, isWhole }) => (isWhole && /^mcp__[\w-]+$/.test(text) ? [text] : []));
  const servers = patterns.flatMap((pattern) => {
    const server = serverOf(pattern);
    const splits = (other: Pattern): boolean =>
      !literalPrefix(other).isWhole &&
      !intersect(other, pattern).includes(pattern) &&
      intersect(other, pattern).length > 0;
    return server && /^[\w-]+$/.test(server) && allows(`${server}__any`) && !idPatterns(deny).some(splits)
      ? [server]
      : [];
  });
  for (const term of [...allow, ...byTarget]) {
    const isTargeted = term.formula.flat().some(({ fact }) => fact === 'target');
    const isOpen = (pattern: Pattern): boolean =>
      !literalPrefix(pattern).isWhole && !servers.includes(serverOf(pattern) ?? '');
    if (isTargeted) losses.add([term.claim], 'one skill or subagent cannot be singled out, so the tool is denied');
    else if (idPatterns([term]).some(isOpen) || term.formula.some((clause) => clause.every(({ negated }) => negated)))
      losses.add([term.claim], 'an MCP tool is allowed only if a rule names it or its server');
  }
  const known = [...client.readers, ...client.editors, ...client['self-contained'], ...client.others, ...spelled];
  return {
    allow: [...[...client['self-contained'], ...spelled].filter(allows), ...servers],
    deny: known.filter((id) => !allows(id)),
  };
}
