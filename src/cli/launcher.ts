import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { isSealed, writeCache } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName, stateFolder } from '../system/folders';

// The `umwelt` program. It runs the bundles beside it with V8's code cache, because parsing them would take longer
// than most commands do. Each command has its own cache, which holds just the functions that it ran.

interface Entry {
  main(args: readonly string[]): void;
  /** Names the way that this run took through the code. */
  readonly route?: string;
}

const args = process.argv.slice(2);
const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0] ?? 'help';
const loaded = new Map<string, { exports: unknown }>();

function loadBundle(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = `${__dirname}/${name.slice(2)}`;
  const version = `${stampOf(filename)} ${process.version}`;
  const cacheFile = `${stateFolder()}/code/${command}-${shortName(filename + process.execPath)}`;
  // A line that lists the routes whose functions it holds, then V8's data.
  const cache = isSealed(cacheFile, version) ? readFileSync(cacheFile) : undefined;
  const split = cache ? cache.indexOf(10) : 0;
  const script = new Script(
    `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`,
    { filename, cachedData: cache?.subarray(split + 1) },
  );
  const bundle = { exports: {} as Partial<Entry> };
  process.once('exit', () => {
    const routes = cache && !script.cachedDataRejected ? cache.toString('latin1', 0, split) : '';
    const route = `<${bundle.exports.route ?? ''} ${loaded.has('./lib-postcss.js') ? 'compiling' : 'cached'}>`;
    if (routes.includes(route)) return;
    writeCache(cacheFile, version, Buffer.concat([Buffer.from(`${routes}${route}\n`), script.createCachedData()]));
  });
  loaded.set(name, bundle);
  script.runInThisContext()(bundle.exports, requireInBundle, bundle, filename, __dirname);
  return bundle.exports;
}

/** Each of these takes Node milliseconds to load, and most that import one never call it. */
const SLOW_MODULES = /^node:(?:child_process|crypto|https?|net|tls|dns|readline|worker_threads|zlib)\b/;

function requireInBundle(id: string): unknown {
  if (id.startsWith('./')) return loadBundle(id);
  return SLOW_MODULES.test(id) ? new Proxy({}, { get: (_, name) => require(id)[name] }) : require(id);
}
requireInBundle.resolve = require.resolve;

function start(bundle: string, rest: readonly string[]): void {
  (loadBundle(bundle) as Entry).main(rest);
}

if (command === 'hook' && !args.includes('--help') && !args.includes('-h')) start('./hook-main.js', args.slice(1));
else if (command === 'run' && args[1] === '--ticket') start('./hook-contained.js', args.slice(2));
else start('./cli.js', args);
