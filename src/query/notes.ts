import { join } from 'node:path';
import { shortName, workspaceState } from '../system/folders';
import type { Policy } from './policy';

/** Where to keep something worked out from a policy, and the key under which it holds for this compile alone. */
export function notePlace(policy: Policy, topic: string, ...dependencies: unknown[]): [file: string, key: string] {
  const file = join(
    workspaceState(policy.workspace),
    `${topic}-${shortName(JSON.stringify(policy.stored('plan')))}.json`,
  );
  return [file, JSON.stringify([policy.stored('build'), ...dependencies])];
}
