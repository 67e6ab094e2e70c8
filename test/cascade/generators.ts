import fc from 'fast-check';

const oneOf = fc.constantFrom;
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const test = (kind, fields) => record({ kind: fc.constant(kind), ...fields });

const FOLDERS = ['a', 'ab', 'B'];
const NAMES = [...FOLDERS, 'x.py', '.env', 'a b.PY'];
export const MODES = ['review', 'implement'];
export const PRINCIPALS = ['ana', 'bo', 'cy'];
export const MODELS = ['big', 'small'];

const folderPath = list(oneOf(...FOLDERS), 1, 2).map((names) => names.join('/'));
export const filePath = fc.tuple(list(oneOf(...FOLDERS), 0, 3), oneOf(...NAMES)).map((parts) => parts.flat().join('/'));
const glob = list(oneOf('**', '*', 'a', 'a*', '?', '*.py', '{a,B}', '*b*'), 1, 3).map((names) => names.join('/'));
const attribute = (name, operator, value) =>
  test('attribute', { name: fc.constant(name), operator, value, ignoreCase: fc.boolean() });
const anyOperator = oneOf('=', '^=', '$=', '*=', '~=');

function compound(type, simple, lists = ['is', 'not']) {
  const option = record({ tests: list(simple, 1, 2) });
  const tests = list(
    fc.oneof({ arbitrary: simple, weight: 3 }, record({ kind: oneOf(...lists), options: list(option, 1, 2) })),
    0,
    2,
  );
  return record({ type: fc.constant(type), tests });
}

const plainFileTest = fc.oneof(
  test('id', { value: fc.oneof(folderPath, filePath) }),
  attribute('name', anyOperator, oneOf('a', 'b', '.py', '.env', 'x.py')),
  attribute('path', oneOf('^=', '*='), oneOf('a/', 'a', 'ab/a', 'B/')),
  attribute('path', oneOf('=', '$='), filePath),
  test('glob', { value: glob }),
);
const fileCompound = compound(
  'file',
  fc.oneof({ arbitrary: plainFileTest, weight: 6 }, test('class', { name: fc.constant('marked') })),
);
const folderTest = fc.oneof(
  test('id', { value: folderPath }),
  attribute('name', anyOperator, oneOf('a', 'b')),
  attribute('path', oneOf('=', '^='), folderPath),
);
const folderCompound = compound('dir', folderTest, ['not']);
const fileChain = fc
  .tuple(
    fc.oneof(fc.constant([]), list(folderCompound, 0, 2)),
    fc.oneof(fileCompound, fileCompound, folderCompound),
    list(fc.boolean(), 3, 3),
  )
  .map(([holders, target, flags]) =>
    [...holders, target].map((each, index) => ({ ...each, isChild: index > 0 && flags[index] })),
  );

const WORDS = ['push', 'main', 'a b'];
const execCompound = compound(
  'exec',
  fc.oneof(
    test('id', { value: oneOf('git', 'npm') }),
    test('class', { name: oneOf('publish', 'read-only') }),
    attribute('flags', fc.constant('~='), oneOf('force', 'all')),
    test('command', {
      value: fc
        .tuple(oneOf('git', 'npm', '*'), list(oneOf('push', 'main', '*'), 0, 3))
        .map((parts) => parts.flat().join(' ')),
    }),
  ),
);

const contextCompound = fc.oneof(
  compound('mode', test('id', { value: oneOf(...MODES) })),
  compound('inferencer', test('id', { value: oneOf(...MODELS) })),
  compound(
    'principal',
    fc.oneof(
      test('id', { value: oneOf(...PRINCIPALS) }),
      test('class', { name: fc.constant('admin') }),
      attribute('team', anyOperator, oneOf('web', 'e')),
    ),
  ),
);

const permission = oneOf('false', 'ask', 'true', 'true');
const context = fc.oneof(fc.constant([]), list(contextCompound, 0, 2));

function ruleOn(chain, values) {
  const declaration = fc.oneof(
    ...Object.entries<fc.Arbitrary<string>>(values).map(([property, value]) =>
      record({ property: fc.constant(property), value }),
    ),
  );
  return fc
    .tuple(list(record({ context, chain }), 1, 2), declaration, oneOf('rule', 'rule', 'rule', 'default', 'limit'))
    .map(([selectors, stated, tier]) => ({
      selectors,
      ...stated,
      tier: tier === 'limit' && stated.value === 'true' ? 'rule' : tier,
    }));
}

export const fileRule = ruleOn(fileChain, {
  visible: permission,
  editable: permission,
  deletable: permission,
  label: oneOf('red', 'blue'),
});
const execRule = ruleOn(
  execCompound.map((each) => [each]),
  { allow: permission, 'max-calls': oneOf('3', '20', '100') },
);
export const rule = fc.oneof(fileRule, fileRule, execRule);

const principal = (id) =>
  record({
    type: fc.constant('principal'),
    id: fc.constant(id),
    classes: fc.subarray(['admin']),
    attributes: record({ team: oneOf('web', 'the ops') }),
  });
const world = record({
  entities: fc
    .tuple(principal('bo'), principal('cy'))
    .map((others) => [{ type: 'principal', id: 'ana', classes: ['admin'], attributes: { team: 'web' } }, ...others]),
  overrides: list(
    record({
      class: fc.constant('marked'),
      compound: record({ type: fc.constant('file'), tests: list(plainFileTest, 1, 1) }),
    }),
    1,
    1,
  ),
});

export const policy = record({ rules: fc.array(rule, { maxLength: 12, size: 'max' }), world });

export const entity = fc.oneof(
  { arbitrary: record({ type: fc.constant('file'), id: filePath }), weight: 3 },
  fc
    .tuple(
      oneOf('git', 'npm', 'ls'),
      list(oneOf(...WORDS), 0, 3),
      fc.subarray(['force', 'all']),
      fc.subarray(['publish', 'read-only']),
    )
    .map(([id, words, flags, classes]) => ({ type: 'exec', id, words: [id, ...words], flags, classes })),
);

export const active = record({
  mode: oneOf('none', ...MODES),
  principal: oneOf('none', ...PRINCIPALS),
  inferencer: oneOf('other', ...MODELS),
});

function testText(each) {
  if (each.kind === 'id') return each.value.includes(' ') ? `#"${each.value}"` : `#${each.value}`;
  if (each.kind === 'class') return `.${each.name}`;
  if (each.kind === 'attribute') return `[${each.name}${each.operator}"${each.value}"${each.ignoreCase ? ' i' : ''}]`;
  return `:${each.kind}(${each.options ? each.options.map(compoundText).join(', ') : `"${each.value}"`})`;
}

/** A bare path id runs on through dots and `#`, so one that something follows is quoted. */
function compoundText({ type = '', tests, isChild }) {
  const texts = tests.map((each, index) =>
    each.kind === 'id' && index < tests.length - 1 ? `#"${each.value}"` : testText(each),
  );
  return (isChild ? '> ' : '') + type + texts.join('');
}

/** One rule to a line. */
export function policyText(rules) {
  const lines = rules.map(({ selectors, property, value, tier }) => {
    const text = `${selectors.map(({ context: around, chain }) => [...around, ...chain].map(compoundText).join(' ')).join(', ')} { ${property}: ${value}; }`;
    return tier === 'rule' ? text : `@${tier} { ${text} }`;
  });
  return lines.join('\n');
}

export function worldText({ entities, overrides }) {
  const added = overrides.map((each) => [compoundText(each.compound), { classes: [each.class] }]);
  return JSON.stringify({ modes: MODES, entities, overrides: Object.fromEntries(added) });
}
