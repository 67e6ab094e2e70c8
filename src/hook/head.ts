// The launcher looks at the start of a payload, to choose the bundle and code cache that suit it. No answer depends on
// the choice.
import { readSync } from 'node:fs';
import { unblockInput } from '../system/internals';

const HEAD_BYTES = 4096;
/** Only the first word of a name counts, so that all MCP tools are one kind. */
const NAMES = /"(?:(?:hook_event_name|tool_?[nN]ame)": ?"|tool(?=Result"))([A-Za-z]{1,24})/g;

/** The kinds that are about to run a shell line. */
export const LINE_KINDS: readonly string[] = ['PreToolUse-Bash-', 'BeforeTool-run-', 'bash--'];

/** What has arrived on standard input by now. Nothing can interrupt a `read` that waits, so no later one will either. */
export function readHead(): Buffer {
  const room = Buffer.allocUnsafeSlow(HEAD_BYTES);
  try {
    unblockInput();
    return room.subarray(0, readSync(0, room, 0, HEAD_BYTES, null));
  } catch {
    // Reading the rest meets the same error, and reports it.
    return room.subarray(0, 0);
  }
}

/** The event and tool that a payload seems to be about, such as `PreToolUse-Edit-`. */
export function kindOf(head: Buffer): string {
  const text = head.toString();
  return `${NAMES.exec(text)?.[1] ?? ''}-${NAMES.exec(text)?.[1] ?? ''}-`;
}
