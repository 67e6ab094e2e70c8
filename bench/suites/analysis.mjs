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

function transcript(count) {
  const calls = [
    (n) => ['Edit', { file_path: `src/part${n % 20}/file${n}.ts`, old_string: 'a', new_string: 'b' }],
    (n) => ['Read', { file_path: `docs/page${n}.md` }],
    (n) => ['Bash', { command: `npm test -- case${n} | tail -n 20` }],
    (n) => ['Grep', { pattern: `name${n}` }],
  ];
  const lines = Array.from({ length: count }, (_, id) => {
    const [name, input] = calls[id % calls.length](id);
    return JSON.stringify({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } });
  });
  return lines.join('\n');
}

function proposals() {
  const place = scratch({
    'policy.umw': 'tool.builtin, exec { allow: true; } file { editable: true; }',
    'short.jsonl': transcript(2000),
    'long.jsonl': transcript(20_000),
  });
  const from = (name) => [process.execPath, UMWELT, 'ratchet', 'propose', '--from', name];
  const { node, short, long } = race(
    place,
    { node: BARE_NODE, short: from('short.jsonl'), long: from('long.jsonl') },
    1,
  );
  report('ratchet propose, 2,000 calls', short, 'node -e 0', node);
  report('ratchet propose, 20,000 calls', long, '2,000 calls', short, { atMost: 12 });
}

export default function analysis() {
  proposals();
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
