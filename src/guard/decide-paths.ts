import { join } from 'node:path';
import { isWithin, resolvePath } from '../../world/paths';
import { followsLast, type PathEffect, type WriteEffect } from '../effects/effect';
import type { Answer } from '../query/answer';
import { ANY_NAME, type Disk } from '../survey/disk';
import type { Region } from '../survey/survey';
import { entryAt } from '../system/files';
import { type Judgement, judgementOf, strictest } from './decision';
import { filesTouched } from './reach';

const PROPERTIES = { read: 'visible', write: 'editable', delete: 'deletable' } as const;

/** Links that lead somewhere else for the command than they do for us. */
const PER_PROCESS = /^\/(?:proc\/\d+\/(?:task\/\d+\/)?(?:cwd|root|fd\/.*)|dev\/(?:fd|stdin|stdout|stderr))$/;

type Found = Iterable<{ readonly path: string; readonly answer: Answer }>;

/** Outside the workspace, what can be edited can be removed. */
function propertyOf({ kind }: PathEffect, answer: Answer): string {
  return kind === 'delete' && answer.type === 'outside' ? 'editable' : PROPERTIES[kind];
}

function permits(effect: PathEffect, answer: Answer): boolean {
  if (answer.allows(propertyOf(effect, answer))) return true;
  return effect.tree?.committed === true && answer.type === 'file' && answer.allows('visible-in-git');
}

/** Where the entries of a copied tree land. */
function* landings(disk: Disk, effect: WriteEffect, from: string, root: string): Found {
  const isNew = !entryAt(root);
  for (const { relative } of filesTouched(disk, { ...effect, path: from }, () => true)) {
    const path = join(root, relative);
    yield isNew ? { path, answer: disk.answerAt(path, false) } : disk.judge(path);
  }
}

/** The missing paths that rules spell out below a region. A link in its place could supply any of them. */
function* spelledBelow(region: Region<unknown>): Found {
  const children =
    region.kind === 'missing' ? region.asFolder.children : region.kind === 'folder' ? region.children : [];
  for (const child of children) {
    yield child;
    yield* spelledBelow(child);
  }
}

/** The judgement of the path itself, and the entries below it that also count. */
function judgeWhole(disk: Disk, effect: PathEffect): { own: Judgement; below?: Found } {
  const { path, entity, answer } = disk.judge(effect.path, followsLast(effect));
  const own = (found: Answer): Judgement => ({ ...judgementOf(entity, found, propertyOf(effect, found)), path });
  const isFolder = entryAt(path)?.isDirectory();
  if (effect.kind === 'write') {
    const copies = effect.tree && effect.from !== undefined;
    if (effect.folder) return { own: own(disk.answerForNewFolder(path)) };
    if (copies) return { own: own(disk.answerForNewFolder(path)), below: landings(disk, effect, effect.from, path) };
    if (effect.link && !isFolder)
      return { own: own(answer), below: spelledBelow(disk.survey(path, { valueOf: () => 0 })) };
  }
  if (effect.kind === 'delete' && disk.restrictedLinks.has(path) && permits(effect, answer)) {
    return {
      own: { verdict: 'deny', subject: entity, path, reason: 'a restriction reaches its target through this link' },
    };
  }
  if (!isFolder && !effect.tree?.filter) return { own: own(answer) };
  // Changing a folder itself, as `chmod` does, bears on all that it holds.
  const tree = effect.tree ?? (effect.kind === 'write' ? {} : { filter: { maxDepth: 0 } });
  const below = filesTouched(disk, { ...effect, tree }, (found) => !permits(effect, found));
  const property = propertyOf(effect, answer);
  const anything = isFolder ? disk.answerAt(join(path, ANY_NAME), false) : answer;
  return {
    own: {
      verdict: 'allow',
      subject: entity,
      property,
      path,
      ...(permits(effect, anything) && { rule: own(anything).rule }),
    },
    below,
  };
}

/** Judges an effect on a path by all that it would really touch. */
export function judgePath(disk: Disk, effect: PathEffect, contained: boolean): Judgement {
  if (resolvePath(effect.path, '/', followsLast(effect)).links.some((link) => PER_PROCESS.test(link))) {
    return { verdict: contained ? 'allow' : 'ask', reason: 'where it leads depends on the process' };
  }
  const { own, below = [] } = judgeWhole(disk, effect);
  function* others(): Generator<Judgement> {
    for (const { path, answer } of below) {
      if (!permits(effect, answer))
        yield { ...judgementOf(disk.names.own(path), answer, propertyOf(effect, answer)), path };
    }
  }
  // A sandbox masks the hidden files of a tree, so the search can go ahead without them.
  const isMasked = contained && effect.kind === 'read' && own.rule !== undefined && own.verdict === 'allow';
  const judgement = isMasked || own.verdict === 'deny' ? own : strictest(own, others());
  // Where nothing grants `/tmp`, a sandbox has its own.
  const isPrivate =
    contained &&
    judgement.subject?.type === 'outside' &&
    judgement.rule?.tier === 'initial' &&
    isWithin(judgement.path ?? '', '/tmp');
  if (!(effect.possible || isPrivate) || judgement.verdict !== 'deny') return judgement;
  return { ...judgement, verdict: contained ? 'allow' : 'ask' };
}
