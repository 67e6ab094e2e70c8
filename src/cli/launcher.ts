import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { isSealed, writeCache } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName, stateFolder } from '../system/folders';

// The `umwelt` program. It runs the bundles beside it with V8's code cache, because parsing them would take longer
// than most commands do. Each command has its own cache, which holds just the functions that it ran.

const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help';
const loaded = new Map<string, { exports: unknown }>();

function loadBundle(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = join(__dirname, name);
  const version = `${stampOf(filename)} ${process.version}`;
  const cacheFile = join(stateFolder(), 'code', `${command}-${shortName(filename + process.execPath)}`);
  const cachedData = isSealed(cacheFile, version) ? readFileSync(cacheFile) : undefined;
  const script = new Script(
    `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`,
    { filename, cachedData },
  );
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => writeCache(cacheFile, version, script.createCachedData()));
  }
  const bundle = { exports: {} };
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

loadBundle('./cli.js');
