import type { Inquiry } from '../inquiry';
import type { Reach } from '../meaning';
import { about, type Finding, settingOf } from './finding';
import { type Abilities, toolCan } from './tools';

const HOOK_EVENT = 'after-change';
const ONLY_FOR_COMMANDS = ['exec', 'env', 'resource'];

export function unenforcedRule(
  [claim]: readonly [Reach, ...Reach[]],
  inquiry: Inquiry,
  abilities: Abilities,
): Finding | undefined {
  const { target, conditions, statement } = claim;
  const unenforced = (reason: string, help: string): Finding =>
    about(statement, 'unenforced-rule', `nothing enforces ${settingOf(statement)} here: ${reason}`, help);
  if (target.type === 'hook' && inquiry.isImpossible(claim, inquiry.universe.target('hook').hasId([HOOK_EVENT])))
    return unenforced('no event starts this hook', `write \`hook[event="${HOOK_EVENT}"]\``);
  if (
    ONLY_FOR_COMMANDS.includes(target.type) &&
    conditions.some(({ type }) => type === 'tool') &&
    inquiry.isImpossible(claim, toolCan('run', abilities, inquiry))
  )
    return unenforced(
      `\`${target.type}\` is about commands, and this tool runs none`,
      'use `tool#Bash` as the context, or none',
    );
  return undefined;
}
