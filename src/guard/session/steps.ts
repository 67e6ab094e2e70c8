import { resolvePath } from '../../../world/paths';
import {
  type Analysis,
  type Effect,
  type ExecEffect,
  followsLast,
  type PathEffect,
  type Step,
  type UnknownEffect,
  type WriteEffect,
} from '../../effects/effect';

export function effectsOf<Kind extends Effect['kind']>(step: Step, kind: Kind): Extract<Effect, { kind: Kind }>[] {
  return step.effects.filter((effect): effect is Extract<Effect, { kind: Kind }> => effect.kind === kind);
}

/** Wrappers first, then what they run. */
export function programsOf(step: Step): ExecEffect[] {
  return effectsOf(step, 'exec');
}

export function hasUnknown(step: Step, ...about: UnknownEffect['about'][]): boolean {
  return effectsOf(step, 'unknown').some((effect) => about.includes(effect.about));
}

/** Its writes, other than to devices. */
export function fileWrites(step: Step): WriteEffect[] {
  return effectsOf(step, 'write').filter(({ path }) => !path.startsWith('/dev/'));
}

/** Whether it may write files that its effects do not name. */
export function writesUnseen(step: Step): boolean {
  return step.opaque || hasUnknown(step, 'write', 'delete', 'code', 'operation', 'program');
}

export function sends(step: Step): boolean {
  return step.outlet || effectsOf(step, 'connect').length > 0 || hasUnknown(step, 'connect');
}

export function onlyReads(step: Step): boolean {
  return !step.opaque && step.effects.every(({ kind }) => kind !== 'write' && kind !== 'delete' && kind !== 'unknown');
}

/** Undefined for a loop of links, which leads nowhere. */
export function realPathOf(effect: PathEffect): string | undefined {
  try {
    return resolvePath(effect.path, '/', followsLast(effect)).path;
  } catch {
    return undefined;
  }
}

/** The steps that have succeeded if these have. */
export function provedBy({ steps }: Analysis, known: readonly number[]): Set<number> {
  const proved = new Set(known);
  for (const index of proved) for (const earlier of steps[index]?.needs ?? []) proved.add(earlier);
  return proved;
}
