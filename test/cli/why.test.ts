import { workspaceWith } from '../support/workspace';

const POLICY = `@justification "Fix the login bug.";
file { visible: true; }
mode#implement file[path^="src/"] { editable: true; }
mode#review file { editable: false; }
file[path^="docs/"] { editable: true; }
@default { file { editable: ask; } }
file[name=".env"] { visible: false; justification: "keys live here"; }
use[of="network#api.example.com"] { allow: true; }
resource { memory: 2GB; }`;

const { umwelt, root } = workspaceWith({
  'policy.umw': POLICY,
  'src/auth.py': '',
  '.env': { link: 'conf/dev' },
  'conf/dev': '',
});
const json = (...args) => JSON.parse(umwelt(['why', ...args, '--format', 'json']).stdout);

test('a grant is proved by its rule and facts, beside the default that it displaces and the rules of other contexts', () => {
  const { entity, properties } = json('file#/src/auth.py', '--mode', 'implement');
  expect(entity).toBe('file#/src/auth.py');
  expect(properties.editable).toMatchObject({
    value: 'true',
    proof: {
      winner: {
        file: 'policy.umw',
        line: 3,
        specificity: [2, 1, 1, 2],
        facts: ['mode#implement is active', 'path starts with "src/"'],
      },
      displaced: [{ tier: 'initial' }, { tier: 'default', value: 'ask', line: 6 }],
      otherContexts: [{ line: 4, needs: 'mode#review' }],
      toChange: [],
    },
  });
});

test('the CSS habit is explained, with the `:not()` form that mends it', () => {
  const { stdout, status } = umwelt(['why', 'mode#review docs/new guide.md', 'editable']);
  expect(status).toBe(0);
  expect(stdout).toBe(`file#/docs/new guide.md  in mode#review

editable: false
├─ wins      mode#review file { editable: false }  policy.umw:4 (2,1,0,2)
│  ├─ mode#review is active
│  ├─ every file matches
│  └─ "Fix the login bug."
├─ defeats   file[path^="docs/"] { editable: true }  policy.umw:5 (1,0,1,1)
├─ meet      false ∧ true = false
├─ displaces the initial value, editable: false
├─ displaces @default file { editable: ask }  policy.umw:6 (1,0,0,1)
└─ to allow  unlike in CSS, the narrower grant at policy.umw:5 cannot win; write the exception on the restriction at policy.umw:4: \`mode#review file:not([path^="docs/"])\`
`);
  const mended = workspaceWith({ 'policy.umw': POLICY.replace('mode#review file', /`(.*)`$/m.exec(stdout)[1]) });
  expect(mended.umwelt(['why', 'mode#review docs/new guide.md', 'editable']).stdout).toContain('editable: true\n');
});

test('a denial names the context that would lift it', () => {
  expect(json('src/auth.py').properties.editable.proof.toChange).toEqual([
    expect.stringContaining('make mode#implement active'),
  ]);
});

test('a cap and a link show in the proof', () => {
  const { winner } = json('conf/dev').properties.editable.proof;
  expect(winner).toMatchObject({ property: 'visible', tier: 'limit', justification: 'keys live here' });
  expect(winner.facts[0]).toContain('also file#/.env');
});

test('a plain path starts from the current folder', () => {
  expect(
    JSON.parse(umwelt(['why', '../src/./auth.py', '--format', 'json'], { cwd: `${root}/src` }).stdout).entity,
  ).toBe('file#/src/auth.py');
});

test.each([
  ['dir#/docs', 'editable', 'true'],
  ['docs/', 'editable', 'true'],
  ['file#docs/a', 'deletable', 'true'],
  ['file#"/docs/a b"', 'editable', 'true'],
  ['policy.umw', 'editable', 'false'],
  ['outside#~/.ssh/id', 'visible', 'false'],
  ['/usr/bin/env', 'visible', 'true'],
  ['network#API.example.com:443', 'allow', 'true'],
  ['https://other.example/a', 'allow', 'false'],
  ['env#PATH', 'allow', 'true'],
  ['exec#python3.11', 'allow', 'false'],
  ['mode#review tool#Bash', 'allow', 'false'],
  ['resource', 'memory', '2GB'],
  ['hook#after-change', 'run', '[]'],
])('%s has %s %s', (entity, property, value) => {
  expect(json(entity, property).properties[property].value).toBe(value);
});

test('a binding shows in the proof', () => {
  expect(json('network#api.example.com').properties.allow.proof.winner.facts).toContain(
    'bound by use[of="network#api.example.com"]',
  );
});

test('a tracked hidden file is named as the reason that `.git` is hidden', () => {
  const tracked = workspaceWith({ 'policy.umw': POLICY, 'a/.env': '' });
  tracked.commit('.');
  expect(tracked.umwelt(['why', '.git/HEAD', 'visible']).stdout).toMatch(/reveals a\/\.env.*untrack `a\/\.env`/s);
});

test('colour is for terminals, and escapes in a name stay text', () => {
  expect(umwelt(['why', 'a\x1b[2Jb']).stdout).not.toContain('\x1b');
  expect(umwelt(['why', 'a'], { env: { FORCE_COLOR: '1' } }).stdout).toContain('\x1b[32mtrue');
});

test.each([
  [['fiel#/a'], 'did you mean `file`'],
  [['a', 'editble'], 'did you mean `editable`'],
  [['a', '--mode', 'reveiw'], 'did you mean `review`'],
  [['mode#review'], 'only context'],
  [['network#a b/c'], 'not a host'],
  [['a', '--policy', 'none.umw'], 'cannot find the policy'],
  [['a', '--world', 'none.yml'], 'cannot find the world file'],
  [['a', '--workspace', 'none'], 'not a folder'],
  [['a', '--frmat', 'json'], 'unknown option'],
])('%j is bad input', (args, message) => {
  expect(umwelt(['why', ...args])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a binding is asked about as it is written', () => {
  expect(json('use[of="network#api.example.com"]').properties.allow.value).toBe('true');
});

test('the advice for one command does not open the whole program', () => {
  const { note, properties } = json('exec:command("git push")');
  expect(note).toContain('why --command');
  expect(properties.allow.proof.toChange).toEqual([expect.stringContaining('`exec:command("git push") {')]);
});
