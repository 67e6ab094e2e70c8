import { join, resolve } from 'node:path';
import { expandHome } from '../../../world/paths';
import { entryAt } from '../../system/files';
import { homeFolder } from '../../system/folders';
import type { Origin } from '../events';
import { type Adapter, type Exchange, isHookCommand, type Reply } from './adapter';
import { feedback, originOf, prompt, sampleCall, sessionStart, settingIn, unconcerned } from './common';
import { readBorrowedHook } from './copilot';
import { absolutePath, type Fields, isFields, object, optionalText, text, textWithin } from './payload';

const SETTINGS = '.claude/settings.local.json';
/** The first that has a key decides it. */
const SETTINGS_BY_RANK = [SETTINGS, '.claude/settings.json', '~/.claude/settings.json'];
/** The prompts of these tools are their purpose. */
const QUESTIONS = new Set(['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode']);

/** Ours cannot start inside the client's, which keeps the state folder read-only. */
function hasOwnSandbox(workspace: string): boolean {
  const paths = SETTINGS_BY_RANK.map((file) => resolve(workspace, expandHome(file, homeFolder())));
  const choices = paths.filter((path) => entryAt(path)).map((path) => settingIn(path, 'sandbox.enabled'));
  return choices.find((choice) => choice !== undefined) === true;
}

function beforeTool(origin: Origin, payload: Fields, hookEventName: string, workspace: string): Exchange {
  const call = { tool: text(payload, 'tool_name'), input: object(payload, 'tool_input'), cwd: origin.cwd };
  // A skill's inline command is refused if a hook changes it.
  const inSkill = hookEventName === 'PreSkillShellCommand';
  const isShell = (call.tool === 'Bash' || call.tool === 'Monitor') && typeof call.input.command === 'string';
  const answer = (reply: Reply): object => {
    const { decision, message, observed, command } = reply;
    // Allowing skips the client's prompt. Its deny and ask rules still win, but these would not.
    const keepsPrompt =
      observed ||
      QUESTIONS.has(call.tool) ||
      (payload.permission_mode === 'plan' && !reply.readOnly) ||
      (call.input.dangerouslyDisableSandbox && command === undefined);
    const opinion =
      decision === 'allow' && keepsPrompt ? {} : { permissionDecision: decision, permissionDecisionReason: message };
    const output = { ...opinion, ...(command !== undefined && { updatedInput: { ...call.input, command } }) };
    return Object.keys(output).length === 0 ? {} : { hookSpecificOutput: { hookEventName, ...output } };
  };
  return {
    event: {
      ...origin,
      kind: 'before-tool',
      call,
      callId: optionalText(payload, 'tool_use_id'),
      canAsk: true,
      reportsResult: !inSkill,
      sandboxed: isShell && !inSkill && !hasOwnSandbox(workspace),
    },
    answer,
  };
}

/** A replaced result must keep the tool's own shape, so only its long or free text is blanked. */
function withheld(value: unknown, key = ''): unknown {
  if (typeof value === 'string') return /^(type|mode|status)$/.test(key) ? value : '';
  if (Array.isArray(value)) return value.map((item) => withheld(item));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withheld(inner, name)]));
}

function afterTool(origin: Origin, payload: Fields, hookEventName: string): Exchange {
  const call = { tool: text(payload, 'tool_name'), input: object(payload, 'tool_input'), cwd: origin.cwd };
  const response = payload.tool_response;
  const failed = hookEventName === 'PostToolUseFailure';
  const output = textWithin(failed ? payload.error : response);
  // The client takes some statuses for success, such as `grep`'s 1, and then does not say which it was.
  const unsure = ['backgroundTaskId', 'returnCodeInterpretation', 'interrupted'].some(
    (key) => isFields(response) && response[key],
  );
  const status = failed ? /^Exit code (\d+)/.exec(output)?.[1] : unsure ? undefined : 0;
  return {
    event: {
      ...origin,
      kind: 'after-tool',
      call,
      callId: optionalText(payload, 'tool_use_id'),
      output,
      outputFiles: ['persistedOutputPath', 'backgroundOutputPath'].flatMap((key) => optionalText(response, key) ?? []),
      failed,
      exitStatus: call.tool === 'Bash' && status !== undefined ? Number(status) : undefined,
    },
    answer: (reply) => ({
      ...feedback(hookEventName, reply),
      ...(reply.decision !== 'allow' &&
        !failed && { hookSpecificOutput: { hookEventName, updatedToolOutput: withheld(response) } }),
    }),
  };
}

function disablesGuard(path: string, workspace: string): boolean {
  if (settingIn(path, 'disableAllHooks') === true) return true;
  if (path !== join(workspace, SETTINGS)) return false;
  const groups = settingIn(path, 'hooks.PreToolUse');
  const isOurs = (group: Fields | null): boolean =>
    !group?.matcher &&
    [group?.hooks].flat().some((hook) => isHookCommand(optionalText(hook, 'command'), 'claude-code'));
  return !(Array.isArray(groups) && groups.some(isOurs));
}

function configChange(origin: Origin, payload: Fields, workspace: string): Exchange {
  const path = optionalText(payload, 'file_path');
  return {
    event: { ...origin, kind: 'config-change', path, disablesGuard: !!path && disablesGuard(path, workspace) },
    answer: ({ decision, message }) => (decision === 'allow' ? {} : { decision: 'block', reason: message }),
  };
}

export const claudeCode: Adapter = {
  name: 'claude-code',
  title: 'Claude Code',
  keepsDirectory: true,
  judgesRedirects: true,
  wiring: {
    file: SETTINGS,
    events: {
      before: [
        'PreToolUse',
        'PreSkillShellCommand',
        'UserPromptSubmit',
        'InstructionsLoaded',
        'SessionStart',
        'ConfigChange',
      ],
      after: ['PostToolUse', 'PostToolUseFailure'],
    },
    entry: (command, timeout) => ({ hooks: [{ type: 'command', command, timeout, onFailure: 'block' }] }),
    offSwitch: { files: SETTINGS_BY_RANK, key: 'disableAllHooks', value: true },
  },
  sample: sampleCall('PreToolUse', 'Bash'),

  read(payload, workspace) {
    // Copilot CLI runs a project's Claude Code hooks too, and only it sends a time and no transcript.
    if ('timestamp' in payload && !('transcript_path' in payload)) return readBorrowedHook(payload, workspace);
    const name = text(payload, 'hook_event_name');
    const origin = originOf('claude-code', payload);
    switch (name) {
      case 'PreToolUse':
      case 'PreSkillShellCommand':
        return beforeTool(origin, payload, name, workspace);
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return afterTool(origin, payload, name);
      case 'UserPromptSubmit':
        return prompt(origin, payload);
      case 'InstructionsLoaded':
        return {
          event: { ...origin, kind: 'file-loaded', path: absolutePath(payload, 'file_path') },
          answer: () => ({}),
        };
      case 'SessionStart':
        return sessionStart(origin, payload);
      case 'ConfigChange':
        return configChange(origin, payload, workspace);
      default:
        return unconcerned(payload, name);
    }
  },
};
