// The server's own two requests, for agents that have no adapter.
import { resolve } from 'node:path';
import type { ToolCall } from '../effects/effect';
import { type Fields, object, optionalText, text } from '../guard/agents/payload';
import type { AgentEvent, Origin } from '../guard/events';
import { Overdue, withinDeadline } from './deadline';
import { refusal } from './failures';
import { judge, type PolicySupplier, type Response } from './respond';

function callOf(request: Fields, workspace: string): Origin & { call: ToolCall; callId?: string } {
  const cwd = resolve(workspace, optionalText(request, 'cwd') ?? '.');
  return {
    agent: optionalText(request, 'harness') ?? 'none',
    session: text(request, 'session'),
    model: optionalText(request, 'model'),
    subagent: optionalText(request, 'subagent'),
    cwd,
    call: { tool: text(request, 'tool'), input: object(request, 'input'), cwd },
    callId: optionalText(request, 'id'),
  };
}

async function answer(event: AgentEvent, supply: PolicySupplier): Promise<Response> {
  try {
    const { decision, message } = await withinDeadline(() =>
      judge(event, supply, { sandbox: event.kind === 'after-tool', observe: false }),
    );
    return { answer: { decision, message } };
  } catch (error) {
    return { answer: { decision: 'deny', message: refusal(error, event.kind) }, isOverdue: error instanceof Overdue };
  }
}

export function decideFor(request: Fields, supply: PolicySupplier, workspace: string): Promise<Response> {
  const traits = { canAsk: request.canAsk === true, reportsResult: request.reportsResult === true, sandboxed: false };
  return answer({ ...callOf(request, workspace), ...traits, kind: 'before-tool' }, supply);
}

export function recordFor(request: Fields, supply: PolicySupplier, workspace: string): Promise<Response> {
  const exitStatus = Number.isInteger(request.status) ? (request.status as number) : undefined;
  const outcome = {
    output: optionalText(request, 'output') ?? '',
    outputFiles: [],
    failed: Boolean(exitStatus),
    exitStatus,
  };
  return answer({ ...callOf(request, workspace), ...outcome, kind: 'after-tool' }, supply);
}
