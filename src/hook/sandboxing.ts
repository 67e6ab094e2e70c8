import type { Analysis } from '../effects/effect';
import type { BeforeTool, Containment } from '../guard/events';
import { programsOf } from '../guard/session/steps';
import { Failure } from '../system/failure';
import { launcherFor } from './launcher';
import type { HookOptions } from './options';
import { mayChangeDirectory, redirectsIn, rewrite } from './rewrite';
import { Tickets } from './tickets';

/** Issues a judged shell call's ticket, and gives the line that redeems it. */
export function sandboxedLine(
  event: BeforeTool,
  { context, ...rest }: Containment,
  analysis: Analysis,
  workspace: string,
  options: HookOptions,
): string {
  const line = event.call.input.command as string;
  const tickets = Tickets.of(workspace);
  const ticket = tickets.issue({
    source: { ...options.source, workspace },
    // `run` works the programs out again, so that their arguments are never stored.
    containment: { ...rest, context: { ...context, exec: undefined } },
  });
  const follows = options.adapter.keepsDirectory && mayChangeDirectory(line);
  const directoryScript = follows ? tickets.directoryScript(ticket) : undefined;
  const redirected = options.adapter.judgesRedirects && /<|>(?!&|\s*\/dev\/null)/.test(line);
  const redirects = redirected ? redirectsIn(line, analysis) : undefined;
  const command = rewrite({
    redirects,
    launcher: launcherFor(options.adapter, workspace),
    ticket,
    line,
    commands: analysis.steps.flatMap(programsOf).map(({ argv }) => argv),
    directoryScript,
  });
  if (command === undefined) throw new Failure('the line runs too many commands', 'put them in a script');
  return command;
}
