import { answerOf, errorsOf, policyOf } from '../support/policy';

const isEditable = (selector, world, more = {}, entity = 'file#/a', context = '') =>
  answerOf(policyOf(`${selector} { editable: true }`, { 'world.yml': world, ...more }), entity, context).allows(
    'editable',
  );

test.each([
  ['mode#a file', 'mode: a', true],
  ['mode#a file', 'modes: [a]', true],
  ['mode#a file', 'modes: [a, b]', false],
  ['mode#no file', 'mode: no', true],
  ['inferencer#"1.10" file', 'inferencer: 1.10', true],
  ['harness#codex file', "\ufeffharness: 'codex'\r\n", true],
  ['mode#a harness#codex file', '# ours\rmode: a\rharness: codex\r', true],
  ['principal.admin[team^=w] file', 'principal: { id: ana, classes: admin, attributes: { team: web } }', true],
  ['principal[on-call=true] file', 'principal: { id: ana, attributes: { on-call: true } }', true],
  ['mode#safe file', 'mode: a\nmodes: [safe, { id: b, parent: safe }, { id: a, parent: b }]', true],
  ['file.source', 'entities: [{ type: file, id: a, classes: [source] }]', true],
  ['file[owner=ana]', 'overrides:\n  file[name^=a]: { attributes: { owner: ana } }', true],
  ['file.b', 'overrides:\n  file.a: { classes: b }\n  file#/a: { classes: a }', true],
  ['file', '# nothing yet\n', true],
])('%s under %j', (selector, world, expected) => {
  expect(isEditable(selector, world)).toBe(expected);
});

test('a class on a folder holds for its files', () => {
  const world = 'overrides:\n  dir[name=vendor]: { classes: [foreign] }';
  for (const type of ['file', 'dir']) expect(isEditable(`${type}.foreign`, world, {}, 'file#/a/vendor/b/c')).toBe(true);
  expect(isEditable('file.foreign', world)).toBe(false);
});

test('a file wins over what it includes, and the command line over both', () => {
  const more = { 'worlds/base.yml': 'mode: a\ninclude: [team.yml]', 'worlds/team.yml': 'principal: ana' };
  expect(isEditable('principal#ana mode#b file', 'mode: b\ninclude: worlds/base.yml', more)).toBe(true);
  expect(isEditable('mode#b file', 'mode: b\ninclude: worlds/base.yml', more, 'file#/a', 'mode#a')).toBe(false);
});

test('a declared tool is no misspelling, and can join a class', () => {
  const policy = policyOf('tool#Reed, tool.builtin { allow: true }', {
    'world.yml': 'tools: [Reed, { id: Mine, classes: [builtin] }]',
  });
  expect(['Reed', 'Mine', 'Read'].every((id) => answerOf(policy, `tool#${id}`).allows('allow'))).toBe(true);
});

test('a language can be added', () => {
  expect(
    isEditable(
      'file[language=svelte]',
      'overrides:\n  file[name$=".svelte"]: { attributes: { language: svelte } }',
      {},
      'file#/a.svelte',
    ),
  ).toBe(true);
});

test.each([
  ['modse: [a]', 'unknown key `modse`'],
  ['mode: a\nmode: b', 'unique'],
  ['modes:\n\t- a', 'Tabs'],
  ['mode: [a, b]', 'expected'],
  ['mode: “a”', 'curly quotes'],
  ['modes: [a, b]\nmode: c', 'nothing declares or mentions the mode `c`'],
  ['- a', 'expected `key: value`'],
  ['entities: [{ id: a }]', 'no `type`'],
  ['entities: [{ type: fiel, id: a }]', 'unknown type `fiel`'],
  ['modes: [{ id: a, parent: b }]', 'no entity `b`'],
  ['modes: [{ id: a, parent: b }, { id: b, parent: a }]', 'own ancestor'],
  ['overrides:\n  file#/a: { attributes: { name: b } }', 'built in'],
  ['overrides:\n  file#/a.py: { attributes: { language: go } }', 'would change'],
  ['overrides:\n  file:not(.a): { classes: a }', 'depends on itself'],
  ['overrides:\n  mode#a file: { classes: a }', 'never a `mode`'],
  ['overrides:\n  file[nme=a]: { classes: a }', 'no attribute `nme`'],
  ['include: world.yml', 'cycle'],
  ['include: other.yml', 'cannot find'],
  ['discover: { root: ../a }', 'leaves the workspace'],
  ['mode: a\n---\nmode: b', 'second document'],
  ['programs: { a: { flags: -a, flags: -b } }', 'unique'],
])('%#: a faulty world file is refused', (world, message) => {
  expect(errorsOf('', { 'world.yml': world })[0]).toMatchObject({
    file: 'world.yml',
    message: expect.stringContaining(message),
  });
});

test('a mistake in a fact is reported once, wherever the fact is used', () => {
  const errors = errorsOf('file.a { visible: true }', { 'world.yml': 'overrides:\n  file[nme=a]: { classes: a }' });
  expect(errors.map(({ code }) => code)).toEqual(['unknown-attribute']);
});

test('a ruler in a comment is not nesting', () => {
  expect(errorsOf('', { 'world.yml': `# ${'- '.repeat(40)}\nmode: a` })).toEqual([]);
});

test('a near miss of a mode that rules mention is an error', () => {
  const errorsUnder = (mode) => errorsOf('mode#review file { editable: false }', { 'world.yml': `mode: ${mode}` });
  expect(errorsUnder('Review')).toMatchObject([{ code: 'misspelled-id', help: 'did you mean `review`?' }]);
  expect(errorsUnder('explore')).toEqual([]);
});
