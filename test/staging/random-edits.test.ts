import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describeWith } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';
import { judge, readTree, stagedTree } from './support';

const FOLDERS = ['p', 'q', 'p/r'];
const NAMES = ['a.py', 'b.py', 'c.lock', 'd.keep'];
const folder = fc.constantFrom(...FOLDERS);
const file = fc.tuple(fc.constantFrom('', ...FOLDERS.map((name) => `${name}/`)), fc.constantFrom(...NAMES));
const path = file.map(([parent, name]) => parent + name);

/** Every file's text is unique, so the text says where a file came from. */
const edit = fc.oneof(
  path.map((name) => (step) => `echo "written ${step}" > ${name}`),
  path.map((name) => (step) => `[ -f ${name} ] && echo "sed ${step}" > draft && mv draft ${name}`),
  path.map((name) => () => `rm ${name}`),
  path.map((name) => () => `[ -f ${name} ] && : >> ${name}`),
  fc.tuple(path, path).map(
    ([from, to]) =>
      () =>
        `mv ${from} ${to}`,
  ),
  folder.map((name) => () => `rm -r ${name}`),
  folder.map((name) => () => `mkdir -p ${name}`),
  folder.map((name) => () => `rm -r ${name}; mkdir ${name}`),
  fc.tuple(folder, folder).map(
    ([from, to]) =>
      () =>
        `[ -e ${to} ] || [ ${from}/r = ${to} ] || mv ${from} ${to}`,
  ),
);

const filesOf = (tree) => Object.fromEntries(Object.entries(tree).filter(([name]) => !name.endsWith('/')));

/** The slow and obvious meaning: start from the refused paths, and add whatever is tied to one. */
function expected(before, wanted) {
  const names = [...new Set([...Object.keys(before), ...Object.keys(wanted)])];
  const changed = names.filter((name) => before[name] !== wanted[name] && !(name.endsWith('/') && name in wanted));
  const removed = changed.filter((name) => name.endsWith('/'));
  const moved = (from, to) => !from.endsWith('/') && from in before && before[from] === wanted[to];
  const tied = (left, right) =>
    moved(left, right) || moved(right, left) || removed.some((gone) => left.startsWith(gone) && right.startsWith(gone));
  const refused = new Set(changed.filter((name) => judge(name in wanted ? 'write' : 'delete', name)));
  for (const name of refused) for (const other of changed) if (tied(name, other)) refused.add(other);
  const entries = names.map((name) => [name, (refused.has(name) ? before : wanted)[name]]);
  return { refused, tree: Object.fromEntries(entries.filter(([, text]) => text !== undefined)) };
}

describeWith(['bwrap'], 'random edits', () => {
  test('leave the real tree exactly as the policy says', () => {
    const seen = { refused: 0, clean: 0 };
    const paths = fc.uniqueArray(path, { minLength: 4, maxLength: 12 });
    const property = fc.property(paths, fc.array(edit, { minLength: 1, maxLength: 10 }), (names, edits) => {
      const tree = Object.fromEntries(names.map((name) => [name, `born as ${name}\n`]));
      const script = edits.map((line, step) => line(step)).join('\n');
      const plain = writeTree(scratchFolder(), tree);
      const before = readTree(plain);
      spawnSync('sh', ['-c', script], { cwd: plain });
      const model = expected(before, readTree(plain));

      const { root, staging, run } = stagedTree(tree);
      run(script);
      const { refused } = staging.finish(judge);
      // Whether a new folder is made for nothing but refused files is not the policy's business.
      const compared = model.refused.size > 0 ? filesOf : (whole) => whole;
      expect({ script, tree: compared(readTree(root)) }).toEqual({ script, tree: compared(model.tree) });
      expect(refused.length > 0).toBe(model.refused.size > 0);
      seen[refused.length > 0 ? 'refused' : 'clean']++;
    });
    fc.assert(property, { seed: 5, numRuns: Number(process.env.RUNS ?? 80) });
    expect(Math.min(seen.refused, seen.clean)).toBeGreaterThan(10);
  });
});
