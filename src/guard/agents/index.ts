import { Failure } from '../../system/failure';
import { suggestion } from '../../system/text';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';

export const ADAPTERS: readonly Adapter[] = [claudeCode, codex, gemini, copilot];
export const AGENT_NAMES: readonly string[] = ADAPTERS.map(({ name }) => name);

export function adapterFor(agent: string | undefined): Adapter {
  const adapter = ADAPTERS.find(({ name }) => name === agent);
  if (adapter) return adapter;
  const problem = agent === undefined ? '`--agent` is missing' : `unknown agent \`${agent}\``;
  throw new Failure(problem, suggestion(agent ?? '', AGENT_NAMES));
}
