import type { Answer } from '../query/answer';
import { whereOf } from '../query/claims';

/** From the least that an agent may do with a path to the most. */
export const ACCESS = [
  'hidden',
  'ask to read',
  'read',
  'ask to edit',
  'edit, no delete',
  'ask to delete',
  'edit',
] as const;

export type Access = (typeof ACCESS)[number];

const STEPS = [
  ['visible', 'hidden', 'ask to read'],
  ['editable', 'read', 'ask to edit'],
  ['deletable', 'edit, no delete', 'ask to delete'],
] as const;

/** What may be done with a file, and where the rule is that says so. */
export function accessOf(answer: Answer): { access: Access; rule?: string } {
  const { properties } = answer.policy.typeInfo(answer.type);
  const ruleFor = (...names: string[]): string | undefined => {
    const claim = names.map((name) => answer.winner(name)).find(({ rule }) => rule);
    return claim?.policy.role === 'protection' ? 'self-protection' : claim && whereOf(claim);
  };
  for (const [property, refused, asked] of STEPS) {
    if (!properties.includes(property) || answer.allows(property)) continue;
    return { access: answer.value(property) === 'ask' ? asked : refused, rule: ruleFor(property, 'visible') };
  }
  return { access: 'edit', rule: ruleFor('editable') };
}
