// `umwelt hook`: one event on stdin, one answer on stdout. It is entered without the command-line framework.
import { print, printError } from '../cli/output';
import { MAX_PAYLOAD_BYTES, oversized, parsePayload } from '../guard/agents/payload';
import type { Policy } from '../query/policy';
import { DEADLINE_SECONDS, Overdue } from './deadline';
import { refusal } from './failures';
import { parseHookOptions } from './options';
import { openPolicy, workspaceOf } from './policy';
import { respond } from './respond';

function readInput(): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(() => reject(new Overdue('no whole payload arrived')), DEADLINE_SECONDS * 1000);
    process.stdin.on('error', reject);
    process.stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) reject(oversized());
    });
    process.stdin.on('end', () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks));
    });
  });
}

/** Status 2 with a reason on stderr is the one denial that every client understands, whatever the event was. */
function block(error: unknown): never {
  try {
    printError(refusal(error));
  } finally {
    process.exit(2);
  }
}

async function answer(args: readonly string[]): Promise<void> {
  const options = parseHookOptions(args);
  const payload = parsePayload(await readInput());
  const workspace = workspaceOf(options.source);
  let policy: Policy | undefined;
  const supply = (fresh: boolean): Policy => {
    if (fresh || !policy) policy = openPolicy(options.source, fresh);
    return policy;
  };
  const response = await respond(payload, supply, workspace, options);
  print(JSON.stringify(response.answer));
  if (options.resident)
    (require('./resident') as typeof import('./resident')).startServer({ ...options.source, workspace });
}

export function main(args: readonly string[]): void {
  process.on('uncaughtException', block);
  // A client that is told nothing runs the call, so even an empty event loop must not end in success.
  process.exitCode = 2;
  answer(args).then(() => process.exit(0), block);
}
