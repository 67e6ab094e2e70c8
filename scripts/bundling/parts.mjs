// Builds one program as several bundles, so that a run reads only those that it calls. Each module has one home. An
// import from another bundle becomes `require('./BUNDLE.js#MODULE')`, which the launcher loads when it is first used.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'esbuild';

const inspect = async (options) => (await build({ ...options, metafile: true, write: false })).metafile;

async function exportsOf(paths) {
  const { outputs } = await inspect({
    entryPoints: paths,
    format: 'esm',
    logLevel: 'error',
    outdir: 'unwritten',
    outbase: '.',
  });
  return new Map(Object.values(outputs).map(({ entryPoint, exports }) => [entryPoint, exports]));
}

/** The entry of a bundle that lends these modules. Plain objects are quicker to make and read than namespaces. */
function lending(paths, exported) {
  const renamed = (index, write) => exported.get(paths[index]).map((name) => write(name, `m${index}_${name}`));
  const imports = paths.map(
    (path, index) => `import { ${renamed(index, (a, b) => `${a} as ${b}`)} } from './${path}';`,
  );
  const entries = paths.map((path, index) => `'${path}': () => ({ ${renamed(index, (a, b) => `${a}: ${b}`)} })`);
  return `${imports.join('\n')}\nexport const LENT = { ${entries} };`;
}

/**
 * Writes `PROGRAM-PART.js` for each part. `parts` maps their names to patterns for their modules; the first to match
 * counts. The rest go in the part `main`, with `entry`.
 */
export async function buildInParts(options, entry, program, parts) {
  const { inputs } = await inspect({ ...options, entryPoints: [entry] });
  const homeOf = (path) =>
    Object.keys(parts).find((name) => parts[name].some((pattern) => pattern.test(path))) ?? 'main';
  // A `require` within a bundle would make esbuild wrap that module, and all that it imports, in functions.
  const crossings = (importer) =>
    (inputs[importer]?.imports ?? []).filter(
      ({ path, original, external, kind }) =>
        original &&
        !external &&
        (homeOf(path) !== homeOf(importer) || (kind === 'require-call' && path.startsWith('src/'))),
    );
  const lent = [...new Set(Object.keys(inputs).flatMap((importer) => crossings(importer).map(({ path }) => path)))];
  const changing = lent.find((path) => /^export let /m.test(readFileSync(path, 'utf8')));
  if (changing) throw new Error(`${changing} exports a variable, so its importers must be in its own bundle`);
  const exported = await exportsOf(lent);

  const crossing = {
    name: 'cross-bundles',
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, ({ path: written, importer }) => {
        const { path } = crossings(relative('.', importer)).find(({ original }) => original === written) ?? {};
        return path && { path: `./${program}-${homeOf(path)}.js#${path}`, external: true, sideEffects: false };
      });
    },
  };
  const bundles = ['main', ...Object.keys(parts)].map((name) => {
    const own = lent.filter((path) => homeOf(path) === name);
    const contents = `${name === 'main' ? `export * from './${entry}';` : ''}\n${lending(own, exported)}`;
    const plugins = [crossing, ...options.plugins];
    return build({ ...options, plugins, stdin: { contents, resolveDir: '.' }, outfile: `dist/${program}-${name}.js` });
  });
  await Promise.all(bundles);
}
