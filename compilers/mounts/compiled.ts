import { Disk } from '../../src/survey/disk';
import { loseFilteredHosts } from '../addresses';
import { Losses } from '../losses';
import type { Enforcement } from '../report';
import { sandboxContext, waitingModes } from '../sandbox';
import type { TargetInput } from '../target';
import { compiledRights, passingVariables, withheldNotes } from '../withheld';
import { addNarrowings, planNotes } from './notes';
import type { Plan } from './plan';
import { type PlanOptions, planSandbox } from './planner';

interface Limitations extends Pick<PlanOptions, 'maxMounts' | 'placeholders'> {
  /** By property: why the back end bounds a resource more strictly than the policy does. */
  readonly stricterResources?: Readonly<Record<string, string>>;
}

interface CompiledPlan {
  readonly plan: Plan;
  readonly report: readonly Enforcement[];
  readonly notes: readonly string[];
}

/** The plan of a sandbox that will start with nothing of umwelt's beside it. */
export function compilePlan(
  input: TargetInput,
  { stricterResources = {}, ...options }: Limitations = {},
): CompiledPlan {
  const { policy, acceptWeaker } = input;
  const context = sandboxContext(input.context);
  const disk = Disk.open(policy, context);
  const { scope } = disk;
  const { withheld, ...rights } = compiledRights(disk, context);
  const planned = planSandbox(disk, { ...rights, ...options, acceptWeaker });
  const plan = { ...planned, environment: passingVariables(scope, planned.environment, withheld) };
  const losses = new Losses();
  addNarrowings(plan, losses);
  loseFilteredHosts(scope, losses);
  for (const [property, detail] of Object.entries(stricterResources)) {
    const claims = scope.claims('resource', property).map(({ claim }) => claim);
    losses.add(claims, detail);
  }
  return {
    plan,
    report: losses.report(scope, ['file', 'outside', 'env', 'network', 'resource']),
    notes: [...waitingModes(policy, input.context), ...planNotes(plan, disk), ...withheldNotes(withheld)],
  };
}
