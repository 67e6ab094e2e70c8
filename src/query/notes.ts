import { workspaceState } from '../system/folders';
import type { Policy } from './policy';

/** Where to keep something worked out from a policy, and the key under which it holds for this compile alone. */
export function notePlace(policy: Policy, topic: string, ...dependencies: unknown[]): [file: string, key: string] {
  const { plan, build } = policy.meta('digests');
  return [`${workspaceState(policy.workspace)}/${topic}-${plan}.json`, JSON.stringify([build, ...dependencies])];
}
