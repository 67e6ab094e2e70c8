import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { sandboxContext } from '../../compilers/sandbox';
import { compilePolicy } from '../../src/load/compile';
import { planOf } from '../../src/load/load';
import { quote } from '../../src/patterns/quoting';
import { Disk } from '../../src/survey/disk';
import { scratchFolder, writeTree } from '../support/scratch';
import { NODE } from './backends';
import { attemptsOn, entriesOf, verdictOn } from './oracle';
import { EXAMPLES, worlds } from './worlds';

/** Two mounts are like two volumes, between which `mv` copies. A granted folder that is missing is made in advance. */
const EXCUSED = ['EXDEV', 'EEXIST'];

const top = scratchFolder();
const workspace = join(top, 'the "work" $(space)');
const shared = join(process.env.HOME, 'shared');

function build({ files, link, policy, within }, extra) {
  for (const folder of [workspace, shared]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(workspace);
  writeTree(workspace, Object.fromEntries(files.map((name) => [name, 'original'])));
  if (link && !files.includes(link[0]))
    writeTree(workspace, { [link[0]]: { link: relative(dirname(link[0]), link[1]) } });
  writeTree(shared, { 'a.ts': 'original', 'inner/k.pem': 'original', 'inner/b.md': 'original' });
  const node = `outside#${quote(dirname(dirname(NODE)))} { visible: true; } ${extra}`;
  writeTree(top, { 'policy.umw': `${policy}\n${node}`, 'outer.umw': `${within}\n${node}` });
  const options = {
    workspace,
    cwd: workspace,
    policy: join(top, 'policy.umw'),
    within: within ? [join(top, 'outer.umw')] : [],
  };
  return compilePolicy(planOf(options)).policy;
}

/** Tries everything on every path of generated worlds, and compares with the cascade. */
export async function checkParity(
  { target, attempt, extra = '', onlyWider = false, acceptWeaker = false, context = sandboxContext({}) },
  runs,
) {
  const { compile } = require(`../../compilers/${target}/target`);
  const tally = { worked: 0, refused: 0, stricter: 0 };
  const check = async (world) => {
    const policy = build(world, extra);
    const disk = Disk.open(policy, context);
    const attempts = attemptsOn([workspace, shared]);
    const verdicts = attempts.map((each) => verdictOn(disk, each));
    const before = [workspace, shared].flatMap(entriesOf);
    const { contents, report } = compile({ policy, context: {}, acceptWeaker });
    const isReported = ({ rule }) =>
      report.some(({ status, file, line }) => status === 'stricter' && file === rule?.file && line === rule.line);
    const faults = (await attempt(contents, attempts, workspace)).flatMap((result, index) => {
      if (result === undefined) return [];
      const { may, must, claims } = verdicts[index];
      const { operation, path, to = '' } = attempts[index];
      const what = `${operation} ${JSON.stringify([path, to].filter(Boolean).map((each) => relative(workspace, each)))}`;
      tally[result === true ? 'worked' : must ? 'stricter' : 'refused']++;
      if (result === true) return may ? [] : [`WIDER: ${what}`];
      return onlyWider || !must || EXCUSED.includes(result) || claims().some(isReported)
        ? []
        : [`unreported ${result}: ${what}`];
    });
    policy.close();
    expect(faults.slice(0, 8)).toEqual([]);
    expect([workspace, shared].flatMap(entriesOf)).toEqual(before);
    expect(existsSync('x')).toBe(false);
  };
  await fc.assert(fc.asyncProperty(worlds, check), {
    examples: EXAMPLES,
    seed: Number(process.env.PARITY_SEED ?? 1),
    numRuns: Number(process.env.PARITY_RUNS ?? runs),
  });
  // A sandbox that refused everything, and said so, would pass the rest.
  expect(tally.worked).toBeGreaterThan(tally.stricter);
  expect(tally.refused).toBeGreaterThan(100);
}
