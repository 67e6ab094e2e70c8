import { dirname } from 'node:path';
import { ancestorsOf } from '../../world/paths';
import { groupBy } from '../system/groups';
import type { Action, Change } from './changes';
import { renamesAmong } from './renames';

/** What the policy is asked about a path. */
export type Attempt = 'read' | 'write' | 'link' | 'delete' | 'make-folder' | 'remove-folder';

/** Why the policy refuses, or undefined if it permits. The path is to be taken as spelled, whatever links lie on it. */
export type Judge = (attempt: Attempt, path: string) => string | undefined;

/** Changes with the same `group` stand or fall together. */
export type Accepted = Change & { readonly group: number };

export interface Refusal {
  readonly change: Change;
  /** Why it is refused, or the refused change that takes it down too. */
  readonly cause: string | Change;
}

export interface Review {
  readonly accepted: readonly Accepted[];
  readonly refused: readonly Refusal[];
}

const ATTEMPTS: Record<Action, Attempt> = {
  create: 'write',
  modify: 'write',
  touch: 'write',
  delete: 'delete',
  'make-folder': 'make-folder',
  'set-mode': 'make-folder',
  'remove-folder': 'remove-folder',
};

/** Numbers the changes so that the two sides of a rename, and all of a removed folder, share a number. */
function groupsOf(changes: readonly Change[], judge: Judge): Map<Change, number> {
  const indexes = new Map(changes.map((change, index) => [change, index]));
  const leaders = changes.map((_, index) => index);
  const leaderOf = (change: Change): number => {
    let index = indexes.get(change) as number;
    while (leaders[index] !== index) index = leaders[index] = leaders[leaders[index] as number] as number;
    return index;
  };
  const join = (left: Change, right: Change): void => {
    leaders[leaderOf(left)] = leaderOf(right);
  };
  const removals = groupBy(
    changes.filter(({ removal }) => removal !== undefined),
    ({ removal }) => removal as string,
  );
  const isReadable = (path: string): boolean => judge('read', path) === undefined;
  const renames = renamesAmong(changes, isReadable);
  const moved = new Set(renames.map(([from]) => from.removal));
  for (const [from, to] of renames) join(from, to);
  for (const [removal, parts] of removals) {
    // Hidden files keep their folders, but unless the folder was being moved, what the command could see may go.
    const unseen = moved.has(removal)
      ? []
      : parts.filter(({ action, path }) => action === 'delete' && !isReadable(path));
    const staying = new Set(unseen.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
    for (const side of groupBy(parts, ({ path }) => staying.has(path)).values()) {
      for (const part of side) join(part, side[0] as Change);
    }
  }
  return new Map(changes.map((change) => [change, leaderOf(change)]));
}

/** For each change, those that cannot happen without it: what goes into a new folder, or takes a deleted one's place. */
function dependentsOf(changes: readonly Change[]): (change: Change) => readonly Change[] {
  const staged = changes.filter(({ source }) => source !== undefined);
  const byPath = groupBy(staged, ({ path }) => path);
  const byParent = groupBy(staged, ({ path }) => dirname(path));
  return ({ action, path, makesWay }) =>
    (makesWay ? byPath.get(path) : action === 'make-folder' && byParent.get(path)) || [];
}

/** New folders that were made only for refused files, or as part of a refused move. */
function needlessFolders(changes: readonly Change[], isRefused: (change: Change) => boolean): Set<Change> {
  const outermost = new Map<string, string>();
  const spoiled = new Set<string | undefined>();
  const needed = new Set<string>();
  for (const change of changes.filter(({ source }) => source !== undefined)) {
    const parent = dirname(change.path);
    if (change.action === 'make-folder') outermost.set(change.path, outermost.get(parent) ?? change.path);
    else if (isRefused(change)) spoiled.add(outermost.get(parent));
    else for (let folder = parent; outermost.has(folder); folder = dirname(folder)) needed.add(folder);
  }
  const isNeedless = ({ path }: Change): boolean => spoiled.has(outermost.get(path)) && !needed.has(path);
  return new Set(changes.filter((change) => change.action === 'make-folder' && isNeedless(change)));
}

/** Decides which of the command's changes reach the real tree. */
export function review(found: readonly Change[], judge: Judge): Review {
  const causes = new Map<Change, string | Change>();
  const changes = found.filter((change) => {
    const cause = judge(change.isLink ? 'link' : ATTEMPTS[change.action], change.path) ?? change.obstacle;
    // Opening a file for writing copies it up. That is no change, but saying so of a hidden file would confirm a guess.
    if (cause !== undefined && change.action === 'touch' && judge('read', change.path) === undefined) return false;
    if (cause !== undefined) causes.set(change, cause);
    return true;
  });
  const groups = groupsOf(changes, judge);
  const members = groupBy(changes, (change) => groups.get(change));
  const dependents = dependentsOf(changes);
  for (const [change, cause] of causes) {
    const group = groups.get(change);
    for (const other of [...(members.get(group) ?? []), ...dependents(change)]) {
      if (!causes.has(other)) causes.set(other, typeof cause === 'string' ? change : cause);
    }
    members.delete(group);
  }
  const needless = needlessFolders(changes, (change) => causes.has(change));
  return {
    accepted: changes
      .filter((change) => !causes.has(change) && !needless.has(change))
      .map((change) => ({ ...change, group: groups.get(change) as number })),
    refused: [...causes].map(([change, cause]) => ({ change, cause })),
  };
}
