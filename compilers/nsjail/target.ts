import { compilePlan } from '../mounts/compiled';
import type { Artifact, TargetInput } from '../target';
import { nsjailConfig } from './config';
import { thisMachine } from './machine';

/** nsjail starts in a third of a second with this many. */
const MAX_MOUNTS = 5000;
const MEMORY_LOSS =
  'nsjail bounds address space, of which Node and the JVM reserve gigabytes; `umwelt run` bounds only data';
const HEADING = [
  'Compiled by umwelt for the tree as it stood. Compile it again when files that the policy restricts come or go.',
];

export function compile(input: TargetInput): Artifact {
  const limitations = { maxMounts: MAX_MOUNTS, placeholders: false, stricterResources: { memory: MEMORY_LOSS } };
  const { plan, report, notes } = compilePlan(input, limitations);
  return { contents: nsjailConfig(plan, thisMachine(), HEADING), report, notes };
}
