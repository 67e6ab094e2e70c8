import type { Reach } from '../analysis/meaning';
import type { Step } from '../effects/effect';
import { hasUnknown } from '../guard/session/steps';
import type { PastCall } from './history';
import { hidesWrites } from './traces';

/** The grants that can be narrowed, as `type property`. Any program may read a variable, so `env` is not among them. */
export const OBSERVED = [
  'file visible',
  'file editable',
  'outside visible',
  'outside editable',
  'network allow',
  'exec allow',
  'tool allow',
];

export const grantKind = ({ target, property }: Reach): string => `${target.type} ${property.name}`;

/** The kinds of grant that a call may have used without its effects saying so. */
export function hiddenBy(call: PastCall): string[] {
  if (call.isPartial) return OBSERVED;
  if (call.isExample) return [];
  const commands = call.analysis.steps.filter(({ effects }) => effects.some(({ kind }) => kind === 'exec'));
  const mayDo = (about: 'read' | 'connect'): boolean =>
    commands.some((step) => step.opaque || hasUnknown(step, about, 'code', 'operation', 'program'));
  // Git compares the whole work tree with its index.
  const usesGit = ({ effects }: Step): boolean =>
    effects.some((effect) => 'path' in effect && /\/\.git(?:\/|$)/.test(effect.path));
  const effects = call.analysis.steps.flatMap(({ effects }) => effects);
  return [
    commands.length > 0 && 'outside visible',
    hidesWrites(call) && 'outside editable',
    (mayDo('read') || commands.some(usesGit)) && 'file visible',
    (mayDo('connect') ||
      effects.some((effect) => effect.kind === 'connect' && effect.host.includes('masked.invalid'))) &&
      'network allow',
  ].filter((each) => each !== false);
}
