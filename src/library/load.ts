import { Sources } from './sources';
import type { LoadOptions, Policy } from './types';
import { PolicyView } from './view';

/**
 * Finds and compiles a policy, with the machine's limits and self-protection. One that is found, not named, is also
 * held to the version that a person last approved. Throws `InvalidPolicy` with every mistake, or another `Failure`.
 */
export function loadPolicy(options: LoadOptions = {}): Policy {
  return new PolicyView(Sources.open(options), {});
}
