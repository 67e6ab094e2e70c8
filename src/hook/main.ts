// `umwelt hook`: one event on stdin, one answer on stdout. It is a bundle of its own, without the compiler.
import { print, printError } from '../cli/output';
import { entriesRead } from '../effects/catalogue/shipped';
import { parsePayload } from '../guard/agents/payload';
import { exitSoon } from '../system/exit';
import { Failure } from '../system/failure';
import { refusal } from './failures';
import { readInput } from './input';
import { parseHookOptions } from './options';
import { openPolicy, workspaceOf } from './policy';
import { startServer } from './resident';
import { type Response, respond } from './respond';

let hasAnswered = false;
let route = '';

/** The ways that the event took through the code. The launcher adds each new one to its code cache. */
export function routes(): string[] {
  return [route, ...entriesRead];
}

/** Status 2 with a reason on stderr is the one denial that every client understands, whatever the event was. */
function block(error: unknown): void {
  hasAnswered = true;
  try {
    printError(refusal(error));
  } catch {
    // The status alone still denies.
  }
  exitSoon(2);
}

async function answer(args: readonly string[], head: Buffer): Promise<void> {
  const options = parseHookOptions(args);
  const payload = parsePayload(readInput(head));
  const workspace = workspaceOf(options.source);
  const send = (response: Response): void => {
    // Two answers would be no JSON, and a client would ignore both.
    if (hasAnswered) throw new Failure('the answer could not be given whole');
    hasAnswered = true;
    print(JSON.stringify(response.answer));
    route = response.route ?? '';
    if (options.resident) startServer({ ...options.source, workspace });
    exitSoon(0);
  };
  await respond(payload, (fresh) => openPolicy(options.source, fresh), workspace, options, send);
}

export function main(args: readonly string[], head: Buffer): void {
  process.on('uncaughtException', block);
  // A client that is told nothing runs the call, so even an empty event loop must not end in success.
  process.exitCode = 2;
  answer(args, head).catch(block);
}
