// What Codex leaves out of a hook's payload, and writes only in its transcript.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Failure } from '../../system/failure';
import { entryAt } from '../../system/files';
import type { Origin } from '../events';
import { type Fields, optionalText } from './payload';

const SYSTEM_SHELL = /^(\/usr)?\/bin\/(ba|da|z)?sh$|^(ba|z)?sh$/;

/** The payload of the transcript's last record that holds `mark`. Within JSON strings quotes are escaped, so none can fake one. */
function lastRecord(transcript: string | undefined, mark: string): Fields | undefined {
  if (!transcript || !entryAt(transcript)?.isFile()) return undefined;
  const descriptor = openSync(transcript, 'r');
  try {
    const { size } = fstatSync(descriptor);
    for (let length = 1 << 16; ; length *= 8) {
      const tail = Buffer.allocUnsafe(Math.min(length, size));
      readSync(descriptor, tail, 0, tail.length, size - tail.length);
      const found = tail.lastIndexOf(mark);
      const start = found < 0 ? 0 : tail.lastIndexOf('\n', found) + 1;
      if (start === 0 && tail.length < size) continue;
      const end = tail.indexOf('\n', found);
      return found < 0 || end < 0 ? undefined : JSON.parse(tail.toString('utf8', start, end)).payload;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Ours cannot start inside the client's, which keeps the state folder read-only. */
export function hasOwnSandbox({ transcript }: Origin): boolean {
  const type = optionalText(lastRecord(transcript, '"sandbox_policy":{')?.sandbox_policy, 'type');
  return type === 'read-only' || type === 'workspace-write';
}

/** The model may name any program as the shell for its line, and the payload leaves that out. It would run unsandboxed. */
export function refuseOddShell({ transcript }: Origin, callId: string | undefined): void {
  const record = lastRecord(transcript, `"call_id":${JSON.stringify(callId)}`);
  const shell = optionalText(JSON.parse(optionalText(record, 'arguments') ?? '{}'), 'shell');
  if (shell === undefined || SYSTEM_SHELL.test(shell)) return;
  throw new Failure(`\`${shell}\` is not one of the system's shells`, 'have the agent leave `shell` out of the call');
}
