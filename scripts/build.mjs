import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { buildInParts } from './bundling/parts.mjs';
import { borrowedFromCli, bundledSqlite, ownParser, sharedLibraries } from './bundling/plugins.mjs';

const require = createRequire(import.meta.url);

// A library that only some commands need gets a bundle of its own, so that the others never read it.
const LIBRARIES = {
  commander: ['commander'],
  'jsonc-parser': ['jsonc-parser'],
  kysely: ['kysely'],
  postcss: ['postcss/lib/parse', 'postcss-selector-parser', 'postcss-value-parser'],
  unbash: ['unbash'],
  yaml: ['yaml'],
};

// Loading code is the largest cost of the hook, so these modules are read only when a call needs them.
const HOOK_PARTS = {
  codex: [/src\/guard\/agents\/codex/],
  copilot: [/src\/guard\/agents\/copilot/],
  gemini: [/src\/guard\/agents\/gemini/],
  programs: [/src\/effects\/(roles\/(archives|awk|copies|fd|find|jq|network|sed)|urls)/],
  shell: [
    /unbash/,
    /src\/hook\/(launcher|rewrite|sandboxing)/,
    /src\/effects\/(shell\/|programs\/|roles\/(?!addresses|files|patches|selection)|braces|found|regexp)/,
  ],
  session: [
    /src\/guard\/session\/(after-change|carriage|contents|evidence|flow|gates|git|grounds|marks|mentions|nodes|proof|scripts|sources)/,
    /src\/journal\/(chains|encodings|fingerprints|graph|labels|prune|values)/,
  ],
  seldom: [
    /src\/survey\/(cursor|newcomers|survey)/,
    /src\/patterns\/(automaton|quoting|search|trie)/,
    /src\/guard\/(explain|git-standing|reach)/,
    /src\/(effects\/(globs|ignores|tools\/inferred)|query\/(kinds|phrases)|hook\/resident)/,
  ],
};

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'eof',
  logLevel: 'warning',
  logOverride: { 'require-resolve-not-external': 'silent' },
  external: [
    'better-sqlite3',
    'bindings',
    'vscode-languageserver',
    'vscode-languageserver/*',
    'vscode-languageserver-textdocument',
  ],
  supported: { 'dynamic-import': false },
};

// Run as a script, a bundle gives its function to the launcher, which so need not copy its text. `require` works too.
const wrapped = {
  banner: {
    js: '(run=>this===globalThis?run:run(exports,require,module,__filename,__dirname))(function(exports,require,module,__filename,__dirname){"use strict";',
  },
  footer: { js: '})' },
};

const commands = readdirSync('src/cli/commands').map((file) => basename(file, '.ts'));
const targets = readdirSync('compilers').filter((name) => existsSync(`compilers/${name}/target.ts`));
const sqliteVersion = { BUNDLED_SQLITE: JSON.stringify(require('better-sqlite3/package.json').version) };
const own = {
  ...common,
  plugins: [bundledSqlite, sharedLibraries(LIBRARIES)],
  define: { ...sqliteVersion, COMMAND_NAMES: JSON.stringify(commands), TARGET_NAMES: JSON.stringify(targets) },
};

/** For the bundles that run at every tool call. They borrow the compilers, and whatever else they seldom need. */
const perCall = (...borrowed) => ({
  ...own,
  ...wrapped,
  minifyIdentifiers: true,
  define: sqliteVersion,
  plugins: [ownParser, borrowedFromCli(['load/compile', 'effects/catalogue/compile', ...borrowed]), ...own.plugins],
});

const buildHook = (name, parts) =>
  buildInParts(perCall('hook/contained', 'sandbox/probe'), 'src/hook/main.ts', name, parts);

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...own,
    minifyIdentifiers: true,
    entryPoints: ['src/cli/start.ts'],
    define: { BUILT_BY: JSON.stringify(process.version + process.arch + process.execPath) },
    // For a `.js` file, Node would first look for a package.json and parse it.
    outfile: 'dist/umwelt.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...own,
    ...wrapped,
    minifyIdentifiers: true,
    entryPoints: ['src/cli/launcher.ts'],
    outfile: 'dist/launcher.js',
  }),
  build({ ...own, ...wrapped, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.js' }),
  buildHook('hook', HOOK_PARTS),
  // A shell line is sure to need the shell's part, and one bundle loads more quickly than two.
  buildHook('hook-line', Object.fromEntries(Object.entries(HOOK_PARTS).filter(([name]) => name !== 'shell'))),
  build({
    ...perCall('guard/decide'),
    entryPoints: ['src/hook/contained.ts'],
    outfile: 'dist/hook-contained.js',
  }),
  build({ ...own, entryPoints: ['src/index.ts'], outfile: 'dist/index.js' }),
  ...Object.entries(LIBRARIES).map(([name, modules]) => {
    const contents = modules.map((path) => `exports['${path}'] = require('${path}');`).join('\n');
    return build({ ...common, ...wrapped, stdin: { contents, resolveDir: '.' }, outfile: `dist/lib-${name}.js` });
  }),
]);
chmodSync('dist/umwelt.cjs', 0o755);

// The cache must hold every function, and name the same flags as a plain start of Node has.
setFlagsFromString('--no-lazy');
const launcher = new Script(readFileSync('dist/launcher.js', 'utf8'));
setFlagsFromString('--lazy');
writeFileSync('dist/launcher.cache', launcher.createCachedData());

// The catalogues are compiled once, here, so that no command parses their YAML.
const compiler = resolve('dist/compile-catalogue.js');
const contents = ['compile', 'shipped'].map((name) => `export * from './src/effects/catalogue/${name}';`).join('\n');
await build({ ...common, stdin: { contents, resolveDir: '.' }, outfile: compiler });
const { compileShipped, packCatalogue } = require(compiler);
writeFileSync('dist/catalogue.bin', packCatalogue(compileShipped()));
rmSync(compiler);
