// Claude Code's protocol, as far as Codex and Gemini CLI have copied it.
import { readText } from '../../system/files';
import type { AgentName, Origin, SessionStart } from '../events';
import type { Exchange, Reply } from './adapter';
import { absolutePath, type Fields, isFields, malformed, optionalText, text } from './payload';

const SOURCES: readonly SessionStart['source'][] = ['resume', 'compact', 'fork', 'clear'];

export function originOf(agent: AgentName, payload: Fields): Origin {
  return {
    agent,
    session: text(payload, 'session_id'),
    model: optionalText(payload, 'model'),
    subagent: optionalText(payload, 'agent_id') && (optionalText(payload, 'agent_type') ?? 'default'),
    transcript: optionalText(payload, 'transcript_path'),
    cwd: absolutePath(payload, 'cwd'),
  };
}

/** A broken guard blocks every tool anyway. The person is told, and can go on talking. */
function notice({ decision, message, broken }: Reply): object {
  if (broken) return { systemMessage: message };
  return decision === 'allow' ? {} : { decision: 'block', reason: message };
}

export function sessionStart(origin: Origin, payload: Fields): Exchange {
  const source = SOURCES.find((known) => known === payload.source) ?? 'startup';
  return { event: { ...origin, kind: 'session-start', source }, answer: notice };
}

export function prompt(origin: Origin, payload: Fields): Exchange {
  return { event: { ...origin, kind: 'prompt', text: optionalText(payload, 'prompt') ?? '' }, answer: notice };
}

/** Output that the guard could not record is kept from the model, since its labels would be lost. */
export function feedback(hookEventName: string, { decision, message }: Reply): object {
  if (decision !== 'allow') return { decision: 'block', reason: message };
  return message ? { hookSpecificOutput: { hookEventName, additionalContext: message } } : {};
}

/** An event that we do not know is ignored, unless it may be asking about a tool. */
export function unconcerned(payload: Fields, name: string): undefined {
  if ('tool_name' in payload && !/^Permission(Request|Denied)$/.test(name)) {
    throw malformed(`has the unknown event \`${name.slice(0, 40)}\``);
  }
  return undefined;
}

export function sampleCall(event: string, tool: string): (command: string, cwd: string, session: string) => object {
  return (command, cwd, session) => ({
    session_id: session,
    cwd,
    hook_event_name: event,
    tool_name: tool,
    tool_input: { command },
  });
}

/** The value at a dotted key. */
export function valueAt(settings: unknown, key: string): unknown {
  return key.split('.').reduce((value, name) => (isFields(value) ? value[name] : undefined), settings);
}

/** One of a client's JSON settings; undefined if the file is absent or broken. */
export function settingIn(path: string, key: string): unknown {
  try {
    return valueAt(JSON.parse(readText(path)), key);
  } catch {
    return undefined;
  }
}
