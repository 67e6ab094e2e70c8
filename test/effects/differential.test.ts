import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { analyse } from '../../src/effects/analyse';
import { shippedEntry } from '../../src/effects/catalogue/shipped';
import { Catalogue } from '../../src/effects/catalogue/spec';
import { followsLast } from '../../src/effects/effect';
import { touches } from '../../src/guard/reach';
import { isWithin, resolvePath } from '../../world/paths';
import { describeWith } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';
import { sampleLines, TREE } from './lines';
import { runThrowaway } from './throwaway';

const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.LINES_TO_RUN ?? 250);
const catalogue = new Catalogue(shippedEntry);

/** Each file and link below a folder, with all that a change would alter. */
function snapshot(root) {
  const state = new Map();
  const visit = (folder) => {
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      const entry = lstatSync(path);
      if (entry.isDirectory()) visit(path);
      else
        state.set(
          path,
          entry.isSymbolicLink() ? `-> ${readlinkSync(path)}` : `${entry.mode} ${readFileSync(path, 'hex')}`,
        );
    }
  };
  visit(root);
  return state;
}

/** What the analysis foresees, worked out before the line runs. */
function prediction(line, top, existing) {
  const cwd = join(top, 'up/work');
  const { steps } = analyse(
    { catalogue, workspace: cwd, home: join(top, 'home'), env: {} },
    { tool: 'Bash', input: { command: line }, cwd },
  );
  const effects = steps.flatMap((step) => step.effects);
  const changes = effects.filter((effect) => (effect.kind === 'write' && !effect.folder) || effect.kind === 'delete');
  const roots = changes.map((effect) => ({ effect, root: resolvePath(effect.path, '/', followsLast(effect)).path }));
  const named = changes.map((effect) => resolvePath(effect.path, '/', false).path);
  const reached = new Set([...named, ...existing.filter((path) => changes.some((effect) => touches(effect, path)))]);
  // The rest of a made-up name, as of `mktemp` or `$$`, is the program's choice.
  const isMadeUp = (root, path) =>
    root.includes('0') &&
    new RegExp(`^${root.replace(/[^\w]/g, '\\$&').replace(/0(?=[^/]*(?:\\\/[^/]*){0,3}$)/g, '\\w+')}(?:/|$)`).test(
      path,
    );
  return {
    isUnknown: effects.some(
      (effect) => effect.kind === 'refused' || (effect.kind === 'unknown' && effect.about !== 'read'),
    ),
    covers: (path) =>
      reached.has(path) ||
      roots.some(
        ({ effect, root }) =>
          root === path ||
          isMadeUp(root, path) ||
          (effect.tree && (effect.from || !existing.includes(path)) && isWithin(path, root)),
      ),
  };
}

describeWith(['bwrap', 'bash'], 'generated lines, run in a throwaway sandbox', () => {
  test('change no file that the analysis neither predicts nor marks unknown', () => {
    const scratch = scratchFolder();
    const runs = sampleLines(SEED, COUNT).map((line, index) => {
      const top = writeTree(join(scratch, `line${'abcdefghij'[index % 10]}`, `${index}`.replaceAll('0', 'o')), {
        'home/': '',
      });
      writeTree(join(top, 'up/work'), TREE);
      const before = snapshot(top);
      return { line, top, before, predicted: prediction(line, top, [...before.keys()]) };
    });
    for (const { line, top } of runs) runThrowaway(line, top, join(top, 'up/work'));

    const results = runs.map(({ line, top, before, predicted }) => {
      const after = snapshot(top);
      const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
        (path) => before.get(path) !== after.get(path),
      );
      const missed = predicted.isUnknown ? [] : changed.filter((path) => !predicted.covers(path));
      return {
        line,
        missed: missed.map((path) => path.slice(top.length)),
        tells: changed.length > 0 && !predicted.isUnknown,
      };
    });
    expect(results.filter(({ missed }) => missed.length > 0).map(({ line, missed }) => `${line}  ⇒ ${missed}`)).toEqual(
      [],
    );
    // Marking everything unknown, or a sandbox that does not start, must not pass.
    expect(results.filter(({ tells }) => tells).length).toBeGreaterThan(COUNT / 3);
  }, 600_000);
});
