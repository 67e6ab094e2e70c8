// Files take on the labels of the call that writes them, and lose them when rewritten from clean data.

import { join, relative } from 'node:path';
import { isWithin } from '../../../world/paths';
import type { Analysis, Step } from '../../effects/effect';
import { addNode, type Labelled, stillLabelled } from '../../journal/graph';
import { clearMark, type Mark, marksBelow, marksOn, setMark } from '../../journal/labels';
import { MASK } from '../../journal/redact';
import { entryAt, stampOf } from '../../system/files';
import { addTo } from '../../system/groups';
import { isGitData } from './changes';
import { changedSince, filesBelow } from './contents';
import type { Flow } from './flow';
import type { Moment, Setting } from './setting';
import { effectsOf, fileWrites, provedBy, realPathOf, writesUnseen } from './steps';

/** Past so many files, the folder that holds them is marked instead. */
const MAX_FILES_PER_FOLDER = 200;

/** A mark, with the state of its file before the call. */
interface Stamped extends Mark {
  readonly stamp: string;
}

/** What a call's result will do to the marks. */
export interface MarkPlan {
  /** `isNew` if the call put the label there. */
  readonly sets: (Stamped & { readonly isNew: boolean })[];
  /**
   * On files that it wholly rewrites. `isProved` if its success means that it did; `isSole` if nothing else in it
   * could have touched the file.
   */
  readonly clears: (Stamped & { readonly isProved: boolean; readonly isSole: boolean })[];
  /** Folders in which it may write anything, with the data that it would write. */
  readonly folders: { readonly path: string; readonly data: readonly Labelled[] }[];
  readonly deleted: string[];
}

/** A path that itself holds labelled text cannot be stored, and whatever names it carries the label anyway. */
function markable(setting: Setting, path: string | undefined): path is string {
  return (
    path !== undefined &&
    !/^\/(?:dev|proc)\/(?!shm\/)/.test(path) &&
    !isGitData(path) &&
    setting.storable(path) !== MASK
  );
}

export function newMark(setting: Setting, moment: Moment, path: string, from: Labelled): Mark {
  const name = setting.nameOf(path);
  const node = addNode(setting.journal, { ...moment, kind: 'file', name }, [{ ...from, evidence: 'written' }]);
  return { path, label: from.label, node };
}

/** Marks what the call writes at once, so that a call that overlaps it finds the labels there. */
export function planMarks(
  setting: Setting,
  moment: Moment,
  analysis: Analysis,
  flow: Flow,
  data: readonly Labelled[][],
): MarkPlan {
  const { journal } = setting;
  const plan: MarkPlan = { sets: [], clears: [], folders: [], deleted: [] };
  const proved = provedBy(analysis, analysis.proves);
  const isSole = analysis.steps.flatMap(fileWrites).length === 1 && !analysis.steps.some(writesUnseen);

  const planWrite = (step: Step, index: number, path: string, isWhole: boolean): void => {
    const stamp = stampOf(path);
    const marks = stillLabelled(journal, marksOn(journal, [path]));
    const isEdit = effectsOf(step, 'read').some((read) => realPathOf(read) === path);
    const replaces = !isEdit && (isWhole || (setting.isReal && stamp === 'absent'));
    if (replaces) plan.clears.push(...marks.map((mark) => ({ ...mark, stamp, isProved: proved.has(index), isSole })));
    for (const from of data[index] ?? []) {
      const old = marks.find(({ label }) => label === from.label);
      // An edit keeps the mark that it found, or a file's proof would grow with each one.
      // A write that may come after its result needs its own, which no earlier call can withdraw.
      const mark = old && !replaces && !step.background ? old : newMark(setting, moment, path, from);
      if (!old) setMark(journal, mark);
      plan.sets.push({ ...mark, stamp, isNew: !old });
    }
  };

  for (const [index, step] of analysis.steps.entries()) {
    const own = data[index] ?? [];
    for (const effect of effectsOf(step, 'write')) {
      const path = realPathOf(effect);
      if (effect.folder || !markable(setting, path)) continue;
      if (!entryAt(path)?.isDirectory()) planWrite(step, index, path, !!effect.whole && !effect.possible);
      else if (own.length > 0) plan.folders.push({ path, data: own });
    }
    const carried = own.filter(
      ({ label }) => flow.steps[index]?.carries.includes(label) && setting.watched('carries').includes(label),
    );
    if (carried.length > 0 && flow.steps[index]?.writesUnnamed)
      plan.folders.push({ path: setting.policy.workspace, data: carried });
    for (const path of effectsOf(step, 'delete').map(realPathOf)) if (markable(setting, path)) plan.deleted.push(path);
  }
  return plan;
}

/** The files below a folder that pass a test, or for each entry of it that holds too many, that entry. */
function placesBelow(folder: string, isWanted: (path: string) => boolean): string[] {
  const byEntry = new Map<string, string[]>();
  for (const path of filesBelow(folder)) {
    if (isWanted(path)) addTo(byEntry, join(folder, relative(folder, path).split('/')[0] as string), path);
  }
  return [...byEntry].flatMap(([entry, paths]) => (paths.length > MAX_FILES_PER_FOLDER ? [entry] : paths));
}

function isUntouched({ path, stamp }: Stamped): boolean {
  return stampOf(path) === stamp;
}

/** Takes back the marks that a call put on files that it has not touched. */
export function withdrawMarks({ journal }: Setting, { sets }: MarkPlan): void {
  for (const mark of sets) if (mark.isNew && isUntouched(mark)) clearMark(journal, mark);
}

/** How a call ended, and when it began. */
interface Ending {
  readonly began: number;
  readonly succeeded: boolean;
  readonly failed: boolean;
}

/** Looks at the disk now, and returns the work to do on the journal. */
export function settleMarks(setting: Setting, moment: Moment, plan: MarkPlan, ending: Ending): () => void {
  const { journal, isReal } = setting;
  const below = (folder: string, isWanted: (path: string) => boolean): string[] =>
    isReal ? placesBelow(folder, isWanted).filter((path) => markable(setting, path)) : [];

  const rewritten = plan.clears.filter(
    (mark) => (mark.isProved && ending.succeeded) || (mark.isSole && !isUntouched(mark)),
  );
  const unwritten = plan.sets.filter((mark) => ending.failed && isUntouched(mark));
  const copiedTrees = plan.sets.filter(({ path }) => entryAt(path)?.isDirectory());
  const sets = plan.sets.filter((mark) => !unwritten.includes(mark) && !copiedTrees.includes(mark));
  const copies = copiedTrees.flatMap((mark) => below(mark.path, () => true).map((path) => ({ ...mark, path })));
  const unnamed = plan.folders.flatMap(({ path: folder, data }) =>
    below(folder, (path) => changedSince(path, ending.began)).flatMap((path) => data.map((from) => ({ path, from }))),
  );
  const isGone = ({ path }: Mark): boolean =>
    isReal ? !entryAt(path) : plan.deleted.some((each) => isWithin(path, each));

  return () => {
    const deleted = plan.deleted
      .flatMap((path) => [...marksOn(journal, [path]), ...marksBelow(journal, path)])
      .filter(isGone);
    const withdrawn = [...unwritten, ...copiedTrees].filter(({ isNew }) => isNew);
    for (const mark of [...rewritten, ...withdrawn, ...deleted]) clearMark(journal, mark);
    for (const mark of [...sets.filter((each) => !deleted.some(({ path }) => path === each.path)), ...copies])
      setMark(journal, mark);
    for (const { path, from } of unnamed) setMark(journal, newMark(setting, moment, path, from));
  };
}
