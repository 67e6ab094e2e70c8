import { resolve } from 'node:path';
import { realFolder } from '../../world/paths';
import type { Compiled } from '../load/compile';
import { areCurrent, type Dependencies, readFromDisk } from '../load/inputs';
import { loadPolicy, type Plan, planOf } from '../load/load';
import { inRealFolder } from '../load/locate';
import type { Policy } from '../query/policy';
import { Failure } from '../system/failure';
import type { LoadOptions, PolicySource } from './types';

type Texts = Readonly<Record<string, string | null>>;

function compile(plan: Plan, texts: Texts): Compiled {
  const { compilePolicy } = require('../load/compile') as typeof import('../load/compile');
  return compilePolicy(plan, (path) => (Object.hasOwn(texts, path) ? (texts[path] ?? undefined) : readFromDisk(path)));
}

/** A text stands in for a file of the workspace. */
function placed(source: PolicySource, workspace: string, fallbackName: string): [path: string, Texts] {
  if (typeof source === 'string') return [inRealFolder(resolve(source)), {}];
  if (typeof source?.text !== 'string') throw new Failure('a policy is a path, or `{ text }`');
  const path = inRealFolder(resolve(workspace, source.name ?? fallbackName));
  return [path, { [path]: source.text.replace(/^\ufeff/, '') }];
}

/** A compiled policy with the texts that it came from. Whatever is derived from it uses those, not the disk's. */
export class Sources {
  private constructor(
    readonly policy: Policy,
    /** The texts that were given, and are in no file. */
    private readonly given: Texts,
  ) {}

  static open({ policy: source, world, workspace }: LoadOptions): Sources {
    if (typeof source !== 'object')
      return new Sources(loadPolicy({ policy: source, world, workspace, approved: source === undefined }), {});
    const [policy, given] = placed(source, realFolder(workspace ?? '.'), 'inline.umw');
    return new Sources(compile(planOf({ policy, world, workspace }), given).policy, given);
  }

  get plan(): Plan {
    return this.policy.stored<Plan>('plan');
  }

  private get inputs(): Dependencies {
    return this.policy.stored<Dependencies>('inputs');
  }

  areCurrent(): boolean {
    const texts = Object.entries(this.inputs.texts).filter(([path]) => !Object.hasOwn(this.given, path));
    return areCurrent({ ...this.inputs, texts: Object.fromEntries(texts) });
  }

  within(source: PolicySource): Sources {
    const { plan, inputs } = this;
    const [path, given] = placed(source, plan.location.workspace, `within-${plan.within.length + 1}.umw`);
    if (Object.hasOwn(given, path) && Object.hasOwn(inputs.texts, path))
      throw new Failure(`\`${path}\` is already part of this policy`, 'give the text another `name`');
    const { policy } = compile({ ...plan, within: [...plan.within, path] }, { ...inputs.texts, ...given });
    policy.chosen = this.policy.chosen;
    return new Sources(policy, { ...this.given, ...given });
  }

  /** With its syntax trees, and as it is written, whatever has been approved. */
  parsed(): Compiled {
    return compile({ ...this.plan, approved: false }, this.inputs.texts);
  }
}
