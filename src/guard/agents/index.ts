import { Failure } from '../../system/failure';
import { suggestion } from '../../system/text';
import type { AgentName } from '../events';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';

/** The hook loads an adapter when its name is first used, and needs only one. */
const BY_NAME: Readonly<Record<AgentName, () => Adapter>> = {
  'claude-code': () => claudeCode,
  codex: () => codex,
  gemini: () => gemini,
  copilot: () => copilot,
};

export const AGENT_NAMES: readonly string[] = Object.keys(BY_NAME);

export function adapterFor(agent: string | undefined): Adapter {
  if (AGENT_NAMES.includes(agent ?? '')) return BY_NAME[agent as AgentName]();
  const problem = agent === undefined ? '`--agent` is missing' : `unknown agent \`${agent}\``;
  throw new Failure(problem, suggestion(agent ?? '', AGENT_NAMES));
}
