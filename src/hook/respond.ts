// One payload to one answer, for the hook process and the resident server alike.
import type { Analysis } from '../effects/effect';
import type { Reply } from '../guard/agents/adapter';
import type { Fields } from '../guard/agents/payload';
import type { AfterTool, AgentEvent, BeforeTool, Containment, GuardAnswer } from '../guard/events';
import { type HandleOptions, handle } from '../guard/handle';
import { programsOf } from '../guard/session/steps';
import type { Policy } from '../query/policy';
import { codeOf, Failure } from '../system/failure';
import { canSandbox } from './availability';
import { Overdue, withinDeadline } from './deadline';
import { refusal } from './failures';
import { launcherFor } from './launcher';
import type { HookOptions } from './options';
import { mayChangeDirectory, redirectsIn, rewrite, unwrap } from './rewrite';
import { Tickets } from './tickets';

/** Gives the policy in force, compiled anew if `fresh`. */
export type PolicySupplier = (fresh: boolean) => Policy;

/** The call as the agent made it, with the status that its sandbox saw. */
function asWritten(event: AfterTool, workspace: string): AfterTool {
  const { command } = event.call.input;
  const wrapped = typeof command === 'string' ? unwrap(command) : undefined;
  const outcome = wrapped && Tickets.of(workspace).collect(wrapped.ticket);
  if (!outcome) return event;
  const call = { ...event.call, input: { ...event.call.input, command: wrapped.line } };
  return { ...event, call, exitStatus: outcome.status, failed: event.failed || Boolean(outcome.status) };
}

function sandboxedLine(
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

function capturing(policy: Policy): HandleOptions['runContained'] {
  return (...args) => (require('./contained') as typeof import('./contained')).runCapturing(policy, ...args);
}

/** The guard's verdict. Where `sandbox` is false, or none can start, shell calls are judged by their text alone. */
export function judge(
  event: AgentEvent,
  supply: PolicySupplier,
  { sandbox, observe }: Pick<HookOptions, 'sandbox' | 'observe'>,
): GuardAnswer | Promise<GuardAnswer> {
  const attempt = (policy: Policy): GuardAnswer | Promise<GuardAnswer> => {
    const mayContain = event.kind === 'after-tool' || (event.kind === 'before-tool' && event.sandboxed);
    const contains = mayContain && sandbox && !observe && canSandbox(policy.workspace);
    const runContained = contains ? capturing(policy) : undefined;
    return handle(event.kind === 'before-tool' ? { ...event, sandboxed: contains } : event, {
      policy,
      observe,
      runContained,
    });
  };
  try {
    return attempt(supply(false));
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_CORRUPT')) throw error;
    return attempt(supply(true));
  }
}

function replyTo(
  event: AgentEvent,
  supply: PolicySupplier,
  workspace: string,
  options: HookOptions,
): Reply | Promise<Reply> {
  if (event.kind === 'session-start') Tickets.of(workspace).sweep();
  if (event.kind !== 'before-tool')
    return judge(event.kind === 'after-tool' ? asWritten(event, workspace) : event, supply, options);
  // Only `after-change` commands are waited for.
  const answer = judge(event, supply, options) as GuardAnswer;
  const { containment, analysis } = answer;
  if (!containment || !analysis) return answer;
  return { ...answer, command: sandboxedLine(event, containment, analysis, workspace, options) };
}

export interface Response {
  /** For the client, as JSON. */
  readonly answer: object;
  /** Work was cut short, so this process must answer nothing more. */
  readonly isOverdue?: boolean;
  /** The client, and the kind of event and of answer. */
  readonly route?: string;
}

/**
 * Throws only if the payload is malformed. Any other fault is answered with a denial. The answer is sent before the
 * deadline's watchdog is stopped, which takes a while; so if sending fails or is cut short, a denial is sent after it.
 */
export async function respond(
  payload: Fields,
  supply: PolicySupplier,
  workspace: string,
  options: HookOptions,
  send: (response: Response) => void,
): Promise<void> {
  const exchange = options.adapter.read(payload, workspace);
  if (!exchange) return send({ answer: {} });
  const { event } = exchange;
  const sendReply = (reply: Reply): void =>
    send({ answer: exchange.answer(reply), route: `${event.agent} ${event.kind} ${reply.decision}` });
  try {
    await withinDeadline(() => {
      const reply = replyTo(event, supply, workspace, options);
      return reply instanceof Promise ? reply.then(sendReply) : sendReply(reply);
    });
  } catch (error) {
    // A person must be able to change their settings while the policy is broken.
    if (event.kind === 'config-change' && !event.disablesGuard) return send({ answer: {} });
    const answer = exchange.answer({ decision: 'deny', broken: true, message: refusal(error, event.kind) });
    send({ answer, isOverdue: error instanceof Overdue });
  }
}
