// One event of an agent in, one verdict out: the decision, the session rules and the journal.
import { atOneMoment } from '../../world/paths';
import type { ToolCall } from '../effects/effect';
import { Journal, journalPath } from '../journal/journal';
import { inheritReveals } from '../journal/labels';
import { adoptSession, enterSession, findSession } from '../journal/sessions';
import { type Context, UNKNOWN } from '../query/entity';
import type { Policy } from '../query/policy';
import { shortName } from '../system/folders';
import type { AfterTool, AgentEvent, BeforeTool, Containment, GuardAnswer, Origin, SessionStart } from './events';
import { explain } from './explain';
import { takeDeclines, takeResult } from './session/after';
import {
  afterChangeCommands,
  type Command,
  type Ran,
  reportFailure,
  reportRefusal,
  runBare,
} from './session/after-change';
import { ruleOn } from './session/before';
import { containmentOf } from './session/containment';
import { mentionedPaths, takeIn } from './session/mentions';
import { Setting } from './session/setting';
import { onlyReads } from './session/steps';

export interface HandleOptions {
  readonly policy: Policy;
  /** What the command line chose, such as the mode. */
  readonly context?: Context;
  /** Record every call, and enforce only self-protection. */
  readonly observe?: boolean;
  /** Runs an after-change command in a sandbox. Absent where the agent's own commands have none. */
  readonly runContained?: (
    line: string,
    containment: Containment,
    options: { cwd: string; timeoutMs: number },
  ) => Promise<Ran>;
}

const ALLOW: GuardAnswer = { decision: 'allow' };

/** Where the payload names no model, the world file's holds; failing that, it could be any. */
function originContext({ agent, model, subagent }: Origin, { policy, context }: HandleOptions): Context {
  const isDeclared = policy.header.policies.some(({ active }) => active.inferencer !== undefined);
  const inferencer = model ?? context?.inferencer ?? (isDeclared ? undefined : UNKNOWN);
  return { ...context, harness: agent, ...(inferencer && { inferencer }), ...(subagent && { subagent }) };
}

/** The journal is open only for as long as the work takes, so that a resident server holds no state. */
function inSession<Result>(origin: Origin, options: HandleOptions, work: (setting: Setting) => Result): Result {
  const { agent, session, parentSession } = origin;
  return Journal.open(journalPath(options.policy.workspace)).closeAfter((journal) => {
    const name = parentSession === undefined ? session : adoptSession(journal, agent, session, parentSession);
    return work(new Setting(options.policy, journal, originContext(origin, options), agent, name));
  });
}

/** A shell line is part of the key even where there is an id: another hook may have changed what really ran. */
function keyOf({ call: { tool, input }, callId }: { call: ToolCall; callId?: string }): string {
  return shortName(JSON.stringify([callId, tool, input.command ?? (callId ? null : input)]));
}

function beforeTool(event: BeforeTool, options: HandleOptions): GuardAnswer {
  const { observe = false } = options;
  const { call, canAsk } = event;
  const contained = event.sandboxed && !observe;
  return inSession(event, options, (setting) => {
    const key = event.reportsResult ? keyOf(event) : undefined;
    const ruling = atOneMoment(() => ruleOn(setting, { call, key, contained, canAsk, observe }));
    if (ruling.isObserved) return { decision: 'allow', observed: true };
    const { decision } = ruling;
    // While observing, the rest of the policy is no reason for the denial.
    const judgements = observe ? decision.judgements.filter((each) => each.protected) : decision.judgements;
    return {
      decision: decision.verdict,
      message: decision.verdict === 'allow' ? undefined : explain({ ...decision, judgements }),
      readOnly: decision.analysis.steps.every(onlyReads),
      ...(contained &&
        decision.verdict !== 'deny' && { containment: containmentOf(ruling), analysis: decision.analysis }),
    };
  });
}

/** Runs one after-change command as a call of the same session. Returns what the agent should hear, if anything. */
async function runAfterChange(origin: Origin, command: Command, options: HandleOptions): Promise<string | undefined> {
  const { policy, runContained } = options;
  const { line, timeoutMs } = command;
  const call = { tool: 'Bash', input: { command: line }, cwd: policy.workspace };
  const own = { ...origin, call, callId: `after-change ${Math.random()}` };
  const sandboxed = runContained !== undefined;
  const verdict = beforeTool({ ...own, kind: 'before-tool', canAsk: false, reportsResult: true, sandboxed }, options);
  if (verdict.decision !== 'allow') return reportRefusal(command, verdict.message ?? '');
  const where = { cwd: call.cwd, timeoutMs };
  const ran = await (runContained && verdict.containment
    ? runContained(line, verdict.containment, where)
    : runBare(line, where));
  const failed = ran.status !== 0;
  const result = {
    call,
    key: keyOf(own),
    output: failed ? ran.output : '',
    outputFiles: [],
    failed,
    exitStatus: ran.status,
  };
  inSession(origin, options, (setting) => takeResult(setting, result));
  return failed ? reportFailure(command, ran) : undefined;
}

async function afterChange(origin: Origin, commands: readonly Command[], options: HandleOptions): Promise<GuardAnswer> {
  const reports: (string | undefined)[] = [];
  for (const command of commands) reports.push(await runAfterChange(origin, command, options));
  return { decision: 'allow', message: reports.filter(Boolean).join('\n\n') || undefined };
}

function afterTool(event: AfterTool, options: HandleOptions): GuardAnswer | Promise<GuardAnswer> {
  const hasChanged = inSession(event, options, (setting) => takeResult(setting, { ...event, key: keyOf(event) }));
  if (!hasChanged || options.observe) return ALLOW;
  const context = { ...originContext(event, options), tool: event.call.tool };
  return afterChange(event, afterChangeCommands(options.policy, context), options);
}

/** A conversation that goes on under a name that we do not know may have seen anything that an earlier one has. */
function startSession({ journal, agent, session }: Setting, { source }: SessionStart): void {
  journal.write(() => {
    const isNew = findSession(journal, agent, session) === undefined;
    const { id } = enterSession(journal, agent, session);
    if (source === 'fork' || (isNew && (source === 'resume' || source === 'compact')))
      inheritReveals(journal, id, agent);
  });
}

/** Throws if the journal cannot be kept. The caller must take that as a denial. */
export function handle(event: AgentEvent, options: HandleOptions): GuardAnswer | Promise<GuardAnswer> {
  const hasLabels = options.policy.header.stated.label !== undefined;
  switch (event.kind) {
    case 'before-tool':
      return beforeTool(event, options);
    case 'after-tool':
      return afterTool(event, options);
    case 'session-start':
      inSession(event, options, (setting) => startSession(setting, event));
      return ALLOW;
    case 'prompt':
      if (hasLabels)
        inSession(event, options, (setting) => {
          takeDeclines(setting);
          takeIn(setting, 'a prompt', mentionedPaths(event.text, event.cwd), event.text);
        });
      return ALLOW;
    case 'file-loaded':
      if (hasLabels) inSession(event, options, (setting) => takeIn(setting, 'the instructions', [event.path]));
      return ALLOW;
    case 'config-change':
      return event.disablesGuard ? { decision: 'deny', message: 'these settings would turn off umwelt' } : ALLOW;
  }
}
