import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildInParts } from './parts.mjs';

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

// The launcher runs a bundle as a script that gives its function. Wrapping it there would copy all its text.
const wrapped = {
  banner: {
    js: '(run=>this===globalThis?run:run(exports,require,module,__filename,__dirname))(function(exports,require,module,__filename,__dirname){',
  },
  footer: { js: '})' },
};

const splitLibraries = {
  name: 'split-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^bundled:/ }, ({ path }) => ({ path: require.resolve(path.replace('bundled:', '')) }));
    // umwelt never calls these methods, and every command would load them.
    bundler.onLoad({ filter: /better-sqlite3\/lib\/methods\/(aggregate|backup|table)\.js$/ }, () => ({
      contents: 'module.exports = undefined',
    }));
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path }) => {
      const [name] = Object.entries(LIBRARIES).find(([, modules]) => modules.includes(path)) ?? [];
      return name && { path, namespace: 'library', pluginData: name };
    });
    bundler.onResolve({ filter: /^\.\/lib-/, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path, pluginData }) => ({
      contents: `module.exports = require('./lib-${pluginData}.js')['${path}'];`,
    }));
  },
};

// The hook runs for every tool call, and loading code is most of its cost. These parts are read only when they are called.
const HOOK_PARTS = {
  'hook-shell':
    /unbash|src\/effects\/(shell\/|programs\/|roles\/(?!files)|braces|found)|src\/hook\/(availability|launcher|rewrite|tickets)/,
  'hook-session':
    /src\/guard\/session\/(after-change|carriage|contents|evidence|flow|gates|git|marks|mentions|nodes|proof|scripts|sources)|src\/journal\/(encodings|fingerprints|graph|labels)/,
  'hook-seldom':
    /src\/(survey\/(cursor|newcomers|survey)|patterns\/(automaton|search|trie)|effects\/tools\/inferred|guard\/explain|query\/phrases|hook\/resident)/,
};

/** For a small bundle: what it seldom needs comes from cli.js, which has these in its `LENT`. */
const borrowing = (...modules) => ({
  ...own,
  ...wrapped,
  minifyIdentifiers: true,
  plugins: [
    {
      name: 'borrow-from-cli',
      setup(bundler) {
        // The shell's part is of no use without its parser.
        bundler.onResolve({ filter: /^unbash$/ }, () => ({ path: fileURLToPath(import.meta.resolve('unbash')) }));
        bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
          const name = relative('src', resolve(resolveDir, path));
          return modules.includes(name) ? { path: `./cli.js#${name}`, external: true } : undefined;
        });
      },
    },
    ...own.plugins,
  ],
});

const commands = readdirSync('src/cli/commands').map((file) => basename(file, '.ts'));
const targets = readdirSync('compilers').filter((name) => existsSync(`compilers/${name}/target.ts`));
const own = {
  ...common,
  plugins: [splitLibraries],
  define: {
    COMMAND_NAMES: JSON.stringify(commands),
    TARGET_NAMES: JSON.stringify(targets),
    BUNDLED_SQLITE: JSON.stringify(require('better-sqlite3/package.json').version),
  },
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    entryPoints: ['src/cli/launcher.ts'],
    outfile: 'dist/umwelt.js',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({ ...own, ...wrapped, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.js' }),
  buildInParts(
    borrowing('load/compile', 'effects/catalogue/compile', 'hook/contained', 'sandbox/probe'),
    'src/hook/main.ts',
    'hook-main',
    HOOK_PARTS,
  ),
  build({
    ...borrowing('load/compile', 'effects/catalogue/compile', 'guard/decide'),
    entryPoints: ['src/hook/contained.ts'],
    outfile: 'dist/hook-contained.js',
  }),
  build({ ...own, entryPoints: ['src/index.ts'], outfile: 'dist/index.js' }),
  ...Object.entries(LIBRARIES).map(([name, modules]) => {
    const contents = modules.map((path) => `exports['${path}'] = require('${path}');`).join('\n');
    return build({ ...common, ...wrapped, stdin: { contents, resolveDir: '.' }, outfile: `dist/lib-${name}.js` });
  }),
]);
chmodSync('dist/umwelt.js', 0o755);

// The catalogues are compiled once, here, so that no command parses their YAML.
const compiler = resolve('dist/compile-catalogue.js');
const contents = ['compile', 'shipped'].map((name) => `export * from './src/effects/catalogue/${name}';`).join('\n');
await build({ ...common, stdin: { contents, resolveDir: '.' }, outfile: compiler });
const { compileShipped, packCatalogue } = require(compiler);
writeFileSync('dist/catalogue.bin', packCatalogue(compileShipped()));
rmSync(compiler);
