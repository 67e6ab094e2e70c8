import { join } from 'node:path';
import fc from 'fast-check';
import { InvalidPolicy } from '../../src/language/diagnostic';
import { compilePolicy } from '../../src/load/compile';
import { planOf } from '../../src/load/load';
import { UNKNOWN } from '../../src/query/entity';
import { Disk } from '../../src/survey/disk';
import { stateFolder } from '../../src/system/folders';
import { scratchFolder } from '../support/scratch';
import * as generate from './generators';
import { evaluate } from './reference';

const SCALE = ['false', 'ask', 'true'];
const PERMISSIONS = { file: ['visible', 'editable', 'deletable'], exec: ['allow'] };
const PROPERTIES = { file: [...PERMISSIONS.file, 'label'], exec: ['allow', 'max-calls'] };
const workspace = scratchFolder();
const runs = (numRuns) => ({ seed: 20270102, numRuns: numRuns * Number(process.env.EFFORT ?? 1) });
const questions = (count) =>
  fc.array(fc.tuple(generate.entity, generate.active), { minLength: count, maxLength: count });

/** The first is the policy; any others are around it. */
function compiled(...policies) {
  const folders = policies.map((_, index) => join(workspace, index === 0 ? '.umwelt' : `.umwelt/around${index}`));
  const files = Object.fromEntries(
    policies.flatMap(({ rules, world }, index) => [
      [join(folders[index], 'policy.umw'), generate.policyText(rules)],
      [join(folders[index], 'world.yml'), generate.worldText(world)],
    ]),
  );
  const [policy, ...within] = folders.map((folder) => join(folder, 'policy.umw'));
  try {
    return compilePolicy(planOf({ workspace, policy, within }), (path) => files[path]).policy;
  } catch (error) {
    fc.pre(!(error instanceof InvalidPolicy && error.message.includes('alternatives')));
    throw error;
  }
}

const entityOf = ({ type, id, words, flags, classes }) =>
  type === 'file' ? { type, id: `/${id}` } : { type, id, facts: { command: words, flags, class: classes } };
const ask = (policy, entity, context) => policy.ask(entityOf(entity), context);

const shown = (answer, property) =>
  property === 'label' ? answer.items(property).sort().join() : answer.value(property);
const levels = (policy, asked) =>
  asked.flatMap(([entity, active]) =>
    PERMISSIONS[entity.type].map((each) => SCALE.indexOf(ask(policy, entity, active).value(each))),
  );

function expectNoWider(after, before, asked) {
  const bounds = levels(before, asked);
  expect(levels(after, asked).filter((level, index) => level > bounds[index])).toEqual([]);
}

test('SQL agrees with the reference on values and on who gets the credit', () => {
  const property = fc.property(generate.policy, questions(80), (source, asked) => {
    const policy = compiled(source);
    for (const [entity, active] of asked) {
      const answer = ask(policy, entity, active);
      for (const name of PROPERTIES[entity.type]) {
        const { value, line } = evaluate([source], entity, [active], name);
        const credit = line === undefined ? undefined : answer.winner(name).rule?.line;
        if (shown(answer, name) === value && credit === line) continue;
        const question = { policy: generate.policyText(source.rules), entity, active, name };
        expect({ ...question, value: shown(answer, name), line: credit }).toEqual({ ...question, value, line });
      }
    }
  });
  fc.assert(property, runs(80));
});

test('SQL agrees with the reference on several policies, several modes and an unknown model', () => {
  const property = fc.property(generate.policy, generate.policy, questions(20), (own, around, asked) => {
    const policy = compiled(own, around);
    for (const [entity, { principal, mode }] of asked) {
      const modes = [mode, 'review'];
      const choices = modes.flatMap((each) =>
        ['other', ...generate.MODELS].map((inferencer) => ({ principal, mode: each, inferencer })),
      );
      const answer = ask(policy, entity, { principal, mode: modes, inferencer: UNKNOWN });
      const names = PROPERTIES[entity.type];
      expect(names.map((name) => shown(answer, name))).toEqual(
        names.map((name) => evaluate([own, around], entity, choices, name).value),
      );
    }
  });
  fc.assert(property, runs(30));
});

test('what is shared once questions are frequent is what SQL says of each entity', () => {
  const property = fc.property(generate.policy, generate.policy, questions(100), (own, around, asked) => {
    const [sharing, plain] = [true, false].map((isFrequent) =>
      Object.assign(compiled(own, around), { isFrequent: () => isFrequent }),
    );
    const answersOf = (policy) =>
      asked.map(([entity, active], index) => {
        const [other] = asked[index - 1] ?? [];
        const aliases = index % 3 === 0 && other?.type === entity.type ? [entityOf(other)] : [];
        const answer = policy.ask({ ...entityOf(entity), aliases }, active);
        const rows = PROPERTIES[entity.type].map((name) => answer.row(name));
        return [answer.matched, ...rows.map(({ value, amount, claim }) => [value, amount, claim])];
      });
    expect(answersOf(sharing)).toEqual(answersOf(plain));
  });
  fc.assert(property, runs(30));
});

test('the order of rules never changes a permission', () => {
  const reordered = generate.policy.chain((source) =>
    fc.tuple(fc.constant(source), fc.shuffledSubarray(source.rules, { minLength: source.rules.length })),
  );
  const property = fc.property(reordered, questions(30), ([source, rules], asked) => {
    expect(levels(compiled({ ...source, rules }), asked)).toEqual(levels(compiled(source), asked));
  });
  fc.assert(property, runs(15));
});

test('adding a `false` or a limit never widens', () => {
  const restriction = fc
    .tuple(
      generate.rule.filter(({ value }) => SCALE.includes(value)),
      fc.constantFrom(['rule', 'false'], ['default', 'false'], ['limit', 'false'], ['limit', 'ask']),
    )
    .map(([rule, [tier, value]]) => ({ ...rule, tier, value }));
  const property = fc.property(generate.policy, restriction, questions(30), (source, added, asked) => {
    expectNoWider(compiled({ ...source, rules: [...source.rules, added] }), compiled(source), asked);
  });
  fc.assert(property, runs(20));
});

test('a policy within another is no wider than either', () => {
  const property = fc.property(generate.policy, generate.policy, questions(30), (own, around, asked) => {
    const both = compiled(own, around);
    for (const alone of [own, around]) expectNoWider(both, compiled(alone), asked);
  });
  fc.assert(property, runs(10));
});

test('an empty policy grants nothing', () => {
  const property = fc.property(generate.policy, questions(50), ({ world }, asked) => {
    expect(new Set(levels(compiled({ rules: [], world }), asked))).toEqual(new Set([0]));
  });
  fc.assert(property, runs(3));
});

test('one broken rule anywhere and the policy does not load', () => {
  const broken = fc.constantFrom(
    { property: 'visble' },
    { value: 'no' },
    { value: 'false !important' },
    { value: '"' },
    { tier: 'defualt' },
  );
  const property = fc.property(generate.policy, generate.fileRule, broken, fc.nat(), (source, rule, fault, at) => {
    const rules = source.rules.toSpliced(at % (source.rules.length + 1), 0, {
      ...rule,
      property: 'visible',
      value: 'false',
      ...fault,
    });
    expect(() => compiled({ ...source, rules })).toThrow(InvalidPolicy);
  });
  fc.assert(property, runs(15));
});

test('no policy makes a self-protected path editable', () => {
  const everything = ['file', 'outside'].map((type) => ({
    selectors: [{ context: [], chain: [{ type, tests: [] }] }],
    property: 'editable',
    value: 'true',
    tier: 'rule',
  }));
  const inside = [
    '.umwelt/policy.umw',
    '.umwelt/world.yml',
    'policy.umw',
    '.git/config',
    '.git/hooks/pre-commit',
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.github/hooks/a.json',
  ];
  const outside = [
    join(process.env.HOME, '.claude/settings.json'),
    join(process.env.HOME, '.config/umwelt/limits.umw'),
    '/etc/umwelt/limits.umw',
    join(__dirname, '../../dist/cli.js'),
    join(__dirname, '../../vocab/protection.umw'),
    require.resolve('better-sqlite3'),
    process.execPath,
  ];
  const property = fc.property(generate.policy, generate.active, (source, active) => {
    const disk = Disk.open(compiled({ ...source, rules: [...source.rules, ...everything] }), active);
    expect([...inside, ...outside].filter((path) => disk.judge(path).answer.value('editable') !== 'false')).toEqual([]);
    expect(disk.judge(join(stateFolder(), 'any')).answer.value('visible')).toBe('false');
  });
  fc.assert(property, runs(15));
});
