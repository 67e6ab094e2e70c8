import { networkReach } from '../../compilers/sandbox';
import type { NetworkAccess } from '../network/access';
import type { Judge } from '../network/route';
import { type Address, formatAddress } from '../patterns/hosts';
import { literalPrefix } from '../patterns/pattern';
import type { Answer } from '../query/answer';
import { whereOf } from '../query/claims';
import type { Scope } from '../query/scope';
import { Failure } from '../system/failure';
import { printable } from '../system/text';
import { systemProgram } from './programs';

/** A set of ports: all but the exceptions, or only them. */
export interface LocalPorts {
  readonly others: boolean;
  readonly exceptions: readonly number[];
}

/** The way out of a sandbox that may reach some hosts, but not all. */
export interface SandboxNetwork extends NetworkAccess {
  /** See `Job.enter`. Empty on macOS. */
  readonly enter: readonly string[];
  readonly localPorts: LocalPorts;
}

export interface NetworkOptions {
  /** The program that makes the namespace. It is only asked for if one is needed. */
  backend(): { readonly name: 'bwrap' | 'nsjail'; readonly path: string } | { readonly name: 'seatbelt' };
  /** Where the policy says `ask`, and a person has said yes for this run. */
  readonly approved?: readonly Address[];
  /** Gets one printable line for each distinct refusal. */
  onRefusal(line: string): void;
}

const PORT_COUNT = 65_535;

function reasonFor(address: string, answer: Answer): string {
  const claim = answer.winner('allow');
  const where = whereOf(claim);
  const verdict = !claim.rule
    ? `${where} allows \`${address}\``
    : claim.value === 'ask'
      ? `${where} wants approval for \`${address}\`, and nobody can be asked from inside a command`
      : `${where} denies \`${address}\``;
  return printable(claim.justification ? `${verdict}: ${claim.justification}` : verdict);
}

export function judgeOf(scope: Scope, approved: readonly Address[] = []): Judge {
  return (host, port) => {
    const id = formatAddress({ host, port });
    const answer = scope.ask({ type: 'network', id });
    const isApproved = approved.some((each) => each.host === host && (each.port ?? port) === port);
    return answer.allows('allow') || (isApproved && answer.value('allow') === 'ask')
      ? undefined
      : reasonFor(id, answer);
  };
}

/** Asks about each port that is spelled out, and one that stands for the rest. Only a pattern on ports needs them all. */
export function localPortsOf(scope: Scope, approved: readonly Address[] = []): LocalPorts {
  const judge = judgeOf(scope, approved);
  const allows = (port: number): boolean => judge('localhost', port) === undefined;
  const atoms = scope.policy.compounds('network').flatMap(({ formula }) => formula.flat());
  const spelled = atoms.flatMap(({ fact, patterns }) => (fact === 'port' ? patterns.map(literalPrefix) : []));
  const named = new Set([...spelled.map(({ text }) => Number(text)), ...approved.map(({ port }) => port ?? 0)]);
  let ordinary = PORT_COUNT;
  while (named.has(ordinary)) ordinary--;
  const others = allows(ordinary);
  const candidates = spelled.every(({ isWhole }) => isWhole) ? [...named] : Array(PORT_COUNT + 1).keys();
  const exceptions = [...candidates].filter((port) => port >= 1 && port <= PORT_COUNT && allows(port) !== others);
  return { others, exceptions: exceptions.sort((left, right) => left - right) };
}

/**
 * Starts the proxy, if the policy needs one. Call it before planning the mounts and await it after: most of the time
 * goes to another process.
 */
export async function networkFor(scope: Scope, options: NetworkOptions): Promise<SandboxNetwork | undefined> {
  const { approved = [], onRefusal } = options;
  const reach = networkReach(scope);
  if (reach === 'all' || (reach === 'none' && approved.length === 0)) return undefined;
  const judge = judgeOf(scope, approved);
  const localPorts = localPortsOf(scope, approved);
  const backend = options.backend();
  if (backend.name === 'seatbelt') {
    const { openLoopbackProxy } = require('../network/access') as typeof import('../network/access');
    return { ...(await openLoopbackProxy({ judge, onRefusal })), enter: [], localPorts };
  }
  const nsenter = systemProgram('nsenter');
  if (!nsenter) throw new Failure('a host allow-list needs `nsenter`, which is not installed', 'install util-linux');
  const { ISOLATING_ARGUMENTS, openNetwork } = require('../network/namespace') as typeof import('../network/namespace');
  const isolate = [backend.path, ...ISOLATING_ARGUMENTS[backend.name]];
  const anyPort = localPorts.others || localPorts.exceptions.length > 0;
  return { ...(await openNetwork({ judge, onRefusal, isolate, nsenter, localPorts: anyPort })), localPorts };
}
