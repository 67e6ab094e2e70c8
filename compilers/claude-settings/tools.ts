import type { Client } from '../../src/effects/catalogue/claude-code';
import { type Clause, holds } from '../../src/patterns/formula';
import { intersect } from '../../src/patterns/intersect';
import { literalPrefix, matches, type Pattern } from '../../src/patterns/pattern';
import type { Scope } from '../../src/query/scope';
import type { Losses } from '../losses';
import type { Permission, Term } from '../permission';
import { callPermission, isCallable } from './calls';
import type { Rules } from './rules';

const idPatterns = (terms: readonly Term[]): Pattern[] =>
  terms
    .flatMap(({ formula, unless }) => [...formula, ...unless].flat())
    .flatMap(({ fact, patterns }) => (fact === 'id' ? patterns : []));

const isSpelled = (pattern: Pattern): boolean => literalPrefix(pattern).isWhole;
const testsTarget = (clause: Clause): boolean => clause.some(({ fact }) => fact === 'target');

/** `mcp__server`, if the pattern is all of that server's tools. */
function serverOf(pattern: Pattern): string | undefined {
  return /^(mcp__[\w-]+)__\.\*$/.exec(pattern)?.[1];
}

/** Whether a wildcard matches some of a server's tools, but not all. */
function splits(wildcard: Pattern, server: Pattern): boolean {
  const shared = isSpelled(wildcard) ? [] : intersect(wildcard, server);
  return shared.length > 0 && !shared.includes(server);
}

function couldName(clause: Clause, id: string): boolean {
  return holds([clause.filter(({ fact }) => fact === 'id')], (_, pattern) => matches(pattern, id));
}

function noteLosses({ allow, deny }: Permission, servers: readonly Pattern[], losses: Losses): void {
  for (const { claim, formula } of [...allow, ...deny]) {
    if (formula.some(testsTarget))
      losses.add([claim], 'one skill or subagent cannot be singled out, so the tool is denied');
  }
  for (const term of allow) {
    const namesNothing = term.formula.some((clause) => clause.every(({ negated }) => negated));
    if (namesNothing || idPatterns([term]).some((pattern) => !isSpelled(pattern) && !servers.includes(pattern))) {
      losses.add([term.claim], 'an MCP tool is allowed only if a rule names it or its server');
    }
  }
}

/** The tools that may be called at all. What each may touch is for other rules. */
export function toolRules(scope: Scope, client: Client, losses: Losses): Rules {
  const permission = callPermission(scope, 'tool', losses);
  const byTarget = permission.deny.flatMap(({ formula }) => formula).filter(testsTarget);
  const isSingledOut = (id: string): boolean =>
    client['self-contained'].includes(id) && byTarget.some((clause) => couldName(clause, id));
  const allows = (id: string): boolean => isCallable(scope, { type: 'tool', id }) && !isSingledOut(id);
  const patterns = [...new Set(idPatterns([...permission.allow, ...permission.deny]))];
  const servers = patterns
    .filter((pattern) => serverOf(pattern) && allows(`${serverOf(pattern)}__any`))
    .filter((server) => !idPatterns(permission.deny).some((other) => splits(other, server)));
  noteLosses(permission, servers, losses);
  const whole = [...client['self-contained'], ...patterns.filter((pattern) => /^mcp__[\w-]+__[\w-]+$/.test(pattern))];
  return {
    allow: [...whole.filter(allows), ...servers.flatMap((pattern) => serverOf(pattern) ?? [])],
    deny: [...client.readers, ...client.editors, ...client.others, ...whole].filter((id) => !allows(id)),
  };
}
