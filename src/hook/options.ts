import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Adapter } from '../guard/agents/adapter';
import { adapterFor } from '../guard/agents/index';
import { Failure, messageOf } from '../system/failure';

/** Which policy to load, as the command line says it. Paths are absolute, since other processes load it too. */
export interface Source {
  readonly policy?: string;
  readonly workspace?: string;
  readonly world?: string;
  readonly mode?: string;
  readonly context?: readonly string[];
  readonly within?: readonly string[];
}

export interface HookOptions {
  readonly adapter: Adapter;
  readonly source: Source;
  /** Whether shell calls are rewritten to run in a sandbox. */
  readonly sandbox: boolean;
  readonly observe: boolean;
  /** Start the server after answering. */
  readonly resident: boolean;
}

const OPTIONS = {
  agent: { type: 'string' },
  policy: { type: 'string' },
  workspace: { type: 'string' },
  world: { type: 'string' },
  mode: { type: 'string' },
  context: { type: 'string', multiple: true },
  within: { type: 'string', multiple: true },
  format: { type: 'string' },
  'no-sandbox': { type: 'boolean' },
  observe: { type: 'boolean' },
  resident: { type: 'boolean' },
} as const;

export function sourceOf({ policy, workspace, world, mode, context, within }: Source): Source {
  const absolute = (path: string | undefined): string | undefined => (path === undefined ? path : resolve(path));
  return {
    policy: absolute(policy),
    workspace: absolute(workspace),
    world: absolute(world),
    mode,
    context,
    within: within?.map((path) => resolve(path)),
  };
}

function valuesOf(args: readonly string[]): ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'] {
  try {
    return parseArgs({ args: [...args], options: OPTIONS }).values;
  } catch (error) {
    const problem = messageOf(error).replace(/\. .*/s, '').replaceAll("'", '`');
    throw new Failure(problem[0]?.toLowerCase() + problem.slice(1), 'see `umwelt hook --help`');
  }
}

export function parseHookOptions(args: readonly string[]): HookOptions {
  const values = valuesOf(args);
  return {
    adapter: adapterFor(values.agent),
    source: sourceOf(values),
    sandbox: !values['no-sandbox'],
    observe: values.observe ?? false,
    resident: values.resident ?? false,
  };
}

export function sourceArguments(source: Source): string[] {
  return Object.entries(source).flatMap(([name, value]) => [value ?? []].flat().flatMap((each) => [`--${name}`, each]));
}

/** The inverse of `parseHookOptions`. */
export function hookArguments({ adapter, source, sandbox, observe, resident }: HookOptions): string[] {
  const flags = { '--no-sandbox': !sandbox, '--observe': observe, '--resident': resident };
  const given = Object.entries(flags).flatMap(([flag, isSet]) => (isSet ? flag : []));
  return ['--agent', adapter.name, ...sourceArguments(source), ...given];
}
