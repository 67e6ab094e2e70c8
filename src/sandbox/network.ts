import { type PortSet, portsWhere } from '../../compilers/addresses';
import { networkReach } from '../../compilers/sandbox';
import type { NetworkAccess } from '../network/access';
import type { Judge } from '../network/route';
import { type Address, formatAddress } from '../patterns/hosts';
import type { Answer } from '../query/answer';
import { whereOf } from '../query/claims';
import type { Scope } from '../query/scope';
import { Failure } from '../system/failure';
import { printable } from '../system/text';
import { systemProgram } from './programs';

/** The way out of a sandbox that may reach some hosts, but not all. */
export interface SandboxNetwork extends NetworkAccess {
  /** See `Job.enter`. Empty on macOS. */
  readonly enter: readonly string[];
  readonly localPorts: PortSet;
}

export interface NetworkOptions {
  /** The program that makes the namespace. It is only asked for if one is needed. */
  backend(): { readonly name: 'bwrap' | 'nsjail'; readonly path: string } | { readonly name: 'seatbelt' };
  /** Where the policy says `ask`, and a person has said yes for this run. */
  readonly approved?: readonly Address[];
  /** Hosts with one of these labels are refused: see `Withheld`. */
  readonly withheldLabels?: readonly string[];
  /** Gets one printable line for each distinct refusal. */
  onRefusal(line: string): void;
}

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

export function judgeOf(scope: Scope, { approved = [], withheldLabels = [] }: Partial<NetworkOptions> = {}): Judge {
  return (host, port) => {
    const id = formatAddress({ host, port });
    const answer = scope.ask({ type: 'network', id });
    const isApproved = approved.some((each) => each.host === host && (each.port ?? port) === port);
    if (!answer.allows('allow') && !(isApproved && answer.value('allow') === 'ask')) return reasonFor(id, answer);
    const label = withheldLabels.find((each) => answer.items('label').includes(each));
    return label && printable(`\`${id}\` is labelled \`${label}\`, and this command could send on what it fetches`);
  };
}

/**
 * Starts the proxy, if the policy needs one. Call it before planning the mounts and await it after: most of the time
 * goes to another process.
 */
export async function networkFor(scope: Scope, options: NetworkOptions): Promise<SandboxNetwork | undefined> {
  const { approved = [], withheldLabels = [], onRefusal } = options;
  const reach = networkReach(scope);
  if ((reach === 'all' && withheldLabels.length === 0) || (reach === 'none' && approved.length === 0)) return undefined;
  const judge = judgeOf(scope, options);
  const localPorts = portsWhere(
    scope,
    (port) => judge('localhost', port) === undefined,
    approved.flatMap(({ port }) => port ?? []),
  );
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
