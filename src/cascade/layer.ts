import type { ResolvedPath } from '../../world/paths';
import type { DeclaredEntity } from '../../world/world';
import type { Fact, Sheet } from '../language/syntax';
import type { Vocabulary } from '../language/vocabulary';

/** `machine` and `protection` hold only limits. Each of the others is a whole policy that cascades alone. */
export type Role = 'policy' | 'approved' | 'within' | 'machine' | 'protection';

/** One of the policies in force, with all that it imports and the facts that it can see. */
export interface Layer {
  readonly role: Role;
  /** The root sheet comes last. */
  readonly sheets: readonly Sheet[];
  readonly vocabulary: Vocabulary;
  readonly facts: readonly Fact[];
  readonly entities: readonly DeclaredEntity[];
  /** The id that is active, by type, unless the question says otherwise. */
  readonly active: Readonly<Record<string, string>>;
}

/** Where the policy is applied. */
export interface Site {
  readonly workspace: string;
  readonly home: string;
  /** Whether the workspace's volume ignores letter case. */
  readonly ignoreCase: boolean;
  readonly resolve: (path: string) => ResolvedPath;
}

export function holdsOnlyLimits(role: Role): boolean {
  return role === 'machine' || role === 'protection';
}
