import { ignoresCase } from '../../world/paths';
import { buildDatabase } from '../cascade/database';
import { type Site, sharedVocabulary } from '../cascade/layer';
import { type LoweredLayer, lower } from '../cascade/lower';
import { Problems } from '../language/diagnostic';
import type { Vocabulary } from '../language/vocabulary';
import { Policy } from '../query/policy';
import { homeFolder, shortName } from '../system/folders';
import type { Snapshot } from './approved';
import { describedIn } from './catalogue';
import { Inputs, type TextReader } from './inputs';
import { LayerReader, type PolicyLayer } from './layers';
import type { Plan } from './load';

/** The policies in force, parsed and checked, but not yet in a database. */
export interface Checked {
  readonly own: PolicyLayer;
  /** The policy itself comes first. */
  readonly layers: readonly LoweredLayer[];
  readonly vocabulary: Vocabulary;
  readonly site: Site;
  readonly inputs: Inputs;
  /** The world file's additions to the catalogue. */
  readonly catalogue: ReadonlyMap<string, string>;
}

export interface Compiled extends Checked {
  readonly policy: Policy;
  readonly snapshot: Snapshot;
}

/** Goes on past mistakes, which it leaves in `problems`. `reader` stands in for the disk. */
export function checkSources(plan: Plan, problems: Problems, reader?: TextReader): Checked {
  const { workspace } = plan.location;
  const inputs = new Inputs(workspace, reader);
  inputs.stamp(__filename);
  const site: Site = { workspace, home: homeFolder(), ignoreCase: ignoresCase(workspace), resolve: inputs.resolve };
  const layers = new LayerReader(inputs, problems).all(plan);
  return {
    own: layers[0],
    layers: lower(layers, site, problems),
    vocabulary: sharedVocabulary(layers, problems),
    site,
    inputs,
    catalogue: describedIn(layers, problems),
  };
}

/** The policy without those that enclose it, which its examples know nothing of. */
function alone({ own, layers, vocabulary, site }: Checked, whole: Policy): Policy {
  const kept = layers.map(({ layer }) => layer).filter(({ role }) => role === 'policy' || role === 'protection');
  if (kept.length === layers.length) return whole;
  const problems = new Problems();
  const meta = { digests: { plan: 'alone', build: `${whole.meta('digests').build} alone` } };
  return new Policy(
    buildDatabase(lower(kept, site, problems), vocabulary, site, { meta, catalogue: describedIn([own], problems) }),
  );
}

/** Compiles afresh, in memory. Throws `InvalidPolicy` with every mistake. */
export function compilePolicy(plan: Plan, reader?: TextReader): Compiled {
  const problems = new Problems();
  const checked = checkSources(plan, problems, reader);
  problems.throwIfAny();
  const { own, layers, vocabulary, site, inputs, catalogue } = checked;
  const meta = {
    discover: own.world.discover,
    plan,
    inputs,
    checks: inputs.quickest(),
    digests: { plan: shortName(JSON.stringify(plan)), build: shortName(JSON.stringify([plan, inputs])) },
  };
  const policy = new Policy(buildDatabase(layers, vocabulary, site, { meta, catalogue }));
  const examples = own.sheets.flatMap((sheet) => sheet.examples);
  if (examples.length > 0) {
    (require('./examples') as typeof import('./examples')).checkExamples(alone(checked, policy), examples, problems);
    problems.throwIfAny();
  }
  return { ...checked, policy, snapshot: own.snapshot };
}
