// Picks the bundle for a command, and loads what that imports only when it is first used.
import { kindOf, LINE_KINDS, readHead } from '../hook/head';
import { IS_NODE_20 } from '../system/internals';
import { Bundles } from './bundles';

/** Set by the build. */
declare const COMMAND_NAMES: readonly string[];

type Exports = Record<string | symbol, unknown>;

interface Bundle {
  main(args: readonly string[], head?: Buffer): void;
  /** Names the ways that this run took through the code. */
  routes?(): string[];
  /** The modules that other bundles import from it, as `./BUNDLE.js#MODULE`. */
  readonly LENT: Record<string, () => Exports>;
}

/** Each of these takes Node milliseconds to load, and most that import one never call it. */
const SLOW_MODULES = ['child_process', 'crypto', 'dns', 'http', 'net', 'readline', 'tls', 'worker_threads', 'zlib'];

/** These run for some tenths of a second. */
const LONGER_COMMANDS = ['approve', 'check', 'compile', 'diff', 'fmt', 'import', 'ratchet'];

const args = process.argv.slice(2);
const command = COMMAND_NAMES.find((name) => name === args[0]) ?? 'help';
const head = command === 'hook' && !args.includes('--help') && !args.includes('-h') ? readHead() : undefined;
const kind = head ? kindOf(head) : '';
const linked: Exports = {};
const requireInBundle = Object.assign((id: string): unknown => (linked[id] ??= link(id)), { resolve: require.resolve });
const bundles = new Bundles(command, kind, requireInBundle);

function lazily(load: () => Exports): Exports {
  let module: Exports | undefined;
  const get = (_: object, name: string | symbol): unknown => {
    module ??= load();
    return module[name];
  };
  return new Proxy({}, { get });
}

function link(id: string): unknown {
  const [name = '', module] = id.split('#');
  if (module !== undefined) {
    const borrow = (): Exports => ((bundles.load(name) as Bundle).LENT[module] as () => Exports)();
    return bundles.has(name) ? borrow() : lazily(borrow);
  }
  if (id.startsWith('./')) return bundles.load(id);
  return SLOW_MODULES.some((slow) => id.startsWith(`node:${slow}`)) ? lazily(() => require(id)) : require(id);
}

function start(name: string, rest: readonly string[]): void {
  const entry = bundles.load(name) as Bundle;
  process.on('exit', () => bundles.remember(entry.routes?.() ?? []));
  entry.main(rest, head);
}

// Node 20 starts optimising so early that it costs these a quarter of their time. V8 checks its flags against a code cache.
if (LONGER_COMMANDS.includes(command) && IS_NODE_20)
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString('--interrupt-budget=600000');

if (head) start(LINE_KINDS.includes(kind) ? './hook-line-main.js' : './hook-main.js', args.slice(1));
else if (command === 'run' && args[1] === '--ticket') start('./hook-contained.js', args.slice(2));
else start('./cli.js', args);
