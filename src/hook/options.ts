import { resolve } from 'node:path';
import type { Adapter } from '../guard/agents/adapter';
import { adapterFor } from '../guard/agents/index';
import { Failure } from '../system/failure';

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

const FLAGS = ['no-sandbox', 'observe', 'resident'];
const VALUED = ['agent', 'policy', 'workspace', 'world', 'mode', 'context', 'within', 'format'];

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

/** Each option's values. Even Node's own parser is slow to load, beside a decision. */
function valuesOf(args: readonly string[]): Record<string, string[] | undefined> {
  const values: Record<string, string[]> = {};
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const equals = word.indexOf('=');
    const name = word.startsWith('--') ? word.slice(2, equals < 0 ? undefined : equals) : '';
    const attached = equals < 0 ? undefined : word.slice(equals + 1);
    const isFlag = FLAGS.includes(name) && attached === undefined;
    if (!isFlag && !VALUED.includes(name)) throw new Failure(`unknown option \`${word}\``, 'see `umwelt hook --help`');
    const value = isFlag ? '' : (attached ?? rest.shift());
    if (value === undefined) throw new Failure(`\`${word}\` needs a value`, 'see `umwelt hook --help`');
    values[name] = [...(values[name] ?? []), value];
  }
  return values;
}

export function parseHookOptions(args: readonly string[]): HookOptions {
  const values = valuesOf(args);
  const [agent, policy, workspace, world, mode] = VALUED.map((name) => values[name]?.at(-1));
  return {
    adapter: adapterFor(agent),
    source: sourceOf({ policy, workspace, world, mode, context: values.context, within: values.within }),
    sandbox: !values['no-sandbox'],
    observe: Boolean(values.observe),
    resident: Boolean(values.resident),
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
