import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '../system/files';
import { makePrivateFolder } from '../system/folders';
import { type Lock, tryLock, whileLocked } from '../system/lock';
import { apply, copyEntry } from './apply';
import { type Change, changesIn } from './changes';
import { inspect } from './entries';
import { type Judge, type Refusal, type Review, review } from './review';
import { type Layer, makeStage, removeStage, type Stage, type Subtree, stageIn, type Tools } from './stage';

export interface WriteBack {
  /** What reached the real tree; in a dry run, what would have. */
  readonly applied: readonly Change[];
  readonly refused: readonly Refusal[];
  /** The folder that holds the refused files, each under its full path. */
  readonly kept?: string;
}

/** The staged writes of one run. */
interface Staging {
  readonly layers: readonly Layer[];
  /** To be called once every process of the sandbox has gone. */
  finish(judge: Judge): WriteBack;
  /** For a command that never ran. */
  discard(): void;
}

interface Recovery extends WriteBack {
  /** Whether the earlier run was killed in its write-back. If not, its command was, and nothing is applied. */
  readonly resumed: boolean;
}

const KILLED = 'its command was killed';

function stagesFolder(state: string): string {
  return join(state, 'stages');
}

function inTurn<Result>(state: string, work: () => Result): Result {
  return whileLocked(join(makePrivateFolder(state), 'write-back.lock'), work);
}

/** `cp` does the copying where a name is not UTF-8, since a JavaScript string cannot spell it. */
function keep(stage: Stage, refused: readonly Refusal[], { cp }: Tools): string | undefined {
  const kept = join(stage.folder, '../../kept', basename(stage.folder));
  for (const { source, path } of refused.map(({ change }) => change)) {
    if (source === undefined) continue;
    const entry = inspect(source);
    if (entry !== undefined && !entry.isFile() && !entry.isSymbolicLink()) continue;
    const folder = makePrivateFolder(dirname(kept + path));
    if (entry === undefined) {
      spawnSync(cp, ['-PRn', '--', `${dirname(source)}/.`, folder], { stdio: 'ignore' });
    } else {
      rmSync(kept + path, { force: true });
      copyEntry(source, kept + path);
    }
  }
  return existsSync(kept) ? kept : undefined;
}

function carryOut(stage: Stage, decision: Review, tools: Tools): WriteBack {
  const failed = apply(decision.accepted);
  const refused = [...decision.refused, ...failed];
  const kept = keep(stage, refused, tools);
  removeStage(stage);
  const unapplied = new Set(failed.map(({ change }) => change));
  return { applied: decision.accepted.filter((change) => !unapplied.has(change)), refused, kept };
}

function finish(stage: Stage, judge: Judge, tools: Tools): WriteBack {
  const decision = review(changesIn(stage, tools), judge);
  if (stage.dryRun) {
    removeStage(stage);
    return { applied: decision.accepted, refused: decision.refused };
  }
  // The decision is on disk before the first change, so that the next run can carry it out if this one is killed.
  const hasWork = decision.accepted.length > 0;
  writeAtomically(join(stage.folder, 'decision.json'), JSON.stringify(decision), { durable: hasWork });
  return carryOut(stage, decision, tools);
}

/** Prepares overlays for some subtrees. `state` is the workspace's state folder. */
export function beginStaging(state: string, subtrees: readonly Subtree[], tools: Tools, dryRun = false): Staging {
  const name = `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${Math.random().toString(36).slice(2, 8)}`;
  const folder = join(stagesFolder(state), name);
  // Recovery takes any unlocked stage for abandoned, so it must not look between these two steps.
  const alive = inTurn(state, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return tryLock(join(folder, 'alive')) as Lock;
  });
  const last = <Result>(work: () => Result): Result => {
    try {
      return inTurn(state, work);
    } finally {
      alive.release();
    }
  };
  try {
    const stage = makeStage(folder, subtrees, tools, dryRun);
    return {
      layers: stage.layers,
      finish: (judge) => last(() => finish(stage, judge, tools)),
      discard: () => last(() => removeStage(stage)),
    };
  } catch (error) {
    last(() => removeStage(stageIn(folder) ?? { folder, store: folder }));
    throw error;
  }
}

function recoverStage(folder: string, tools: Tools): Recovery | undefined {
  const stage = stageIn(folder);
  const isWhole = stage?.layers.every(({ upper }) => existsSync(upper)) && !existsSync(join(folder, 'done'));
  if (stage === undefined || stage.dryRun || !isWhole) {
    removeStage(stage ?? { folder, store: folder });
    return undefined;
  }
  const decided = join(folder, 'decision.json');
  if (existsSync(decided))
    return { ...carryOut(stage, JSON.parse(readFileSync(decided, 'utf8')), tools), resumed: true };
  const refused = changesIn(stage, tools)
    .filter(({ action }) => action === 'create' || action === 'modify')
    .map((change) => ({ change, cause: KILLED }));
  const outcome = carryOut(stage, { accepted: [], refused }, tools);
  return outcome.kept === undefined ? undefined : { ...outcome, resumed: false };
}

/** Deals with the stages of runs that were killed. */
export function recover(state: string, tools: Tools): Recovery[] {
  return inTurn(state, () =>
    readdirSync(stagesFolder(state)).flatMap((name) => {
      const folder = join(stagesFolder(state), name);
      const abandoned = tryLock(join(folder, 'alive'));
      abandoned?.release();
      try {
        return (abandoned && recoverStage(folder, tools)) ?? [];
      } catch {
        // A stage that cannot be read must not stop every later run, so it is kept as it is.
        const kept = join(makePrivateFolder(join(state, 'kept')), `${name}-stage`);
        renameSync(folder, kept);
        return { applied: [], refused: [], kept, resumed: false };
      }
    }),
  );
}
