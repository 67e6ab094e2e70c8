// How a judged shell call reaches `umwelt run`, and how its outcome comes back. All of it is in the state folder,
// which no agent can see. A ticket holds no text of the command, since that may hold a secret.
import { openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Containment } from '../guard/events';
import { codeOf, Failure } from '../system/failure';
import { entryAt } from '../system/files';
import { makePrivateFolder, workspaceState } from '../system/folders';
import { shellWord } from '../system/text';
import type { Source } from './options';

export interface Ticket {
  readonly source: Source;
  readonly containment: Containment;
}

/** A person may leave a prompt open overnight. */
const LIFETIME_MS = 3 * 24 * 60 * 60 * 1000;

export class Tickets {
  private readonly folder: string;

  /** `state` is one workspace's state folder. */
  constructor(state: string) {
    this.folder = join(state, 'tickets');
  }

  static of(workspace: string): Tickets {
    return new Tickets(workspaceState(workspace));
  }

  issue(ticket: Ticket): string {
    const id = Math.random().toString(36).slice(2, 12);
    if (!entryAt(this.folder)) makePrivateFolder(this.folder);
    writeFileSync(this.path(id), JSON.stringify(ticket), { flag: 'wx', mode: 0o600 });
    return id;
  }

  /** Succeeds once: what a person approved for one call is granted to no other. */
  redeem(id: string): Ticket {
    try {
      renameSync(this.path(id), this.path(id, '.used'));
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      throw new Failure(
        `the ticket \`${id}\` is unknown or used`,
        'run the command itself: the hook puts it in a sandbox',
      );
    }
    return JSON.parse(readFileSync(this.path(id, '.used'), 'utf8'));
  }

  /** A script for the client's shell to source. */
  directoryScript(id: string): string {
    return this.path(id, '.cd');
  }

  recordDirectory(id: string, directory: string): void {
    writeFileSync(this.directoryScript(id), `cd ${shellWord(directory)}\n`);
  }

  recordStatus(id: string, status: number): void {
    writeFileSync(this.path(id, '.status'), String(status));
  }

  /** Undefined if we issued no such ticket. A command that is still running has no status yet. */
  collect(id: string): { readonly status?: number } | undefined {
    if (!entryAt(this.path(id, '.status')))
      return entryAt(this.path(id)) || entryAt(this.path(id, '.used')) ? {} : undefined;
    const status = Number.parseInt(readFileSync(this.path(id, '.status'), 'utf8'), 10);
    for (const suffix of ['.used', '.status', '.cd']) rmSync(this.path(id, suffix), { force: true });
    return { status: Number.isNaN(status) ? undefined : status };
  }

  /** An open file that has no name, so that nothing written to it outlives the processes that hold it. */
  scratchFile(): number {
    const path = join(makePrivateFolder(this.folder), `${process.pid}.scratch`);
    const descriptor = openSync(path, 'a+', 0o600);
    rmSync(path);
    return descriptor;
  }

  /** Exists for as long as the process that keeps a line's background jobs alive should. */
  jobFile(pid: number): string {
    return this.path(String(pid), '.job');
  }

  /** Removes what refused and background calls left behind. */
  sweep(): void {
    for (const name of entryAt(this.folder) ? readdirSync(this.folder) : []) {
      const path = join(this.folder, name);
      if (Date.now() - (entryAt(path)?.mtimeMs ?? 0) > LIFETIME_MS) rmSync(path, { force: true });
    }
  }

  private path(id: string, suffix = ''): string {
    if (!/^\w{1,20}$/.test(id)) throw new Failure(`\`${id.slice(0, 40)}\` is not a ticket`);
    return join(this.folder, id + suffix);
  }
}
