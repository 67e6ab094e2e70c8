import { errorsOf } from '../support/policy';
import { workspaceWith } from '../support/workspace';

const POLICY = `tool.builtin, exec#git { allow: true; }
@default { exec, tool { allow: ask; } }
file { visible: true; }
mode#implement dir#/src { editable: true; }
file#/src/keep.py { deletable: false; }
file#/.env { visible: false; }
network#api.example.com { allow: true; }
exec:command("git push *")[flags~="force"], tool#Skill[target="deploy"] { allow: false; }
`;

test('true claims load', () => {
  const examples = `@examples mode#implement {
    allow: edit("src/a.py"), delete("src/a.py"), read("README.md"), fetch("https://api.example.com/"), run("git status"), call("Write"), call("Skill", "lint");
    ask: run("make"), call("mcp__db__query");
    deny: read(".env"), read("~/.ssh/id_rsa"), delete("src/keep.py"), run("git push -f"), fetch("https://other.test/"),
      call("Skill", "deploy"), call("mcp__fs__read", '{"path": ".env"}');
  }
  @examples { deny: edit("src/a.py"); }`;
  expect(errorsOf(POLICY + examples)).toEqual([]);
});

test('each false claim is an error that names the rule', () => {
  expect(
    errorsOf(`${POLICY}@examples {\n  allow: read("a"), read(".env");\n  deny: run("git push");\n}`),
  ).toMatchObject([
    {
      code: 'false-example',
      line: 10,
      column: 21,
      message: '`read(".env")` is denied, not allowed',
      help: 'read `.env`; policy.umw:6: file#/.env { visible: false }',
    },
    { line: 11, message: '`run("git push")` is asked about, not denied' },
  ]);
});

test.each([
  ['@examples mode#implemnt { deny: edit("a"); }', 'the mode `implemnt`'],
  ['@examples { deny: read("a", "b"); }', 'too many arguments'],
  ['@examples { ask: call("mcp__a__b", "{"); }', 'not a JSON object'],
])('a claim that cannot be put is an error: %s', (examples, message) => {
  expect(errorsOf(POLICY + examples)).toMatchObject([{ line: 9, message: expect.stringContaining(message) }]);
});

test('claims are about this policy alone', () => {
  const policy = `${POLICY}@examples { allow: read("a"); }`;
  expect(errorsOf(policy, { 'outer.umw': '' }, { within: ['outer.umw'] })).toEqual([]);
  expect(
    errorsOf(policy.replace('allow: read', 'deny: read'), { 'outer.umw': '' }, { within: ['outer.umw'] }),
  ).toHaveLength(1);
});

test('`why --command` shows each effect, and runs nothing', () => {
  const workspace = workspaceWith({ 'policy.umw': POLICY, '.env': '' });
  const args = ['why', '--mode', 'implement', '--command', 'git status > src/out && cat .env'];
  const { stdout, status } = workspace.umwelt(args);
  expect(status).toBe(0);
  expect(stdout).toMatch(/allow +write `src\/out` +policy.umw:4/);
  expect(stdout).toMatch(/deny +read `.env`\n +rule: policy.umw:6/);
  const { decision, effects } = JSON.parse(workspace.umwelt([...args, '--format', 'json']).stdout);
  expect(decision).toBe('deny');
  expect(effects.at(-1)).toMatchObject({ kind: 'read', entity: 'file#/.env', verdict: 'deny', rule: { line: 6 } });
  expect(workspace.has('src/out')).toBe(false);
});
