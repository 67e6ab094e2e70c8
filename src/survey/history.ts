import { join } from 'node:path';
import { trackedFiles } from '../../world/git';
import { childOf } from '../../world/listing';
import type { Answer } from '../query/answer';
import type { Facts } from '../query/entity';
import { notePlace } from '../query/notes';
import { readNote, writeNote } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName } from '../system/folders';
import { Cursor, type Kind } from './cursor';
import type { Disk } from './disk';

/** The files that git tracks and that cannot freely be read, from the workspace root. */
export interface History {
  /** Those whose rules say `visible-in-git: true`. */
  readonly accepted: readonly string[];
  /** One example each of the others: hidden, and visible only after asking. */
  readonly hidden?: string;
  readonly gated?: string;
}

const UNREADABLE: History = { accepted: [], hidden: '(git could not list its files)' };

function inspect(disk: Disk, tracked: readonly string[]): History {
  const { policy, names } = disk;
  const turningPoints = new Set(names.turningPoints);
  const answers = new Map<Kind, Answer>();
  const history: { accepted: string[]; hidden?: string; gated?: string } = { accepted: [] };
  let folder: string | undefined;
  let cursor: Cursor | undefined;
  for (const file of tracked) {
    const path = childOf(names.workspace, file);
    const slash = path.lastIndexOf('/');
    if (!cursor || slash !== folder?.length || !path.startsWith(folder)) {
      folder = path.slice(0, slash);
      cursor = Cursor.at(policy, names.all(folder || '/'));
    }
    const kind = turningPoints.has(path) ? path : cursor.kindOf(path.slice(slash + 1));
    const answer = answers.get(kind) ?? disk.scope.ask({ ...names.own(path), aliases: names.others(path) });
    answers.set(kind, answer);
    if (answer.allows('visible')) continue;
    if (answer.allows('visible-in-git')) history.accepted.push(file);
    else history[answer.value('visible') === 'ask' ? 'gated' : 'hidden'] ??= file;
  }
  return history;
}

/** Remembered until git's index, the policy, the context or a restricted link changes. */
export function historyOf(disk: Disk): History {
  const { policy, names, scope } = disk;
  if (!names.git) return { accepted: [] };
  const index = stampOf(join(names.git.gitDir, 'index'));
  const [file, key] = notePlace(policy, `history-${shortName(scope.key)}`, scope.key, index, names.turningPoints);
  let history = readNote<History>(file, key);
  if (!history) {
    const tracked = trackedFiles(names.workspace, names.git);
    if (!tracked) return UNREADABLE;
    history = inspect(disk, tracked);
    writeNote(file, key, history);
  }
  return history;
}

export function factsOfHistory({ hidden, gated }: History): Facts {
  return { reveals: hidden, 'reveals-unasked': gated };
}
