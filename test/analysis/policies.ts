import fc from 'fast-check';

// Random policies, and a small universe in which their rules can be told apart.

const pick = (text) => fc.constantFrom(...text.split('|').map((each) => each.trim()));
const PERMISSION = pick('true|true|true|ask|false|false');

function compound(type, tests) {
  const test = pick(tests);
  const list = fc.array(test, { minLength: 1, maxLength: 2 }).map((each) => each.join(', '));
  const part = fc.oneof(
    { arbitrary: test.map((each) => `:is(${each})`), weight: 3 },
    list.map((each) => `:is(${each})`),
    list.map((each) => `:not(${each})`),
  );
  return fc.array(part, { maxLength: 2 }).map((parts) => type + parts.join(''));
}

const FILE = fc.oneof(
  {
    weight: 4,
    arbitrary: compound(
      'file',
      `#/a | #/a/b | #/b | dir[name="b"] | [name=".env"] | [name$=".pem"] | [name^="a"] | [path*="b/a"] | [path^="a"] |
       :glob("*.pem") | :glob("a/*") | :glob("**/a/**") | :glob("?/b") | :glob("*/**/b") | #/.git`,
    ),
  },
  pick('dir#/a > file | dir[name="a"] dir[name="b"] | dir#/b file[name="a"] | dir:not(#/a)'),
);
const NETWORK = compound(
  'network',
  '#a.test | #a.test:443 | #localhost | #169.254.1.1 | [host$=".a.test"] | [host^="169.254."] | [host*="a"] | [port="80"] | [port]',
);
const EXEC = compound(
  'exec',
  `#git | #npm | [name^="g"] | .publish | [flags~="force"] | [flags] | :command("git push *") | :command("git push") |
   :command("* push *") | :command("git * x")`,
);
const CONTEXT = pick(' | | | |mode#a|mode:not(#a)|mode#b|tool#Edit|mode#a tool.builtin');

const declared = (selector, property, value) => fc.tuple(selector, property, value);
export const SUBJECTS = {
  file: fc.oneof(
    { weight: 6, arbitrary: declared(FILE, pick('visible|editable|editable|deletable'), PERMISSION) },
    declared(FILE, pick('label'), pick('one|two|one, two')),
  ),
  network: declared(NETWORK, pick('allow'), PERMISSION),
  exec: declared(EXEC, pick('allow'), PERMISSION),
  resource: declared(pick('resource'), pick('memory'), pick('1GB|1024MB|2GB|3GB')),
};

export function rulesOn(type) {
  return fc
    .tuple(pick(' | | | |@default|@limit'), CONTEXT, SUBJECTS[type])
    .map(([tier, context, [selector, property, value]]) => {
      const rule = `${context} ${selector} { ${property}: ${value}; }`.trim();
      return tier === '' || (tier === '@limit' && value === 'true') ? rule : `${tier} { ${rule} }`;
    });
}

const NAMES = ['a', 'b', 'x', '.env', 'a.pem', 'x.pem'];
const below = (folders, names) => folders.flatMap((folder) => names.map((name) => `${folder}/${name}`));
const TOP = below([''], ['a', 'b', 'x', 'ab', '.git']);
const PATHS = below(['', ...TOP, ...below(TOP, ['a', 'b', 'x'])], NAMES);
const HOSTS = [
  'a.test',
  'x.a.test',
  'b.test',
  'localhost',
  '169.254.1.1',
  '169.254.2.2',
  '169.254.x',
  '169.254.a.test',
];
const COMMANDS = ['git', 'npm', 'go', 'x'].flatMap((id) =>
  [[], ['push'], ['x'], ['push', 'x'], ['x', 'push']].map((words) => [id, ...words]),
);

export const ENTITIES = {
  file: PATHS.map((id) => ({ type: 'file', id })),
  network: HOSTS.flatMap((host) => ['', ':80', ':443'].map((port) => ({ type: 'network', id: host + port }))),
  exec: COMMANDS.flatMap((command) =>
    [[], ['force'], ['all']].flatMap((flags) =>
      [[], ['publish']].map((classes) => ({ type: 'exec', id: command[0], facts: { command, flags, class: classes } })),
    ),
  ),
  resource: [{ type: 'resource', id: '' }],
};

export const CONTEXTS = [undefined, 'none', 'a', 'b'].flatMap((mode) =>
  [undefined, 'Edit', 'Read'].map((tool) => ({ mode, tool })),
);

/** Whether the first answer leaves any freedom that the second does not. */
export function exceeds(answer, other, property) {
  if (property === 'label') return other.items(property).some((item) => !answer.items(property).includes(item));
  if (property === 'memory') return (answer.amount(property) ?? 2 ** 60) > (other.amount(property) ?? 2 ** 60);
  const scale = ['false', 'ask', 'true'];
  return scale.indexOf(answer.value(property)) > scale.indexOf(other.value(property));
}

export const PROPERTIES = {
  file: ['visible', 'editable', 'deletable', 'label'],
  network: ['allow'],
  exec: ['allow'],
  resource: ['memory'],
};

/** By asking both databases about everything. */
export function grantsMore(policy, other, type) {
  return CONTEXTS.some((context) => {
    const [ours, theirs] = [policy.under(context), other.under(context)];
    return ENTITIES[type].some((entity) => {
      const [answer, otherAnswer] = [ours.ask(entity), theirs.ask(entity)];
      return PROPERTIES[type].some((property) => exceeds(answer, otherAnswer, property));
    });
  });
}
