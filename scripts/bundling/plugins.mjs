import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);

/** Bundles the JavaScript of better-sqlite3, without the methods that umwelt never calls. See src/system/sqlite.ts. */
export const bundledSqlite = {
  name: 'bundled-sqlite',
  setup(bundler) {
    bundler.onResolve({ filter: /^bundled:better-sqlite3$/ }, () => ({ path: require.resolve('better-sqlite3') }));
    bundler.onLoad({ filter: /better-sqlite3\/lib\/methods\/(aggregate|backup|pragma|table)\.js$/ }, () => ({
      contents: 'module.exports = undefined',
    }));
  },
};

/** Takes each library's modules from its own bundle, `lib-NAME.js`. */
export const sharedLibraries = (libraries) => ({
  name: 'shared-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path }) => {
      const [name] = Object.entries(libraries).find(([, modules]) => modules.includes(path)) ?? [];
      return name && { path, namespace: 'library', pluginData: name };
    });
    bundler.onResolve({ filter: /^\.\/lib-/, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path, pluginData }) => ({
      contents: `module.exports = require('./lib-${pluginData}.js')['${path}'];`,
    }));
  },
});

/** Keeps the shell's parser with the code that calls it, and without the parts that are never called. */
export const ownParser = {
  name: 'own-parser',
  setup(bundler) {
    bundler.onResolve({ filter: /^unbash$/ }, () => ({ path: fileURLToPath(import.meta.resolve('unbash')) }));
  },
};

/** Takes these modules of src/ from cli.js, which lists them in its `LENT`. */
export const borrowedFromCli = (modules) => ({
  name: 'borrowed-from-cli',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const name = relative('src', resolve(resolveDir, path));
      return modules.includes(name) ? { path: `./cli.js#${name}`, external: true } : undefined;
    });
  },
});
