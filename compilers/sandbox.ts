import { literalPrefix } from '../src/patterns/pattern';
import { type Context, NONE, UNKNOWN } from '../src/query/entity';
import type { Policy } from '../src/query/policy';
import type { Scope } from '../src/query/scope';
import type { Resources } from './mounts/plan';

// What every sandbox back end asks of a policy, apart from paths.

/** A sandbox's tool is `Bash`, and unless the caller knows its programs, they could be any. */
export function sandboxContext(context: Context): Context {
  return { tool: 'Bash', exec: UNKNOWN, ...context };
}

/** The variables that rules spell out, and those that are set now. */
export function knownVariables({ policy }: Scope): string[] {
  const patterns = policy.compounds('env').flatMap(({ formula }) => formula.flat().flatMap((atom) => atom.patterns));
  const spelled = patterns.map(literalPrefix).flatMap(({ text, isWhole }) => (isWhole ? text : []));
  return [...new Set([...spelled, ...Object.keys(process.env)])].sort();
}

export function allowedVariables(scope: Scope): string[] {
  return knownVariables(scope).filter((id) => scope.ask({ type: 'env', id }).allows('allow'));
}

/** `all` only if a bare `network` grant stands in every policy and nothing takes from it. */
export function networkReach(scope: Scope): 'none' | 'some' | 'all' {
  const claims = scope.claims('network', 'allow').map(({ claim }) => claim);
  if (!claims.some(({ value }) => value === 'true')) return 'none';
  const bare = scope.policy
    .compounds('network')
    .filter(({ formula }) => formula[0]?.length === 0)
    .map(({ id }) => id);
  const passesEverywhere = (matched: readonly number[]): boolean =>
    scope.answerFor('network', JSON.stringify(matched)).allows('allow');
  const restrictions = claims.filter(({ value }) => value !== 'true').map(({ compound }) => compound);
  return passesEverywhere(bare) && passesEverywhere([...new Set([...bare, ...restrictions])]) ? 'all' : 'some';
}

export function resourcesOf(scope: Scope): Resources {
  const answer = scope.ask({ type: 'resource', id: '' });
  const seconds = (property: string): number | undefined => {
    const milliseconds = answer.amount(property);
    return milliseconds === undefined ? undefined : milliseconds / 1000;
  };
  return {
    memory: answer.amount('memory'),
    cpuTime: seconds('cpu-time'),
    wallTime: seconds('wall-time'),
    maxFds: answer.amount('max-fds'),
    maxProcs: answer.amount('max-procs'),
    tmpfs: answer.amount('tmpfs'),
  };
}

/** A note for when rules wait for a mode and none is active. */
export function waitingModes(policy: Policy, context: Context): string[] {
  const own = policy.header.policies[0];
  const active = context.mode ?? policy.chosen.mode ?? own?.active.mode ?? NONE;
  const modes = policy.knownIds('mode').filter((id) => id !== NONE);
  if (active !== NONE || modes.length === 0 || !own?.contextTypes.includes('mode')) return [];
  return [`no mode is active, so rules that wait for one do not apply; choose with \`--mode\` (${modes.join(', ')})`];
}
