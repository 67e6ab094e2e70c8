import { describeWith } from '../support/programs';
import { BACKENDS } from './backends';
import { checkParity } from './parity';

// PARITY_SEED and PARITY_RUNS choose other worlds, and more of them.
for (const backend of BACKENDS) {
  const body = () =>
    test(
      'is never wider than the cascade, and stricter only where it says so',
      () => checkParity(backend, 40),
      300_000,
    );
  describeWith(backend.programs, backend.name, body, { optional: backend.optional });
}
