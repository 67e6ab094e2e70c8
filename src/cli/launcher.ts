import { closeSync, openSync, readSync } from 'node:fs';
import { Script } from 'node:vm';
import { isSealed, writeCache } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName, stateFolder } from '../system/folders';

// The `umwelt` program. It runs the bundles beside it with V8's code cache, because parsing them would take longer
// than most commands do. Each command has its own cache, which holds just the functions that it ran.

type Exports = Record<string | symbol, unknown>;

interface Bundle {
  main(args: readonly string[]): void;
  /** Names the way that this run took through the code. */
  readonly route?: string;
  /** The modules that other bundles import from it. */
  readonly LENT: Record<string, () => Exports>;
}

/** A cache starts with a list of the routes whose functions it holds. V8 would copy data that is not aligned. */
const ROUTES_BYTES = 2048;
const MAX_FILE_BYTES = 4 * 2 ** 20;
/** Each of these takes Node milliseconds to load, and most that import one never call it. */
const SLOW_MODULES = ['child_process', 'crypto', 'dns', 'http', 'net', 'readline', 'tls', 'worker_threads', 'zlib'];

const args = process.argv.slice(2);
const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0] ?? 'help';
const cacheFolder = `${stateFolder()}/code/${command}-${shortName(__dirname + process.execPath)}`;
const loaded = new Map<string, { exports: Bundle; routes: string; save(routes: string): void }>();

/** Fresh memory costs more than reading into it does, so every file goes through this. Only what is used is paged in. */
const room = Buffer.allocUnsafeSlow(MAX_FILE_BYTES);

/** A file's bytes, until the next one is read. */
function peek(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  let size = 0;
  for (let length = -1; length !== 0; size += length)
    length = readSync(descriptor, room, size, room.length - size, size);
  closeSync(descriptor);
  return room.subarray(0, size);
}

function loadBundle(name: string): Bundle {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = __dirname + name.slice(1);
  const [cacheFile, version] = [cacheFolder + name.slice(1), `${stampOf(filename)} ${process.version}`];
  const source = peek(filename).toString();
  const cache = isSealed(cacheFile, version) ? peek(cacheFile) : undefined;
  const script = new Script(source, { filename, cachedData: cache?.subarray(ROUTES_BYTES) });
  const bundle = {
    exports: {} as Bundle,
    routes: cache && !script.cachedDataRejected ? cache.toString('utf8', 0, ROUTES_BYTES) : '',
    save: (routes: string) =>
      writeCache(cacheFile, version, Buffer.concat([Buffer.alloc(ROUTES_BYTES, routes), script.createCachedData()])),
  };
  loaded.set(name, bundle);
  script.runInThisContext()(bundle.exports, requireInBundle, bundle, filename, __dirname);
  return bundle.exports;
}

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
    const borrow = (): Exports => (loadBundle(name).LENT[module] as () => Exports)();
    return loaded.has(name) ? borrow() : lazily(borrow);
  }
  if (id.startsWith('./')) return loadBundle(id);
  return SLOW_MODULES.some((slow) => id.startsWith(`node:${slow}`)) ? lazily(() => require(id)) : require(id);
}

const linked: Exports = {};
const requireInBundle = (id: string): unknown => (linked[id] ??= link(id));
requireInBundle.resolve = require.resolve;

function start(name: string, rest: readonly string[]): void {
  const entry = loadBundle(name);
  process.on('exit', () => {
    const route = `<${entry.route ?? ''} ${loaded.has('./lib-postcss.js') ? 'compiling' : 'cached'}>`;
    for (const { routes, save } of loaded.values())
      if (!routes.includes(route)) save((route + routes).padEnd(ROUTES_BYTES));
  });
  entry.main(rest);
}

if (command === 'hook' && !args.includes('--help') && !args.includes('-h')) start('./hook-main.js', args.slice(1));
else if (command === 'run' && args[1] === '--ticket') start('./hook-contained.js', args.slice(2));
else start('./cli.js', args);
