import { Action } from './action';
import type { Analysis, Step, ToolCall, ToolUse } from './effect';
import { checkLimit, PastLimit } from './limits';
import { Scene, type Surroundings } from './scene';
import { useDescribed } from './tools/described';
import { type Field, useInferred } from './tools/inferred';

function fieldsOf(value: unknown, key = '', depth = 0): Field[] {
  checkLimit('nesting', depth);
  if (typeof value === 'string') return [{ key, text: value }];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => fieldsOf(item, Array.isArray(value) ? key : name, depth + 1));
}

/** The server and the tool's own name, from `mcp__server__tool`. */
function splitName(name: string): { server?: string; ownName: string } {
  const [, server, ownName = name] = (name.startsWith('mcp__') && /^mcp__(.+?)__(.+)$/s.exec(name)) || [];
  return { server, ownName };
}

function toolOf({ catalogue }: Surroundings, { tool: name, input }: ToolCall): ToolUse {
  const tool = catalogue.tool(name);
  const { server } = splitName(name);
  const target = tool?.target && (input[tool.target] ?? tool.defaults?.[tool.target]);
  return {
    name,
    classes: tool?.builtin ? ['builtin'] : name.startsWith('mcp__') ? ['mcp'] : [],
    ...(server !== undefined && { server }),
    ...(typeof target === 'string' && { target: target.trim().replace(/^\//, '') }),
  };
}

/** Records the call's steps, and gives those that its success proves. */
function record(scene: Scene, { tool: name, input, cwd }: ToolCall): number[] {
  const tool = scene.catalogue.tool(name);
  const line = input.command;
  if (tool?.input?.command === 'shell' && typeof line === 'string') checkLimit('length', line.length);
  if (name === 'Bash' && typeof line === 'string' && !line.includes('\0')) {
    const proves = (require('./shell/line') as typeof import('./shell/line')).runLine(scene, cwd, line);
    if (!input.run_in_background) return proves;
    for (const step of scene.steps) step.background = true;
    return [];
  }
  const action = new Action(scene, scene.begin(name, cwd), cwd);
  const fields = fieldsOf(input);
  for (const { text } of fields) action.step.data.push(text);
  if (tool) useDescribed(action, name, tool, input);
  else useInferred(action, name, splitName(name).ownName, fields);
  return [];
}

/** Turns a tool call into its effects. It looks at the disk, and knows nothing of any policy. */
export function analyse(surroundings: Surroundings, call: ToolCall): Analysis {
  const tool = toolOf(surroundings, call);
  const scene = new Scene(surroundings);
  try {
    const proves = record(scene, call);
    return { tool, steps: scene.steps, proves };
  } catch (error) {
    // A stack that overflows is a limit like any other.
    if (!(error instanceof PastLimit) && (error as Error).name !== 'RangeError') throw error;
    const reason = error instanceof PastLimit ? error.message : 'the call is too large to follow';
    const step: Step = new Scene(surroundings).begin(call.tool, call.cwd);
    const effects = [{ kind: 'refused', reason, help: 'split it into smaller calls, or put it in a script' } as const];
    return { tool, steps: [{ ...step, effects }], proves: [] };
  }
}
