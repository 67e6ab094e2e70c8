import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { BARE_NODE, bigTree, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const WALK = `(function walk(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) if (entry.isDirectory()) walk(folder + '/' + entry.name);
})('.')`;
const PEAK_MEMORY =
  "process.on('exit', () => fs.writeSync(2, `\\n${process.resourceUsage().maxRSS}`)); require(process.argv[1])";

/** Grants and restrictions on folders, in and out of modes, and names hidden at any depth. */
function policyOf(count) {
  const kinds = [
    (n) => `mode#implement dir#/packages/pkg${n}/src { editable: true; }`,
    (n) => `file[path^="packages/pkg${n - 1}/src/api/"] { editable: false; }`,
    (n) => `file[name$=".secret${n}"] { visible: false; }`,
    (n) => `dir#/packages/pkg${n}/docs { editable: true; }`,
    (n) => `dir[name="private${n}"] { visible: false; }`,
  ];
  const rules = Array.from({ length: count - 2 }, (_, n) => kinds[n % kinds.length](n));
  return ['file { visible: true; }', 'file[name=".env"], file[name$=".pem"] { visible: false; }', ...rules].join('\n');
}

const umwelt = (...args) => [process.execPath, UMWELT, ...args, '--mode', 'implement'];

/** Each round changes the policy, so that it is parsed and lowered again. */
function edited(tree, rules, argv) {
  return { argv, before: () => writeFiles(tree.root, { 'policy.umw': `${policyOf(rules)}\n// ${Math.random()}` }) };
}

function megabytes({ root, env }, [node, ...args]) {
  const { stderr } = spawnSync(node, ['-e', PEAK_MEMORY, ...args], { cwd: root, env, encoding: 'utf8' });
  return Number(stderr.split('\n').at(-1)) / 1024;
}

function compiles(tree, rules) {
  const targets = ['bwrap', 'sqlite'].map((target) => [
    target,
    edited(tree, rules, umwelt('compile', '--target', target, '-o', join(tree.home, 'out'))),
  ]);
  return Object.fromEntries(targets);
}

export default function compileSuite() {
  const [large, medium, small] = [bigTree(), bigTree(10_000), scratch({ 'src/app.js': '' })];
  const commands = compiles(large, 200);
  const unchanged = Object.fromEntries(Object.entries(commands).map(([target, { argv }]) => [target, argv]));
  const times = race(large, { walk: [process.execPath, '-e', WALK], ...commands }, 7);
  const again = race(large, { walk: [process.execPath, '-e', WALK], ...unchanged }, 7);
  const tenth = race(medium, compiles(medium, 200), 7);
  for (const [target, atMost] of [
    ['bwrap', 3],
    ['sqlite', 8],
  ]) {
    report(`compile --target ${target}, 100,000 files, 200 rules`, again[target], 'a walk of the tree', again.walk, {
      atMost,
    });
    report('  just after an edit, with nothing cached', times[target], 'a walk of the tree', times.walk, { atMost });
    commands[target].before();
    report('  its memory', megabytes(large, commands[target].argv), '250 MB', 250, { atMost: 1, unit: 'MB' });
    report('  against 10,000 files', times[target], 'the time', tenth[target], { atMost: 12 });
  }

  for (const [label, tree] of [
    ['100,000 files', large],
    ['one file', small],
  ]) {
    writeFiles(tree.root, { 'policy.umw': policyOf(200) });
    const warm = race(tree, { node: BARE_NODE, why: umwelt('why', 'packages/pkg5/src/api/a.ts') });
    report(`why, warm cache, ${label}`, warm.why, 'node -e 0', warm.node, { atMost: 2.5 });
  }

  const cold = Object.fromEntries(
    [100, 1000, 10_000].map((rules) => [rules, edited(small, rules, umwelt('why', 'src/app.js'))]),
  );
  const byRules = race(small, { node: BARE_NODE, ...cold }, 5);
  report('why, after an edit, 100 rules', byRules[100], 'node -e 0', byRules.node);
  report('  10,000 rules against 1,000', byRules[10_000], 'the time', byRules[1000], { atMost: 12 });
  const [less, more] = [1000, 10_000].map((rules) => {
    cold[rules].before();
    return megabytes(small, cold[rules].argv);
  });
  report('  10,000 rules against 1,000', more, 'the memory', less, { atMost: 12, unit: 'MB' });
}
