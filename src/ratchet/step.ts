import type { Reach } from '../analysis/meaning';
import type { Revision } from '../analysis/rewrite';
import type { Area } from './areas';

/** One tightening. Any choice of them may be applied. */
export interface Step {
  readonly kind: 'narrow' | 'drop' | 'limit';
  readonly grant: Reach;
  /** The rules as they read before and after, without their other selectors and declarations. */
  readonly before: string;
  readonly after: readonly string[];
  readonly areas: readonly Area[];
  /** How many calls were made while the grant's context held. */
  readonly calls: number;
  readonly revision?: Revision;
  /** A rule for the end of the policy. */
  readonly appendix?: string;
}

export function ruleOf(selectors: readonly string[], property: string, value = 'true'): string {
  return `${selectors.join(', ')} { ${property}: ${value}; }`;
}
