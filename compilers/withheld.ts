import type { Answer } from '../src/query/answer';
import type { Context, Facts } from '../src/query/entity';
import type { Policy } from '../src/query/policy';
import type { Scope } from '../src/query/scope';
import type { Disk } from '../src/survey/disk';
import { ACCESS, AS_WRITTEN, type Rights } from './mounts/access';
import { networkReach } from './sandbox';

/**
 * Nobody sees what a command does with a file that it reads. So a sandbox that has an outlet which is closed to a label
 * must not hold that label's sources.
 */
export interface Withheld {
  /** Labels whose files and variables stay out. */
  readonly labels: readonly string[];
  /** Labels whose hosts are refused too. */
  readonly hostLabels: readonly string[];
}

type Outlet = readonly [type: string, property: string];

const NETWORK: Outlet = ['network', 'allow'];
const PATHS: readonly Outlet[] = ['file', 'outside'].flatMap((type) =>
  ['visible', 'editable'].map((property): Outlet => [type, property]),
);

function restrictions(scope: Scope, outlets: readonly Outlet[]): number[] {
  const claims = outlets.flatMap(([type, property]) => scope.claims(type, property));
  return claims.filter(({ claim }) => claim.value !== 'true').map(({ claim }) => claim.id);
}

export function withheldFrom(policy: Policy, context: Context, hasNetwork: boolean): Withheld {
  const scope = policy.under(context);
  const facts = ([context.call].flat()[0] as { facts?: Facts } | undefined)?.facts ?? {};
  const closing = (fact: string, outlets: readonly Outlet[]): string[] => {
    const held = [facts[fact] ?? []].flat();
    return (policy.header.arguments[`call:${fact}`] ?? []).filter((label) => {
      if (held.includes(label) || outlets.length === 0) return false;
      const tainted = policy.under({ ...context, call: { id: '', facts: { ...facts, [fact]: [...held, label] } } });
      const already = restrictions(scope, outlets);
      return restrictions(tainted, outlets).some((id) => !already.includes(id));
    });
  };
  const network = hasNetwork ? [NETWORK] : [];
  const hostLabels = closing('carries', [...network, ...PATHS]);
  return { labels: [...new Set([...hostLabels, ...closing('after', network)])], hostLabels };
}

export function withheldLabel(answer: Answer, { labels }: Withheld): string | undefined {
  return labels.length === 0 ? undefined : answer.items('label').find((label) => labels.includes(label));
}

export function withholding(rights: Rights, withheld: Withheld): Rights {
  return {
    marks: rights.marks,
    judge: (answer, mark) => (withheldLabel(answer, withheld) ? ACCESS.hidden : rights.judge(answer, mark)),
  };
}

export function passingVariables(scope: Scope, names: readonly string[], withheld: Withheld): string[] {
  return names.filter((id) => !withheldLabel(scope.ask({ type: 'env', id }), withheld));
}

export function withheldNotes({ labels }: Withheld): string[] {
  return labels.map((label) => `what is labelled \`${label}\` is hidden, since a command could send it on`);
}

/** For a compiled sandbox, which has the network only if every address is granted. */
export function compiledRights({ policy, scope }: Disk, context: Context): Rights & { readonly withheld: Withheld } {
  const withheld = withheldFrom(policy, context, networkReach(scope) === 'all');
  return { ...withholding(AS_WRITTEN, withheld), withheld };
}
