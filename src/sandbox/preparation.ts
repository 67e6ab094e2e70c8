import { join } from 'node:path';
import { planNotes } from '../../compilers/mounts/notes';
import type { Plan } from '../../compilers/mounts/plan';
import { type PlanOptions, planSandbox } from '../../compilers/mounts/planner';
import { passingVariables } from '../../compilers/withheld';
import { gitLayout } from '../../world/git';
import { notePlace } from '../query/notes';
import { Names } from '../survey/names';
import { readNote, writeNote } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName } from '../system/folders';
import { observing } from '../system/observer';
import { type Evidence, Recorder, stillHolds } from './evidence';
import { concealedPaths, historyLeak, trackedButHidden } from './git/concealed';
import { type Exclusion, exclusionsFor } from './git/excludes';
import type { Terms } from './terms';

/** All that is worked out about the tree before a sandbox starts. */
export interface Preparation {
  readonly plan: Plan;
  /** The files in git's index that the sandbox hides. */
  readonly tracked: readonly string[];
  readonly exclusions: readonly Exclusion[];
  /** What would surprise someone who starts this sandbox. */
  readonly notes: readonly string[];
  /** Paths that turned out to need hiding, each with the reason. */
  readonly concealed: readonly (readonly [path: string, reason: string])[];
}

function workOut(terms: Terms, options: PlanOptions, concealed: Preparation['concealed'] = []): Preparation {
  const { disk, scope, withheld } = terms;
  const planned = planSandbox(disk, { ...terms.rights, ...options });
  const plan = { ...planned, environment: passingVariables(scope, planned.environment, withheld) };
  const tracked = trackedButHidden(plan, terms);
  const leak = historyLeak(tracked, terms);
  if (leak !== undefined) {
    terms.conceal([leak]);
    return workOut(terms, options, [leak]);
  }
  const unseen = [...concealedPaths(plan), ...plan.placeholders.map(({ path }) => path)];
  return { plan, tracked, exclusions: exclusionsFor(terms, unseen), notes: planNotes(plan, disk), concealed };
}

/**
 * Checking that the tree still looks as it did takes a fraction of the time that planning does, so the last plan for
 * each context is kept with everything that it read.
 */
function usualPreparation(terms: Terms, staging: boolean): Preparation {
  const { policy, key: context } = terms.scope;
  if (terms.hasReadDisk) return workOut(terms, { staging });
  const git = gitLayout(policy.workspace);
  const topic = `sandbox-${shortName(JSON.stringify([context, terms.withheld, staging]))}`;
  const index = git && stampOf(join(git.gitDir, 'index'));
  const note = notePlace(policy, topic, context, terms.exceptions, staging, git, index, Object.keys(process.env));
  const last = readNote<Preparation & { evidence: Evidence }>(...note);
  if (last && stillHolds(last.evidence, policy, new Names(policy.workspace, git))) {
    terms.conceal(last.concealed);
    return last;
  }
  const recorder = new Recorder();
  const preparation = observing(recorder, () => workOut(terms, { staging }));
  const evidence = recorder.evidence(terms.disk.outlines.records);
  if (evidence) writeNote(...note, { ...preparation, evidence });
  return preparation;
}

/** `named` are the folders that the command says it will make or remove. One that is a mount point is staged instead. */
export function prepare(terms: Terms, staging: boolean, named: readonly string[]): Preparation {
  const usual = usualPreparation(terms, staging);
  const { mounts, scaffolds = [] } = usual.plan;
  const remade = named.filter(
    (folder) => scaffolds.includes(folder) || mounts.some(({ kind, path }) => kind === 'writable' && path === folder),
  );
  return staging && remade.length > 0 ? workOut(terms, { staging, remade }, usual.concealed) : usual;
}
