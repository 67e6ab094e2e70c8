// `umwelt hook`: one event on stdin, one answer on stdout. It is a bundle of its own, without the compiler.
import { print, printError } from '../cli/output';
import { parsePayload } from '../guard/agents/payload';
import { refusal } from './failures';
import { readInput } from './input';
import { parseHookOptions } from './options';
import { openPolicy, workspaceOf } from './policy';
import { respond } from './respond';

/** Which way the event took through the code. The launcher adds each new one to its code cache. */
export let route: string | undefined;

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
  const response = await respond(payload, (fresh) => openPolicy(options.source, fresh), workspace, options);
  print(JSON.stringify(response.answer));
  route = response.route;
  if (options.resident)
    (require('./resident') as typeof import('./resident')).startServer({ ...options.source, workspace });
}

export function main(args: readonly string[]): void {
  process.on('uncaughtException', block);
  // A client that is told nothing runs the call, so even an empty event loop must not end in success.
  process.exitCode = 2;
  answer(args).then(() => process.exit(0), block);
}
