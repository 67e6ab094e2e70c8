import { join } from 'node:path';
import fc from 'fast-check';
import { decide } from '../../src/guard/decide';
import { importSettings } from '../../src/import/import';
import { compilePolicy } from '../../src/load/compile';
import { planOf } from '../../src/load/load';
import { writeTree } from '../support/scratch';
import { claudeVerdict } from './claude-model';

const RANK = { deny: 0, ask: 1, allow: 2 };
const home = process.env.HOME;
const workspace = join(writeTree(home, { 'code/app/': '' }), 'code/app');

const oneOf = (...values) => fc.constantFrom(...values);
const joined = (part, separator, maxLength) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));
const concat = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));

// `gh` has subcommands and `zap` is unknown to the catalogue. Options stay after the subcommand: see docs/import.md.
const program = oneOf('zap', 'zap', 'zip2', 'gh pr list', 'gh pr view');
const word = oneOf('a', 'b', 'ab', '--force', '--force-all');
const quoted = oneOf('"b a b a"', '"a --force b"', '"b ab a"');
const commandPattern = concat(
  fc.oneof({ weight: 6, arbitrary: program }, oneOf('*', 'z*', 'gh', 'gh *', 'gh pr')),
  fc
    .array(fc.oneof(word, oneOf('*', '*', 'a*', '*b', 'a*b', '--force*', '*force*')), { maxLength: 3 })
    .map((words) => words.map((each) => ` ${each}`).join('')),
  oneOf('', '', ' *', ':*'),
).filter((pattern) => !pattern.includes('*:*'));
const pathPattern = concat(
  oneOf('', '', './', '/', '~/', '~/code/', '~/code/app/', `/${home}/`, '//**/'),
  joined(oneOf('a', 'b', 'x.md', '*', '**', '*.md', '[ab]', '?', 'a{b}'), '/', 2),
  oneOf('', '', '/', '/**'),
).filter((pattern) => !/\*\*\/$/.test(pattern));
const rule = fc.oneof(
  { weight: 4, arbitrary: commandPattern.map((pattern) => `Bash(${pattern})`) },
  { weight: 4, arbitrary: concat(oneOf('Read(', 'Edit(', 'Edit(', 'Write('), pathPattern, oneOf(')')) },
  oneOf('a.test', '*.a.test', 'b.a.test', '*', 'b.*', '*a.test').map((domain) => `WebFetch(domain:${domain})`),
  oneOf('Bash', 'Read', 'Edit', 'Write', 'WebFetch', 'WebSearch', 'Skill', 'Skill(p:a)', 'Skill(p:*)'),
  oneOf('mcp__s', 'mcp__s__*', 'mcp__s__get_*', 'mcp__s__get_a', 'mcp__s__*_a', 'mcp__s2'),
);
const rules = (maxLength) => fc.array(rule, { maxLength, size: 'max' });
const permissions = fc.record({
  allow: rules(10),
  ask: rules(3),
  deny: rules(4),
  defaultMode: oneOf('default', 'acceptEdits', 'dontAsk', 'plan'),
});

const file = concat(
  oneOf(workspace, workspace, workspace, home, `${home}/code`, `${home}/.claude`),
  fc.array(oneOf('/a', '/b', '/a{b}', '/ab', '/.vscode'), { maxLength: 2 }).map((names) => names.join('')),
  oneOf('/x.md/f', '/y.md', '/f'),
);
const call = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(program, fc.array(fc.oneof({ weight: 4, arbitrary: word }, quoted), { maxLength: 3 }))
      .map((words) => ['Bash', { command: words.flat().join(' ') }]),
  },
  { weight: 5, arbitrary: fc.tuple(oneOf('Read', 'Edit', 'Write'), fc.record({ file_path: file })) },
  oneOf('a.test', 'b.a.test', 'ba.test', 'b.test').map((host) => ['WebFetch', { url: `https://${host}/` }]),
  oneOf(
    ['WebSearch', { query: 'q' }],
    ['Skill', { skill: 'p:a' }],
    ['Skill', { skill: 'p:b' }],
    ['Skill', { skill: 'q' }],
  ),
  oneOf('mcp__s__get_a', 'mcp__s__list_a', 'mcp__s2__get_a').map((tool) => [tool, {}]),
);

test('an imported policy never answers more generously than the settings, and mostly the same', () => {
  const calls = fc.sample(call, { seed: 8, numRuns: 120 }).map(([tool, input]) => ({ tool, input, cwd: workspace }));
  const allowed = { byClaude: 0, byBoth: 0 };
  const property = fc.property(permissions, oneOf('project', 'user'), (given, scope) => {
    const source = {
      path: join(workspace, 'settings.json'),
      name: 'settings.json',
      text: JSON.stringify({ permissions: given }),
    };
    const imported = importSettings(source, { workspace, scope });
    const plan = planOf({ workspace, policy: join(workspace, 'policy.umw') });
    const { policy } = compilePolicy(plan, (path) => (path === plan.location.policy ? imported.policy : undefined));
    const places = { workspace, home, anchor: scope === 'user' ? `${home}/.claude` : workspace };
    for (const each of calls) {
      const [theirs, ours] = [claudeVerdict(given, each, places), decide(policy, each).verdict];
      if (RANK[ours] > RANK[theirs])
        throw new Error(`${JSON.stringify(each)}: ${ours}, not ${theirs}\n${imported.policy}`);
      if (theirs === 'allow') allowed.byClaude++;
      if (ours === 'allow') allowed.byBoth++;
    }
    policy.close();
  });
  fc.assert(property, { seed: 8, numRuns: 60 });
  expect(allowed.byBoth / allowed.byClaude).toBeGreaterThan(0.7);
});
