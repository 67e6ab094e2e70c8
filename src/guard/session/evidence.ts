// Finds the labelled data in what a step is given: files, commits and text.
import { ancestorsOf } from '../../../world/paths';
import type { ReadEffect, Step } from '../../effects/effect';
import { repositoryAt } from '../../effects/repository';
import type { Sighting } from '../../journal/fingerprints';
import { type Evidence, type Inflow, type Labelled, stillLabelled } from '../../journal/graph';
import { type Mark, marksBelow, marksOn, type Source } from '../../journal/labels';
import type { Answer } from '../../query/answer';
import { entryAt } from '../../system/files';
import { filesTouched, touches } from '../reach';
import { headOf } from './contents';
import { blobIdOf, staged, unpublished } from './git';
import type { Setting } from './setting';
import { sourcesAmong, sourcesRead } from './sources';
import { programsOf, realPathOf } from './steps';

/** How much of the files and commits that one call names is searched for labelled text. */
export const MAX_SEARCHED_BYTES = 8 * 2 ** 20;
const MAX_SEARCHED_FILES = 2000;

/** Testing a mark against a tree or a commit may start git. Past so many, the rest are taken to count. */
const MAX_TESTED_MARKS = 32;

/** Labelled data that a step takes in. */
export interface Finding extends Inflow {
  /** It is in a file because an earlier call wrote it there. */
  readonly isMark?: boolean;
  /** Set where its text was found in a file that had no label. `taken` is how the step came by that file. */
  readonly via?: { readonly name: string; readonly taken: Evidence };
}

export function findingsOf(labelled: readonly Labelled[], evidence: Evidence): Finding[] {
  return labelled.map((each) => ({ node: each.node, label: each.label, evidence, isMark: 'path' in each }));
}

/** The marks on a path and on the folders above it. */
function marksAt({ journal }: Setting, path: string): Mark[] {
  return stillLabelled(journal, marksOn(journal, [path, ...ancestorsOf(path)]));
}

/** One mark of each label that passes a test. */
function firstOfEachLabel(marks: readonly Mark[], counts: (mark: Mark) => boolean): Mark[] {
  const found = new Map<string, Mark>();
  for (const [index, mark] of marks.entries()) {
    if (!found.has(mark.label) && (index >= MAX_TESTED_MARKS || counts(mark))) found.set(mark.label, mark);
  }
  return [...found.values()];
}

interface Circumstances {
  /** The line has replaced the file by then, so that only the policy's own label holds. */
  readonly isRewritten?: boolean;
  /** What is read can reach a host or a file, so that it is worth searching a whole tree. */
  readonly escapes?: boolean;
}

/** The search of one call. */
export class Search {
  /** Sources of which more was read than is fingerprinted. */
  readonly partlyKnown: Source[] = [];
  private bytesLeft = MAX_SEARCHED_BYTES;
  private readonly sightings = new Map<string, Sighting[]>();

  constructor(
    private readonly setting: Setting,
    private readonly contained: boolean,
  ) {}

  inFile(effect: ReadEffect, evidence: Evidence, { isRewritten, escapes }: Circumstances = {}): Finding[] {
    const { setting } = this;
    const path = realPathOf(effect);
    if (path === undefined) return [];
    const { sources, isPartial } = sourcesRead(setting, effect, this.contained);
    if (isPartial) this.partlyKnown.push(...sources);
    if (isRewritten) return findingsOf(sources, evidence);
    const findings = findingsOf([...sources, ...marksAt(setting, path), ...this.marksInTree(effect, path)], evidence);
    if (!setting.isReal || setting.fingerprints.isEmpty) return findings;
    for (const file of effect.tree && escapes ? this.filesIn(effect) : [path]) {
      const news = this.sightingsIn(file).filter(({ label }) => !findings.some((each) => each.label === label));
      findings.push(...news.map((each) => ({ ...each, via: { name: setting.nameOf(file), taken: evidence } })));
    }
    return findings;
  }

  /** With `commits`, an earlier step of the line may commit whatever is staged or tracked. */
  inRepository(step: Step, folder: string, commits: boolean): Finding[] {
    const { setting } = this;
    const repository = setting.isReal ? repositoryAt(folder) : undefined;
    if (!repository) return [];
    const tracked: ReadEffect = { kind: 'read', path: repository.root, tree: { git: 'tracked' } };
    const parts = [unpublished(repository, programsOf(step).at(-1)), ...(commits ? [staged(repository)] : [])];
    if (parts.includes(undefined)) return this.inFile(tracked, 'committed');
    const blobs = parts.flatMap((part) => part?.blobs ?? []);
    const paths = new Set(blobs.map(({ path }) => path));
    const files = Array.from(paths, (path) => ({ path, answer: setting.disk.answerAt(path, true) }));
    const places = new Set([...paths].flatMap((path) => [path, ...ancestorsOf(path)]));
    // A mark is on the file as it is now, and an earlier commit of it may be clean.
    const marks = firstOfEachLabel(
      stillLabelled(setting.journal, marksOn(setting.journal, [...places])),
      ({ path }) => {
        const id = blobIdOf(repository, path);
        return id === undefined || blobs.some((blob) => blob.id === id);
      },
    );
    const pending = commits ? this.marksInTree(tracked, repository.root) : [];
    const known = findingsOf([...sourcesAmong(setting, files).sources, ...marks, ...pending], 'committed');
    const text = parts.map((part) => part?.text.slice(0, MAX_SEARCHED_BYTES)).join('\n');
    const sighted = setting.fingerprints.find(text).filter(({ label }) => !known.some((each) => each.label === label));
    return [...known, ...sighted.map((each): Finding => ({ ...each, via: { name: '.git', taken: 'committed' } }))];
  }

  private marksInTree(effect: ReadEffect, root: string): Mark[] {
    const { journal, isReal } = this.setting;
    if (!effect.tree) return [];
    const present = marksBelow(journal, root).filter(({ path }) => !isReal || entryAt(path));
    return firstOfEachLabel(stillLabelled(journal, present), ({ path }) => {
      // No filter on files can tell about a marked folder.
      const tree = entryAt(path)?.isDirectory() ? { git: effect.tree?.git } : effect.tree;
      return touches({ ...effect, tree }, path);
    });
  }

  private *filesIn(effect: ReadEffect): Generator<string> {
    const isVisible = (answer: Answer): boolean => !this.contained || answer.value('visible') !== 'false';
    for (const { path } of filesTouched(this.setting.disk, effect, isVisible)) {
      if (this.sightings.size >= MAX_SEARCHED_FILES || this.bytesLeft <= 0) return;
      yield path;
    }
  }

  private sightingsIn(path: string): Sighting[] {
    if (!this.sightings.has(path)) {
      const bytes = headOf(path, this.bytesLeft);
      this.bytesLeft -= bytes?.length ?? 0;
      this.sightings.set(path, bytes ? this.setting.fingerprints.find(bytes) : []);
    }
    return this.sightings.get(path) as Sighting[];
  }
}
