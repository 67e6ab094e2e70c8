import type { ResolvedPath } from '../../world/paths';
import type { DeclaredEntity } from '../../world/world';
import type { Problems } from '../language/diagnostic';
import type { Fact, Sheet } from '../language/syntax';
import type { EntityType, Property, Vocabulary } from '../language/vocabulary';
import type { PolicyInfo } from '../query/header';

/** `machine` and `protection` hold only limits. Each of the others is a whole policy that cascades alone. */
export type Role = PolicyInfo['role'];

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

/** The words of all layers. Two of them may define a property only if their values can meet. */
export function sharedVocabulary(layers: readonly Layer[], problems: Problems): Vocabulary {
  const types = new Map<string, EntityType>();
  const properties = new Map<string, Property>();
  const scaleOf = ({ syntax, direction, cappedBy }: Property): string => JSON.stringify([syntax, direction, cappedBy]);
  for (const { vocabulary } of layers) {
    for (const [name, type] of vocabulary.types) if (!types.has(name)) types.set(name, type);
    for (const [name, property] of vocabulary.properties) {
      const first = properties.get(name) ?? property;
      properties.set(name, { ...first, types: [...new Set([...first.types, ...property.types])] });
      if (scaleOf(first) === scaleOf(property)) continue;
      problems.report(
        'redefinition',
        property.span,
        `another policy in force defines \`${name}\` differently`,
        'import one definition into both',
      );
    }
  }
  return { types, properties, shorthands: new Map() };
}
