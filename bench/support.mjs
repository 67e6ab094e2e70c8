import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('..', import.meta.url));
export const UMWELT = join(PROJECT, 'dist/umwelt.cjs');
export const BARE_NODE = [process.execPath, '-e', '0'];
export const results = [];

const PEERS = join(PROJECT, 'bench/peers');
const made = [];

/** The folder of a peer's package. Peers are installed on first use, apart from the project's own packages. */
export function peer(name) {
  const folder = join(PEERS, 'node_modules', name);
  if (!existsSync(folder))
    spawnSync('npm', ['install', '--no-audit', '--no-fund', '--no-package-lock'], { cwd: PEERS, stdio: 'inherit' });
  return folder;
}

export function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/** A workspace with its own home folder. Its environment has no NODE_EXTRA_CA_CERTS, which slows every Node start. */
export function scratch(files = {}) {
  const top = mkdtempSync('/var/tmp/umwelt-bench-');
  made.push(top);
  const [root, home] = ['work', 'home'].map((name) => join(top, name));
  for (const folder of [root, home]) mkdirSync(folder);
  writeFiles(root, files);
  return { root, home, env: { PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`, HOME: home } };
}

const FOLDERS = ['src', 'lib', 'test', 'docs', 'assets', 'src/core', 'src/ui', 'src/api', 'test/unit', 'build'];
const ENDINGS = ['ts', 'tsx', 'js', 'json', 'md', 'py', 'css', 'go', 'svg', 'test.ts'];
const trees = new Map();

/** A monorepo of `count` files, 100 to a package, shared by all suites, and handed out without a policy. */
export function bigTree(count = 100_000) {
  if (!trees.has(count)) {
    const names = Array.from(
      { length: count },
      (_, n) =>
        `packages/pkg${Math.floor(n / 100)}/${FOLDERS[n % 10]}/item${n}.${ENDINGS[(n * 7 + Math.floor(n / 10)) % 10]}`,
    );
    trees.set(
      count,
      scratch(Object.fromEntries([...names, '.env', 'certs/dev.pem', 'src/app.js'].map((name) => [name, '']))),
    );
  }
  const tree = trees.get(count);
  for (const name of ['policy.umw', '.umwelt', '.git']) rmSync(join(tree.root, name), { recursive: true, force: true });
  return tree;
}

export function removeScratchFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

/**
 * Median milliseconds of each whole process. They take turns, after a warm-up, so that noise hits all alike.
 * A command is an argv, or `{ argv, input, status, before }`.
 */
export function race({ root, env }, commands, rounds = 15) {
  const times = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
  for (let round = -2; round < rounds; round++) {
    for (const [name, command] of Object.entries(commands)) {
      const { argv, input, status = 0, before } = Array.isArray(command) ? { argv: command } : command;
      before?.();
      const start = performance.now();
      const result = spawnSync(argv[0], argv.slice(1), { cwd: root, env, input, maxBuffer: 2 ** 30 });
      if (round >= 0) times[name].push(performance.now() - start);
      if (result.status !== status)
        throw new Error(`${name} exited with ${result.status}: ${result.error ?? result.stderr}`);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

const rounded = (value) => String(Number(value.toPrecision(3)));

/** Prints one ratio. `atMost` is for a floor (ours ÷ theirs), `atLeast` for a peer (theirs ÷ ours). */
export function report(
  work,
  ours,
  other,
  theirs,
  { atMost, atLeast, isPeer = atLeast !== undefined, unit = 'ms' } = {},
) {
  const ratio = isPeer ? theirs / ours : ours / theirs;
  const target = atLeast ?? atMost;
  const isMet = target === undefined ? undefined : atLeast === undefined ? ratio <= target : ratio >= target;
  results.push({ work, ratio, isMet });
  const comparison = `${rounded(ratio)}× ${isPeer ? 'faster than ' : ''}${other}`;
  const verdict = target === undefined ? '' : `target ${target}×${isMet ? '' : ' MISSED'}`;
  console.log(
    `  ${work.padEnd(58)} ${`${rounded(ours)} / ${rounded(theirs)} ${unit}`.padEnd(22)} ${comparison.padEnd(36)} ${verdict}`.trimEnd(),
  );
}
