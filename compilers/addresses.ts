import { literalPrefix, type Pattern } from '../src/patterns/pattern';
import type { Claim } from '../src/query/claims';
import type { Scope } from '../src/query/scope';
import type { Losses } from './losses';
import { networkReach } from './sandbox';

/** All ports but the exceptions, or only them. */
export interface PortSet {
  readonly others: boolean;
  readonly exceptions: readonly number[];
}

const LAST_PORT = 65_535;

export function networkGrants(scope: Scope): Claim[] {
  return scope.claims('network', 'allow').flatMap(({ claim }) => (claim.value === 'true' ? [claim] : []));
}

/** For a compiled sandbox, which has no proxy. */
export function loseFilteredHosts(scope: Scope, losses: Losses): void {
  if (networkReach(scope) === 'all') return;
  losses.add(networkGrants(scope), 'a static sandbox cannot filter hosts, so it has no network; `umwelt run` can');
}

/** Every pattern that rules test against one fact of an address. */
export function addressPatterns(scope: Scope, fact: 'host' | 'port'): Pattern[] {
  const atoms = scope.policy.compounds('network').flatMap(({ formula }) => formula.flat());
  return [...new Set(atoms.flatMap((atom) => (atom.fact === fact ? atom.patterns : [])))];
}

/** Asks about each port that is spelled out, and one that stands for the rest. Only a pattern on ports needs them all. */
export function portsWhere(
  scope: Scope,
  allows: (port: number) => boolean,
  alsoNamed: readonly number[] = [],
): PortSet {
  const spelled = addressPatterns(scope, 'port').map(literalPrefix);
  const named = new Set([...spelled.map(({ text }) => Number(text)), ...alsoNamed]);
  let ordinary = LAST_PORT;
  while (named.has(ordinary)) ordinary--;
  const others = allows(ordinary);
  const candidates = spelled.every(({ isWhole }) => isWhole) ? named : Array(LAST_PORT + 1).keys();
  const exceptions = [...candidates].filter((port) => port >= 1 && port <= LAST_PORT && allows(port) !== others);
  return { others, exceptions: exceptions.sort((left, right) => left - right) };
}
