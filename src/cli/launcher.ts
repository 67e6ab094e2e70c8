import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { shortName, stateFolder } from '../system/folders';
import { writeCache } from '../system/notes';

// The `umwelt` program. It runs the bundles beside it with V8's code cache, because parsing them would take longer
// than most commands do. Each command has its own cache, which holds just the functions that it ran.

const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help';
const loaded = new Map<string, { exports: unknown }>();

/** V8 trusts its cache blindly, so the file holds it twice and damage shows as a difference. */
function readCodeCache(file: string): Buffer | undefined {
  try {
    const twice = readFileSync(file);
    const data = twice.subarray(twice.length / 2);
    return data.equals(twice.subarray(0, data.length)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function loadBundle(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = join(__dirname, name);
  const version = shortName(`${filename} ${statSync(filename).ctimeMs} ${process.version}`);
  const cacheFile = join(stateFolder(), 'code', version, command);
  const cachedData = readCodeCache(cacheFile);
  const script = new Script(
    `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`,
    { filename, cachedData },
  );
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => {
      const data = script.createCachedData();
      writeCache(cacheFile, Buffer.concat([data, data]));
    });
  }
  const bundle = { exports: {} };
  loaded.set(name, bundle);
  script.runInThisContext()(bundle.exports, requireInBundle, bundle, filename, __dirname);
  return bundle.exports;
}

const requireInBundle = Object.assign((id: string): unknown => (id.startsWith('./') ? loadBundle(id) : require(id)), {
  resolve: require.resolve,
});

loadBundle('./cli.js');
