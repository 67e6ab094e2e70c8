import type { Catalogue } from './catalogue/spec';
import type { Effect, ExecEffect, Step } from './effect';
import { Files } from './files';
import { Holes, isKnown } from './holes';
import { Budget } from './limits';

export interface Surroundings {
  readonly catalogue: Catalogue;
  readonly workspace: string;
  readonly home: string;
  /** The agent's environment, as far as it is known. Only `PATH` and `TMPDIR` are used. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether a program will not be let run, so that what it would do is not worth a process to find out. */
  readonly forbids?: (program: ExecEffect) => boolean;
}

/** A step while it is being recorded. */
export interface Draft extends Step {
  readonly index: number;
  readonly effects: Effect[];
  readonly data: string[];
  readonly variables: string[];
  opaque: boolean;
  outlet: boolean;
  cwd?: string;
  altered?: boolean;
  background?: boolean;
  repository?: string;
  /** It can succeed though a command that it wraps fails or never runs. */
  hidesStatus: boolean;
}

/** All that the analysis of one call shares. */
export class Scene {
  readonly budget = new Budget();
  readonly holes = new Holes();
  readonly files = new Files(this.budget);
  readonly steps: Draft[] = [];

  constructor(readonly surroundings: Surroundings) {}

  get catalogue(): Catalogue {
    return this.surroundings.catalogue;
  }

  begin(text: string, cwd: string, inputs: readonly number[] = [], needs: readonly number[] = []): Draft {
    const step: Draft = {
      index: this.steps.length,
      text: this.holes.show(text),
      effects: [],
      inputs,
      needs,
      data: [],
      variables: [],
      opaque: false,
      outlet: false,
      hidesStatus: false,
      ...(isKnown(cwd) && { cwd }),
    };
    this.steps.push(step);
    return step;
  }
}
