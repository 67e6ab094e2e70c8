import type { Context } from '../src/query/entity';
import type { Policy } from '../src/query/policy';
import type { Enforcement } from './report';

export interface TargetInput {
  readonly policy: Policy;
  /** As the user chose it. A sandbox adds its own tool and programs with `sandboxContext`. */
  readonly context: Context;
  /** Whether the result may be wider than the policy where no stricter form exists. Otherwise that is a `Failure`. */
  readonly acceptWeaker: boolean;
}

export interface Artifact {
  readonly contents: string | Uint8Array;
  /** What `--format json` prints, beside the report. By default, the contents. */
  readonly json?: Readonly<Record<string, unknown>>;
  readonly report: readonly Enforcement[];
  /** For stderr, one line each. */
  readonly notes?: readonly string[];
}

/** What `compilers/NAME/target.ts` exports. */
export interface Target {
  compile(input: TargetInput): Artifact;
}
