import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vocabularyPage } from '../../scripts/vocabulary-page';
import { PROJECT, workspaceWith } from '../support/workspace';

const EXAMPLES = join(PROJECT, 'examples');

test.each(['solo', 'monorepo', 'ci', 'company'])(
  'the %s policy has examples, no findings, and the standard layout',
  (name) => {
    const workspace = workspaceWith({ 'package.json': '{}', 'src/app.js': '', '.env': 'A=1', 'infra/a.tfstate': '' });
    workspace.commit('package.json', 'src');
    cpSync(join(EXAMPLES, name), join(workspace.root, '.umwelt'), { recursive: true });
    expect(workspace.read('.umwelt/policy.umw')).toContain('@examples');
    expect(workspace.umwelt(['check', '--strict'])).toMatchObject({ status: 0, stderr: '' });
    expect(workspace.umwelt(['fmt', '--check'])).toMatchObject({ status: 0, stdout: '' });
  },
);

test("the company's limits bind a project once they are installed", () => {
  const workspace = workspaceWith({ 'policy.umw': 'network { allow: true; }' });
  const why = () =>
    JSON.parse(workspace.umwelt(['why', 'network#db.prod.example.com', '--format', 'json']).stdout).properties.allow
      .value;
  expect(why()).toBe('true');
  cpSync(join(EXAMPLES, 'company/limits.umw'), join(workspace.home, '.config/umwelt/limits.umw'));
  expect(why()).toBe('false');
});

const OUTPUTS = {
  'agent-loop.mjs': [
    'editing: allow for the agent, deny for its reviewer',
    'WebFetch: done',
    'Read: done',
    'WebFetch: deny by agent.umw:8, what was read here stays here',
  ],
  'custom-vocabulary.mjs': ['app: write', 'analyst: read', 'at most 100 rows: personal data', 'elsewhere: none'],
  'custom-target.mjs': ['acl allowed dstdomain a.test', 'acl allowed dstdomain c.test'],
};

test.each(readdirSync(join(EXAMPLES, 'library')))('%s runs', (name) => {
  const policy =
    'network:is(#a.test, #b.test, #c.test, #d.test:443) { allow: true; } @limit { network#b.test { allow: false; } }';
  const { stdout, stderr } = workspaceWith({ 'package.json': '{}', 'policy.umw': policy }).spawn('node', [
    join(EXAMPLES, 'library', name),
  ]);
  expect([stdout.trimEnd().split('\n'), stderr]).toEqual([OUTPUTS[name], '']);
});

test('docs/vocabulary.md is current; if not, run `node scripts/vocabulary.mjs`', () => {
  expect(readFileSync(join(PROJECT, 'docs/vocabulary.md'), 'utf8')).toBe(vocabularyPage());
});
