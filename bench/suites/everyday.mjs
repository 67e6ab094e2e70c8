// The commands and library entry points that no other suite times. None has a peer, so each stands beside a floor.
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BARE_NODE, bigTree, median, PROJECT, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const require = createRequire(import.meta.url);
const SIZES = [100, 1000];
const ROUNDS = 7;
const umwelt = (...args) => [process.execPath, UMWELT, ...args];

function policyOf(count, extra = '') {
  const rules = Array.from({ length: count }, (_, n) =>
    n % 2 ? `mode#build dir#/packages/p${n} { editable: true; }` : `exec:command("tool${n} *") { allow: true; }`,
  );
  return `tool.builtin { allow: true; } file { visible: true; }\n${rules.join('\n')}\n${extra}`;
}

function drafts() {
  for (const [name, place] of [
    ['one file', scratch({ 'package.json': '{}' })],
    ['100,000 files', bigTree()],
  ]) {
    const before = () => rmSync(join(place.root, '.umwelt'), { recursive: true, force: true });
    const times = race(place, { node: BARE_NODE, init: { argv: umwelt('init'), before } }, ROUNDS);
    report(`init, ${name}`, times.init, 'node -e 0', times.node);
  }
}

function commands(count) {
  const place = scratch({ 'policy.umw': policyOf(count) });
  let edits = 0;
  const widen = () => writeFiles(place.root, { 'policy.umw': policyOf(count, `exec#new${edits++} { allow: true; }`) });
  const { node, ...times } = race(
    place,
    {
      node: BARE_NODE,
      'approve, after an edit': { argv: umwelt('approve', '--yes'), before: widen },
      install: umwelt('install', '--agent', 'claude-code'),
      doctor: umwelt('doctor'),
      mode: umwelt('mode', 'build'),
      uninstall: umwelt('uninstall'),
      completion: umwelt('completion', 'bash'),
    },
    ROUNDS,
  );
  for (const [name, time] of Object.entries(times)) report(`${name}, ${count} rules`, time, 'node -e 0', node);
}

function milliseconds(work) {
  const times = Array.from({ length: 3 * ROUNDS }, (_, round) => {
    const start = performance.now();
    work(round);
    return performance.now() - start;
  });
  return median(times);
}

function entryPoints(count) {
  const { root, home } = scratch({ 'policy.umw': policyOf(count), 'packages/p1/a.ts': '' });
  Object.assign(process.env, { XDG_STATE_HOME: join(home, 'state'), XDG_CONFIG_HOME: join(home, 'config') });
  const { loadPolicy } = require(join(PROJECT, 'dist/index.js'));
  const load = () => loadPolicy({ workspace: root });
  const policy = load().under({ mode: 'build' });
  const session = policy.session();
  const call = (n) => ({ tool: 'Bash', input: { command: `tool${2 * n} run packages/p1/a.ts` } });
  const work = {
    'loadPolicy, cached': load,
    isCurrent: () => policy.isCurrent(),
    within: (n) => policy.within({ text: `dir#/packages/p${n} { editable: true; }` }),
    decide: (n) => policy.decide(call(n)),
    'session.decide and report': (n) => {
      session.decide(call(n));
      session.report(call(n), { output: '' });
    },
    explain: (n) => policy.explain(`packages/p${n}/a.ts`),
    diff: () => load().diff(load()),
    compile: () => policy.compile('bwrap'),
    query: () => policy.query('select count(*) from effective_properties'),
  };
  const floor = milliseconds((n) => policy.askPath(`packages/p${n}/a.ts`, 'editable'));
  for (const [name, each] of Object.entries(work))
    report(`${name}, ${count} rules`, milliseconds(each), 'askPath', floor);
}

export default function everyday() {
  drafts();
  for (const count of SIZES) commands(count);
  for (const count of SIZES) entryPoints(count);
}
