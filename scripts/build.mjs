import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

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

const splitLibraries = {
  name: 'split-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^bundled:/ }, ({ path }) => ({ path: require.resolve(path.replace('bundled:', '')) }));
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

// These run for every tool call, so each is a small bundle. What it seldom needs, it borrows from cli.js.
const BORROWERS = {
  'hook/main': ['load/compile', 'effects/catalogue/compile', 'hook/contained', 'sandbox/probe'],
  'hook/contained': ['load/compile', 'effects/catalogue/compile', 'guard/decide'],
};

const borrowing = (modules) => ({
  name: 'borrow-from-cli',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/cli\.js$/ }, ({ path }) => ({ path, external: true }));
    // Most calls are shell lines, so here the parser is worth its bytes.
    bundler.onResolve({ filter: /^unbash$/ }, () => ({ path: fileURLToPath(import.meta.resolve('unbash')) }));
    const filter = new RegExp(`/src/(${modules.join('|')})\\.ts$`);
    bundler.onLoad({ filter }, ({ path }) => ({
      contents: `module.exports = require('./cli.js').BORROWED['${filter.exec(path)[1]}']();`,
    }));
  },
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
  build({ ...own, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.js' }),
  ...Object.entries(BORROWERS).map(([entry, modules]) =>
    build({
      ...own,
      plugins: [borrowing(modules), ...own.plugins],
      minifyIdentifiers: true,
      entryPoints: [`src/${entry}.ts`],
      outfile: `dist/${entry.replace('/', '-')}.js`,
    }),
  ),
  existsSync('src/index.ts') && build({ ...own, entryPoints: ['src/index.ts'], outfile: 'dist/index.js' }),
  ...Object.entries(LIBRARIES).map(([name, modules]) => {
    const contents = modules.map((path) => `exports['${path}'] = require('${path}');`).join('\n');
    return build({ ...common, stdin: { contents, resolveDir: '.' }, outfile: `dist/lib-${name}.js` });
  }),
]);
chmodSync('dist/umwelt.js', 0o755);

// The catalogues are compiled once, here, so that no command parses their YAML.
const compiler = resolve('dist/compile-catalogue.js');
await build({ ...common, entryPoints: ['src/effects/catalogue/compile.ts'], outfile: compiler });
const entries = [...require(compiler).compileShipped()].sort(([left], [right]) => (left < right ? -1 : 1));
writeFileSync('dist/catalogue.txt', `\n${entries.map((entry) => `${entry.join('\t')}\n`).join('')}`);
rmSync(compiler);
