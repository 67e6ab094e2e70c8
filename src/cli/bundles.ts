// Runs the bundles beside the launcher with V8's code cache, because parsing them would take longer than most commands
// do. Each command, and each kind of hook event, has its own cache, which holds just the functions that it ran.
import { Script } from 'node:vm';
import { isSealed, writeCache } from '../system/caches';
import { stampOf } from '../system/files';
import { shortName, stateFolder } from '../system/folders';
import { peek } from './peek';

/** A cache starts with a list of the routes whose functions it holds. V8 would copy data that is not aligned. */
const ROUTES_BYTES = 4096;

interface Loaded {
  exports: unknown;
  readonly routes: string;
  save(routes: string): void;
}

export class Bundles {
  private readonly loaded = new Map<string, Loaded>();
  private readonly cacheFolder: string;

  constructor(
    command: string,
    /** Starts the names of the caches of the hook's own bundles. */
    private readonly kind: string,
    private readonly requireInBundle: (id: string) => unknown,
  ) {
    this.cacheFolder = `${stateFolder()}/code/${command}-${shortName(__dirname + process.execPath)}`;
  }

  has(name: string): boolean {
    return this.loaded.has(name);
  }

  /** The exports of a bundle, such as `./cli.js`. */
  load(name: string): unknown {
    const known = this.loaded.get(name);
    if (known) return known.exports;
    const filename = __dirname + name.slice(1);
    const cacheFile = `${this.cacheFolder}/${this.isOwn(name) ? this.kind : ''}${name.slice(2)}`;
    const version = `${stampOf(filename)} ${process.version}`;
    const source = peek(filename).toString();
    const cache = isSealed(cacheFile, version) ? peek(cacheFile) : undefined;
    const script = new Script(source, { filename, cachedData: cache?.subarray(ROUTES_BYTES) });
    const bundle: Loaded = {
      exports: {},
      routes: cache && !script.cachedDataRejected ? cache.subarray(0, ROUTES_BYTES).toString() : '',
      save(routes) {
        const header = Buffer.alloc(ROUTES_BYTES, routes.padEnd(ROUTES_BYTES));
        writeCache(cacheFile, version, Buffer.concat([header, script.createCachedData()]));
      },
    };
    this.loaded.set(name, bundle);
    script.runInThisContext()(bundle.exports, this.requireInBundle, bundle, filename, __dirname);
    return bundle.exports;
  }

  /** Caches the functions that have run, unless they were cached for these ways through the code before. */
  remember(taken: readonly string[]): void {
    const compiles = this.has('./lib-postcss.js');
    const marks = [compiles ? 'compiling' : 'cached', ...taken].map((route) => `<${route}>`);
    for (const [name, { routes, save }] of this.loaded) {
      // Every later call would pay to load what only a compile needs.
      if (compiles && this.isOwn(name)) continue;
      const added = marks.filter((mark) => !routes.includes(mark));
      if (added.length > 0) save(added.join('') + routes);
    }
  }

  private isOwn(name: string): boolean {
    return this.kind !== '' && name.startsWith('./hook-');
  }
}
