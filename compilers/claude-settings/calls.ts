import type { Entity } from '../../src/query/entity';
import type { Scope } from '../../src/query/scope';
import type { Losses } from '../losses';
import { type Permission, permissionOf, termsOf } from '../permission';

const COUNTED = ['requires', 'max-calls'];

/** Who may call what. Settings keep no record of a session, so a call that depends on one is denied. */
export function callPermission(scope: Scope, type: 'exec' | 'tool', losses: Losses): Permission {
  const { allow, deny } = permissionOf(scope, type, 'allow');
  const claims = COUNTED.flatMap((property) => scope.claims(type, property)).flatMap(({ claim }) =>
    claim.rule ? [claim] : [],
  );
  losses.add(claims, 'settings keep no record of a session, so the call is denied');
  return { allow, deny: [...deny, ...claims.map(termsOf(scope, type))] };
}

export function isCallable(scope: Scope, entity: Entity): boolean {
  const answer = scope.ask(entity);
  return answer.allows('allow') && answer.items('requires').length === 0 && answer.amount('max-calls') === undefined;
}
