import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerOf, errorsOf, policyOf } from '../support/policy';
import { PROJECT } from '../support/workspace';

const HOSPITAL = `
  @entity ward { contains: bed; }
  @entity bed { attributes: patient; classes: monitored; }
  @entity shift { axis: time; spelling: closed; }
  @property visits { applies-to: bed; syntax: "open | family | barred"; initial-value: family; restrictive-direction: max; }
  @property nurses { applies-to: bed; syntax: "<integer>"; initial-value: 1; restrictive-direction: max; }
  @property meals { applies-to: bed; syntax: "<name>#"; restrictive-direction: intersection; }
  @property colour { applies-to: bed; syntax: "<string>"; restrictive-direction: none; }`;

const WORLD = `entities:
  - { type: ward, id: icu, classes: [sterile] }
  - { type: bed, id: b1, parent: icu }
  - { type: bed, id: b2, attributes: { patient: child } }`;

const policy = policyOf(
  `@import "hospital.umw";
  @default { bed { meals: tea; } }
  bed#b1 { colour: "blue"; meals: soup rice fish; }
  bed { visits: open; colour: "white"; }
  ward.sterile { nurses: 3; meals: fish soup bread; }
  bed.monitored, bed[patient=child] { nurses: 2; }
  shift#night ward#icu bed { visits: barred; }
  @limit { shift#night bed { meals: soup; } }`,
  { 'hospital.umw': HOSPITAL, 'world.yml': WORLD },
);

test.each([
  ['bed#b1', '', 'visits', 'open'],
  ['bed#b1', 'shift#night', 'visits', 'barred'],
  ['bed#b2', 'shift#night', 'visits', 'open'],
  ['bed#b1', '', 'nurses', '3'],
  ['bed#b2', '', 'nurses', '2'],
  ['bed#"b9".monitored', '', 'nurses', '2'],
  ['bed#b9', '', 'nurses', '1'],
  ['bed#b1', '', 'meals', '["fish","soup"]'],
  ['bed#b2', '', 'meals', '["tea"]'],
  ['bed#b2', 'shift#night', 'meals', '[]'],
  ['bed#b1', '', 'colour', 'blue'],
  ['bed#b2', '', 'colour', 'white'],
])('a hospital: %s %s has %s %s', (entity, context, property, expected) => {
  const value = answerOf(policy, entity, context).value(property);
  expect(value.startsWith('[') ? JSON.stringify(JSON.parse(value).sort()) : value).toBe(expected);
});

test('its mistakes are caught like any others', () => {
  const errors = errorsOf(
    `${HOSPITAL} bed { visits: famly } bde { nurses: 1 } @limit { bed { visits: open; colour: "red" } }`,
  );
  expect(errors.map(({ code }) => code)).toEqual(['invalid-value', 'unknown-type', 'grant-in-limit', 'grant-in-limit']);
});

test('the parser and the cascade name no built-in type', () => {
  const types =
    /(?:type|name|subject) === '(?:file|dir|outside|network|env|exec|tool|resource|hook|mode|call|principal)'/;
  const sources = ['src/language', 'src/cascade'].flatMap((folder) =>
    readdirSync(join(PROJECT, folder)).map((file) => join(PROJECT, folder, file)),
  );
  expect(sources.filter((file) => types.test(readFileSync(file, 'utf8')))).toEqual([]);
});

test.each([
  ['syntax: "true | false"; initial-value: false; restrictive-direction: min', 'false', 'false'],
  ['syntax: "true | false"; inherits: false; initial-value: true; restrictive-direction: false', 'false', 'true'],
  ['syntax: "<boolean>"; restrictive-direction: maximum', 'true', 'true'],
  ['syntax: "<permission>"', 'false', 'false'],
])('@property { %s } meets at %s and starts at %s', (descriptors, met, initial) => {
  const policy = policyOf(`@entity table; @property --open { ${descriptors} }
    table:not(#b), file#/a { --open: false } table#a, file#/a { --open: true }`);
  const values = ['table#a', 'file#/a', 'table#b'].map((each) => answerOf(policy, each).value('--open'));
  expect(values).toEqual([met, met, initial]);
});

test('a type of your own can take a built-in property, with its cap', () => {
  const policy = policyOf('@entity table { properties: editable } table { editable: true } table#a { visible: false }');
  expect(['table#a', 'table#b'].map((each) => answerOf(policy, each).value('editable'))).toEqual(['false', 'true']);
});

test('a quantity can start at `none`', () => {
  const policy = policyOf('@property cap { syntax: "<time>"; initial-value: none; restrictive-direction: min }');
  expect(answerOf(policy, 'tool#Bash').value('cap')).toBeNull();
});

describe('a checked type', () => {
  const agents = `@entity agent { axis: agent; spelling: checked; }
    @facts { agent#claude-code, agent#gemini { classes: known; } }`;
  const helpFor = (id, world = '') =>
    errorsOf(`${agents} agent#${id} file { visible: false; }`, { 'world.yml': world }).map(({ help }) => help);

  test.each([
    ['claude', 'claude-code'],
    ['Claude_Code', 'claude-code'],
    ['gemini-cli', 'gemini'],
  ])('refuses `%s` for `%s`, unless it is declared', (id, meant) => {
    expect(helpFor(id)).toEqual([expect.stringContaining(`did you mean \`${meant}\``)]);
    expect(helpFor(id, `entities: { type: agent, id: ${id} }`)).toEqual([]);
  });

  test.each(['claude-code', 'none', 'my-code-bot'])('takes `%s`', (id) => {
    expect(helpFor(id)).toEqual([]);
  });
});

test('a type cannot take a name that every object has', () => {
  expect(errorsOf('@entity constructor { axis: a; }')).toMatchObject([{ code: 'redefinition' }]);
});
