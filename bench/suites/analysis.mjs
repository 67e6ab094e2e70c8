import { BARE_NODE, race, report, scratch, UMWELT } from '../support.mjs';

const ANY_DEPTH = [
  (n) => `file:glob("**/cache${n}/**") { editable: false; }`,
  (n) => `file[name$=".key${n}"] { visible: false; }`,
  (n) => `dir[name="fixtures${n}"] { editable: true; }`,
  (n) => `file:glob("**/api${n}/**/*.gen.ts") { editable: false; }`,
];
const ROOTED = [
  (n) => `dir#/packages/pkg${n} { editable: true; }`,
  (n) => `dir#/packages/pkg${n - 1}/generated { editable: false; }`,
  (n) => `mode#m${n % 7} file:glob("services/s${n}/**/*.{ts,py}") { editable: true; }`,
  (n) => `dir#/private/p${n}:not(#/private/p${n}/README.md) { visible: false; }`,
  (n) => `network:is(#host${n}.example.com, [host$=".cdn${n}.example.com"]) { allow: true; }`,
  (n) => `exec:command("tool${n} run *") { allow: true; }`,
];
const KINDS = [...ANY_DEPTH, ...ROOTED];

/** Four rules in ten match at any depth. Each `step`th one gets other names. */
function policy(count, step = Number.POSITIVE_INFINITY) {
  const rules = Array.from({ length: count }, (_, n) => KINDS[n % KINDS.length](n % step === step - 1 ? n + count : n));
  return ['tool.builtin { allow: true; }', 'file { visible: true; }', ...rules].join('\n');
}

export default function analysis() {
  for (const [count, atMost] of [
    [200, 15],
    [1000, 100],
  ]) {
    const place = scratch({ 'policy.umw': policy(count), 'some.umw': policy(count, 19), 'all.umw': policy(count, 1) });
    const umwelt = (status, ...args) => ({ argv: [process.execPath, UMWELT, ...args], status });
    const { node, ...times } = race(
      place,
      {
        node: BARE_NODE,
        check: umwelt(0, 'check'),
        'diff, one rule in 19 changed': umwelt(1, 'diff', 'policy.umw', 'some.umw'),
        'diff, every rule changed': umwelt(1, 'diff', 'policy.umw', 'all.umw'),
      },
      count > 200 ? 3 : 7,
    );
    for (const [name, time] of Object.entries(times))
      report(`${name}, ${count} rules`, time, 'node -e 0', node, { atMost });
  }
}
