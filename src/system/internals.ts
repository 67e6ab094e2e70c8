// The handles beneath Node's modules, where a module costs more than a decision does. Node calls them deprecated, so
// each use falls back on the module.

/** Its internals will not change again, and it is slow at things that later versions are not. */
export const IS_NODE_20: boolean = /* @__PURE__ */ process.version.startsWith('v20.');

interface Bindings {
  fs: { lstat(path: string, bigint: false, request: undefined, throwIfNoEntry: false): Float64Array | undefined };
  pipe_wrap: { Pipe: new (kind: 0) => { open(descriptor: number): void } };
  spawn_sync: { spawn(options: object): Ended };
}

interface Ended {
  readonly status: number | null;
  readonly error?: unknown;
  readonly output: readonly (Buffer | null)[] | null;
}

export interface Launch {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** In milliseconds. */
  readonly timeout: number;
  readonly maxBuffer: number;
}

export function binding<Name extends keyof Bindings>(name: Name): Bindings[Name] | undefined {
  try {
    return (process as unknown as { binding(name: Name): Bindings[Name] }).binding(name);
  } catch {
    return undefined;
  }
}

/** From now on, reading standard input fails where it would have waited. */
export function unblockInput(): void {
  try {
    new (binding('pipe_wrap') as Bindings['pipe_wrap']).Pipe(0).open(0);
  } catch {
    process.stdin.pause();
  }
}

function run(file: string, args: readonly string[], { env, ...rest }: Launch): Ended {
  const envPairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  const stdio = [{ type: 'ignore' }, { type: 'pipe', writable: true }, { type: 'ignore' }];
  const ended = binding('spawn_sync')?.spawn?.({ ...rest, file, args: [file, ...args], envPairs, stdio });
  if (ended) return ended;
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  return spawnSync(file, args, { ...rest, env, stdio: ['ignore', 'pipe', 'ignore'] });
}

/** All that a program prints; undefined unless it succeeds within the limits. */
export function outputOf(file: string, args: readonly string[], launch: Launch): string | undefined {
  // The handle would cut such a word short, and so ask about something else.
  if ([launch.cwd, ...args].some((word) => word.includes('\0'))) return undefined;
  const { status, error, output } = run(file, args, launch);
  return status === 0 && !error ? output?.[1]?.toString() : undefined;
}
