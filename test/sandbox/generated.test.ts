import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { sandboxContext } from '../../compilers/sandbox';
import { compilePolicy } from '../../src/load/compile';
import { planOf } from '../../src/load/load';
import { runSandboxed } from '../../src/sandbox/run';
import { Disk } from '../../src/survey/disk';
import { isCreatable } from '../../src/survey/newcomers';
import { shellWord } from '../../src/system/text';
import { worlds } from '../parity/worlds';
import { readTree } from '../staging/support';
import { describeWith } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';

const EDITS = {
  append: { line: (path) => `printf + >> ${path}`, needs: 'editable', result: (text) => `${text}+` },
  sed: { line: (path) => `sed -i '$s/$/+/' ${path}`, needs: 'editable', result: (text) => `${text}+` },
  remove: { line: (path) => `rm -f ${path}`, needs: 'deletable', result: () => undefined },
};
const NEW_NAMES = ['z.ts', 'z.pem', 'fresh/z.md', 'lib/z.ts'];
const choices = fc.array(fc.nat(), { minLength: 12, maxLength: 12 });

const top = scratchFolder();
const workspace = join(top, 'work');
const filesOf = () => Object.fromEntries(Object.entries(readTree(workspace)).filter(([name]) => !name.endsWith('/')));

function build({ files, link, policy }) {
  rmSync(workspace, { recursive: true, force: true });
  writeTree(workspace, Object.fromEntries(files.map((name, index) => [name, `text ${index}.`])));
  if (link && !files.includes(link[0]))
    writeTree(workspace, { [link[0]]: { link: relative(dirname(link[0]), link[1]) } });
  writeTree(top, { 'policy.umw': policy });
  return compilePolicy(planOf({ workspace, cwd: workspace, policy: join(top, 'policy.umw') })).policy;
}

async function check(world, picks, seen) {
  const policy = build(world);
  const disk = Disk.open(policy, sandboxContext({}));
  const answerFor = (name) => disk.judge(name).answer;
  const expected = filesOf();
  const visible = world.files.filter((name) => answerFor(name).allows('visible')).map((name) => expected[name]);
  const lines = world.files.map((name) => `cat ./${shellWord(name)}`);
  const unsettled = [];
  for (const [index, name] of world.files.entries()) {
    const { line, needs, result } = Object.values(EDITS)[picks[index] % 3];
    lines.push(line(`./${shellWord(name)}`));
    if (answerFor(name).allows(needs)) expected[name] = result(expected[name]);
    const fresh = join(dirname(name), NEW_NAMES[picks[11 - index] % NEW_NAMES.length]);
    lines.push(`mkdir -p ./${shellWord(dirname(fresh))}; printf new > ./${shellWord(fresh)}`);
    if (answerFor(fresh).allows('editable')) expected[fresh] = 'new';
    // A sandbox need not refuse to make a hidden file.
    else if (isCreatable(answerFor(fresh))) unsettled.push(fresh);
  }

  const output = openSync(join(top, 'output'), 'w');
  const onPrepared = ({ plan }) => seen[plan.mounts.some(({ kind }) => kind === 'staged') ? 'staged' : 'plain']++;
  const argv = ['sh', '-c', lines.join('\n')];
  await runSandboxed({ policy, context: {}, argv, cwd: workspace, stdio: ['ignore', output, 'ignore'], onPrepared });
  closeSync(output);
  policy.close();
  const actual = filesOf();
  for (const name of unsettled) delete actual[name];
  expect(readFileSync(join(top, 'output'), 'utf8')).toBe(visible.join(''));
  expect(actual).toEqual(expected);
}

describeWith(['bwrap'], 'generated policies and edits', () => {
  test('run shows and changes exactly what the cascade says', async () => {
    const seen = { staged: 0, plain: 0 };
    const property = fc.asyncProperty(worlds, choices, (world, picks) => check(world, picks, seen));
    await fc.assert(property, { seed: Number(process.env.SEED ?? 2), numRuns: Number(process.env.RUNS ?? 40) });
    expect(Math.min(seen.staged, seen.plain)).toBeGreaterThan(5);
  }, 300_000);
});
