import type { Analysis, ToolCall } from '../effects/effect';
import type { Context } from '../query/entity';
import type { Approval, Verdict } from './decision';

export type AgentName = 'claude-code' | 'codex' | 'gemini' | 'copilot';

/** Who an event comes from. */
export interface Origin {
  /** The `harness` of the context: an adapter's name, or what a caller of the server says. */
  readonly agent: string;
  readonly session: string;
  /** Set where a subagent has a session id of its own. It shares the history of this one. */
  readonly parentSession?: string;
  /** Absent where the payload names none. */
  readonly model?: string;
  /** The running subagent's type; absent in the main conversation, or where the client does not say. */
  readonly subagent?: string;
  /** The client's record of the conversation. A fork names no parent, so this is the only link to it. */
  readonly transcript?: string;
  readonly cwd: string;
}

export interface BeforeTool extends Origin {
  readonly kind: 'before-tool';
  /** In Claude Code's tool and field names, whichever the agent. */
  readonly call: ToolCall;
  /** Absent where the client has none. The later event is then matched by its equal `call`. */
  readonly callId?: string;
  /** False where nobody can be asked, so that `ask` denies. */
  readonly canAsk: boolean;
  /** False where no `after-tool` will follow, as for a skill's inline command. */
  readonly reportsResult: boolean;
  /** Whether the call, if let through, runs in umwelt's sandbox. Only shell calls can. */
  readonly sandboxed: boolean;
}

/** Sent only for a call that ran, so after an `ask` it means that a person approved. */
export interface AfterTool extends Origin {
  readonly kind: 'after-tool';
  /** As the agent wrote it: the rewrite that put it in a sandbox is undone. */
  readonly call: ToolCall;
  readonly callId?: string;
  /** The text of the result, failed or not. */
  readonly output: string;
  /** Files that hold more output: what the client cut off, or what a background command goes on writing. */
  readonly outputFiles: readonly string[];
  readonly failed: boolean;
  /** From our sandbox, else from the client. Absent if neither knows, or if the command is still running. */
  readonly exitStatus?: number;
}

/** Text on its way to the model: a person's prompt, with its `@file` mentions, or a background task's output. */
export interface Prompt extends Origin {
  readonly kind: 'prompt';
  readonly text: string;
}

/** The client gave a file to the model without a tool call, as it does for instructions and their imports. */
export interface FileLoaded extends Origin {
  readonly kind: 'file-loaded';
  readonly path: string;
}

export interface SessionStart extends Origin {
  readonly kind: 'session-start';
  readonly source: 'startup' | 'resume' | 'compact' | 'fork' | 'clear';
}

/** The client is about to apply a changed settings file. A denial keeps the old settings for this session. */
export interface ConfigChange extends Origin {
  readonly kind: 'config-change';
  readonly path?: string;
  /** Whether the new settings would stop umwelt's hook from running. */
  readonly disablesGuard: boolean;
}

export type AgentEvent = BeforeTool | AfterTool | Prompt | FileLoaded | SessionStart | ConfigChange;

/** What the sandbox of one shell call is built from, besides the policy. Plain JSON: it crosses to another process. */
export interface Containment {
  /** The call's active entities: mode, model, tool, the programs of the line, the labels that it carries. */
  readonly context: Context;
  /** The effects that a person is being asked about. The command runs only if they agree, so its sandbox grants them. */
  readonly approved: readonly Approval[];
  /** Files that hold labelled data though no rule labels them: a call that carried it wrote them. */
  readonly marked?: readonly { readonly path: string; readonly label: string }[];
}

/** The guard's answer to an event. Events that decide nothing get `allow`. */
export interface GuardAnswer {
  readonly decision: Verdict;
  /** Why it asks or denies. With `allow` after a tool, feedback for the model, such as a failed `after-change` command. */
  readonly message?: string;
  /** True if the call was only recorded. The client's own prompts then stay as they are. */
  readonly observed?: boolean;
  /** True if the call only reads: no write, delete or unknown effect, and no code that we do not see. */
  readonly readOnly?: boolean;
  /** Present when a `sandboxed` call may go ahead. */
  readonly containment?: Containment;
  /** Present with `containment`: what the call does, which the client's own rules must still see after the rewrite. */
  readonly analysis?: Analysis;
}
