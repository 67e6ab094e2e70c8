// One payload to one answer, for the hook process and the resident server alike.
import type { Reply } from '../guard/agents/adapter';
import type { Fields } from '../guard/agents/payload';
import type { AfterTool, AgentEvent, GuardAnswer } from '../guard/events';
import { type HandleOptions, handle } from '../guard/handle';
import type { Policy } from '../query/policy';
import { codeOf } from '../system/failure';
import { canSandbox } from './availability';
import { Overdue, withinDeadline } from './deadline';
import { refusal } from './failures';
import type { HookOptions } from './options';
import { sandboxedLine } from './sandboxing';
import { Tickets } from './tickets';
import { unwrap } from './unwrap';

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
