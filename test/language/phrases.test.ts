import { parseEntity } from '../../src/query/phrases';
import { answerOf, errorsOf, policyOf } from '../support/policy';

const policy = policyOf(
  `exec.read-only, exec#"python3.11", network#a.example:1 { allow: true }
  principal.admin file[path^="src/"], file[language=python] { visible: true }`,
  {
    'world.yml': `modes:
  review:
  implement: { classes: [writes] }
entities:
  - { type: principal, id: ana, classes: [admin] }
  - { type: file, id: bin/tool, attributes: { language: python, path: bin/tool, name: tool } }
  - { type: file, id: /a.py, attributes: { language: python } }
  - { type: network, id: "a.example:1", attributes: { host: a.example, port: 1 } }
  - { type: tool, id: mcp__db__query, attributes: { server: db } }`,
  },
);

test.each([
  ['exec#git.read-only', '', 'allow', 'true'],
  ['exec#git', '', 'allow', 'false'],
  ['exec#python3.11', '', 'allow', 'true'],
  ['exec:command("python3.11 a.py")', '', 'allow', 'true'],
  ['network[host=a.example][port=1]', '', 'allow', 'true'],
  ['file[path="src/a"]', 'principal#ana.admin mode#implement.writes', 'visible', 'true'],
  ['file[path="src/a"]', 'principal[name=bo] mode#review', 'visible', 'false'],
  ['file#/bin/tool', '', 'visible', 'true'],
])('%s in `%s` has %s: %s', (entity, context, property, expected) => {
  expect(answerOf(policy, entity, context).value(property)).toBe(expected);
});

test.each([
  ['hook[event=after-change]', '', 'follows from the id'],
  ['exec#git[flag~=force]', '', 'has no `flag`'],
  ['file#/a', 'mode:not(#review)', 'does not name one entity'],
  ['file#"src\\util"', '', 'is not an escape'],
  ['file#/a', 'mode', 'names no mode'],
  ['file#/a', 'principal#bo.admin', 'follows from the id'],
])('%s in `%s` is refused, not answered without the fact', (entity, context, message) => {
  expect(() => answerOf(policy, entity, context)).toThrow(message);
});

test('quotes may cover part of a word of a command', () => {
  const { facts } = parseEntity(`exec:command("git commit --message='a b' 'c'd")`, policy);
  expect(facts.command).toEqual(['git', 'commit', '--message=a b', 'cd']);
});

test.each([
  'entities: { type: file, id: a.py, attributes: { language: c } }',
  'entities: { type: file, id: a.py, attributes: { path: b.py } }',
  'overrides: { dir#/src: { attributes: { language: c } } }',
])('a world file still cannot change a built-in fact: %s', (world) => {
  expect(errorsOf('', { 'world.yml': world }).map(({ code }) => code)).toEqual(['redefinition']);
});
