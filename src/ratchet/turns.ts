import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readFromDisk } from '../load/inputs';
import { replaceText, saveEdited } from '../load/versions';
import { Failure } from '../system/failure';
import { readText, writeAtomically } from '../system/files';
import { makePrivateFolder, workspaceState } from '../system/folders';
import type { Proposal } from './proposal';

interface Turn {
  readonly policy: string;
  readonly before: string;
  readonly after: string;
}

const turnFile = (workspace: string): string => join(workspaceState(workspace), 'last-turn.json');

function lastTurn(workspace: string): Turn | undefined {
  try {
    return JSON.parse(readText(turnFile(workspace)));
  } catch {
    // Missing or damaged, there is nothing to go back to.
    return undefined;
  }
}

/** Writes the policy, after keeping what it replaces. */
export function takeTurn({ present, source }: Proposal, text: string): void {
  const { workspace } = present.policy;
  const turn: Turn = { policy: source.path, before: source.text, after: text };
  makePrivateFolder(workspaceState(workspace));
  writeAtomically(turnFile(workspace), JSON.stringify(turn), { mode: 0o600 });
  saveEdited(present, new Map([[source.path, text]]));
}

/** Puts back the policy that the last review replaced, unless that would lose a later edit. */
export function undoTurn(workspace: string, policy: string): void {
  const turn = lastTurn(workspace);
  if (turn?.policy !== policy)
    throw new Failure('no review has changed this policy, so there is nothing to undo', 'run `umwelt ratchet review`');
  if (readFromDisk(policy) !== turn.after)
    throw new Failure(
      'the policy has changed since the last review, and undoing would lose that',
      'take those edits back first, or restore the policy from git',
    );
  replaceText(policy, turn.before);
  rmSync(turnFile(workspace));
}
