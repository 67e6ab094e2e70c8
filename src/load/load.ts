import { chmodSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Policy } from '../query/policy';
import { isSealed, writeCache } from '../system/caches';
import { entryAt, readText } from '../system/files';
import { configFolder, homeFolder, makePrivateFolder, shortName, workspaceState } from '../system/folders';
import { exclusiveLock, type Lock } from '../system/lock';
import { type Connection, connect } from '../system/sqlite';
import type { Compiled } from './compile';
import { areCurrent, type Dependencies } from './inputs';
import { inRealFolder, type LocateOptions, type Location, locate } from './locate';

/** Half of the hook's deadline. */
const COMPILE_WAIT_MS = 7000;

export interface LoadOptions extends LocateOptions {
  /** Policies around this one. The result grants only what all of them do. */
  readonly within?: readonly string[];
  /** Whether the policy that a person last approved, if there is one, is in force too. */
  readonly approved?: boolean;
  /** Compile even if the cache is current, as after finding it damaged. */
  readonly fresh?: boolean;
}

/** All that a compile depends on, apart from the contents of files. */
export interface Plan {
  readonly location: Location;
  readonly within: readonly string[];
  readonly approved: boolean;
  readonly folders: readonly string[];
}

export function planOf(options: LoadOptions): Plan {
  return {
    location: locate(options),
    within: (options.within ?? []).map((path) => inRealFolder(resolve(options.cwd ?? '.', path))),
    approved: options.approved ?? false,
    folders: [homeFolder(), configFolder(), __dirname, process.execPath],
  };
}

/** Whether none of the files behind a policy has changed since it was compiled. */
export function isCurrent(policy: Policy): boolean {
  return areCurrent(policy.stored<Dependencies>('checks'));
}

/** Where `umwelt mode` keeps its choice. */
export function modeFile(workspace: string): string {
  return join(workspaceState(workspace), 'mode');
}

const justCompiled = new WeakMap<Policy, Compiled>();

/** The parsed sources behind a policy, if `loadPolicy` had to compile it. */
export function sourcesOf(policy: Policy): Compiled | undefined {
  return justCompiled.get(policy);
}

function openCache(file: string, plan: Plan): Policy | undefined {
  if (!isSealed(file, file)) return undefined;
  let connection: Connection | undefined;
  try {
    connection = connect(file, { readonly: true, fileMustExist: true });
    // The file is replaced, never changed, so one lock can serve every query.
    connection.exec('begin');
    const policy = new Policy(connection);
    if (JSON.stringify(policy.stored('plan')) === JSON.stringify(plan) && isCurrent(policy)) return policy;
  } catch {
    // Whatever is wrong with a cache, compiling mends it or names the cause.
  }
  connection?.close();
  return undefined;
}

function compileInto(file: string, plan: Plan): Policy {
  const { compilePolicy } = require('./compile') as typeof import('./compile');
  const compiled = compilePolicy(plan);
  const { policy } = compiled;
  justCompiled.set(policy, compiled);
  writeCache(file, file, policy.connection.serialize());
  return policy;
}

/** Hooks run in parallel, and all miss the cache at once when the policy changes. One compiles, and the rest wait a while. */
function compileOnce(file: string, plan: Plan): Policy {
  let lock: Lock | undefined;
  try {
    const path = join(makePrivateFolder(dirname(file)), 'compile.lock');
    lock = exclusiveLock(path, COMPILE_WAIT_MS);
    chmodSync(path, 0o600);
  } catch {
    // The lock only saves work.
  }
  try {
    return openCache(file, plan) ?? compileInto(file, plan);
  } finally {
    lock?.release();
  }
}

/** Finds the policy and opens it, compiling only if its sources have changed. Throws a `Failure` if it does not load. */
export function loadPolicy(options: LoadOptions = {}): Policy {
  const plan = planOf(options);
  const { workspace } = plan.location;
  const file = join(workspaceState(workspace), `policy-${shortName(JSON.stringify(plan))}.db`);
  const policy = options.fresh ? compileInto(file, plan) : (openCache(file, plan) ?? compileOnce(file, plan));
  if (entryAt(modeFile(workspace))) policy.chosen = { mode: readText(modeFile(workspace)).trim() };
  return policy;
}
