import { type Inquiry, isGrant } from '../inquiry';
import type { Reach } from '../meaning';
import { about, type Finding, settingOf } from './finding';
import { type Abilities, type Ability, toolCan } from './tools';

const ADVICE: Readonly<Record<Ability, readonly [what: string, tool: string]>> = {
  read: ['read files', 'Read'],
  write: ['change files', 'Edit'],
  connect: ['reach a host', 'WebFetch'],
  run: ['run programs', 'Bash'],
};

const NEEDS: Readonly<Record<string, Ability>> = {
  visible: 'read',
  editable: 'write',
  'network allow': 'connect',
  'exec allow': 'run',
  'env allow': 'run',
};

export function unusableGrants(inquiry: Inquiry, claims: readonly Reach[], abilities: Abilities): Finding[] {
  const needOf = ({ target, property }: Reach): Ability | undefined =>
    NEEDS[property.name] ?? NEEDS[`${target.type} ${property.name}`];
  const grants = claims.filter((claim) => isGrant(claim) && Object.hasOwn(ADVICE, needOf(claim) ?? ''));
  const { meaning, universe } = inquiry;
  // A policy that says nothing of tools may well be meant for `umwelt run` alone.
  if (!meaning.own.claims.some(({ target }) => target.type === 'tool')) {
    const help = 'add `tool.builtin { allow: true; }`, unless the policy is only for a sandbox';
    return grants.slice(0, 1).map(({ statement }) => ({
      ...about(statement, 'unusable-grant', 'no rule allows a tool, so an agent can use none of these grants', help),
      severity: 'note',
    }));
  }
  // Only the context bears on this, and most grants share theirs.
  const known = new Map(Object.keys(ADVICE).map((ability) => [ability, new Map<unknown, boolean>()]));
  return grants.flatMap((claim) => {
    const { statement, context } = claim;
    const ability = needOf(claim) as Ability;
    const isUnusable = known.get(ability) as Map<unknown, boolean>;
    if (!isUnusable.has(context)) {
      const found = universe.find('tool', context, meaning.toolIsUsable, toolCan(ability, abilities, inquiry));
      isUnusable.set(context, found === 'none');
    }
    if (!isUnusable.get(context)) return [];
    const [what, tool] = ADVICE[ability];
    const message = `${settingOf(statement)} is of no use to an agent: no tool that can ${what} is allowed where it applies`;
    const finding = about(
      statement,
      'unusable-grant',
      message,
      `allow one, as in \`tool#${tool} { allow: true; }\`, or remove the grant`,
    );
    return [{ ...finding, span: statement.declaration.span }];
  });
}
