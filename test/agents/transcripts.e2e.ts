// `ratchet propose --from`, on the transcripts that real Claude Code writes.
import { workspaceWith } from '../support/workspace';
import { CLIENTS, drive } from './support/clients';

const { shell, write } = CLIENTS['claude-code'];
const FILES = Object.fromEntries(['src', 'tests', 'docs', 'deploy', 'lib', 'vendor'].map((name) => [`${name}/a`, 'a']));
const POLICY = 'tool.builtin, exec { allow: true; }\nfile { visible: true; }\nfile { editable: true; }\n';

function proposal(workspace) {
  const { stdout, stderr } = workspace.umwelt(['ratchet', 'propose', '--from', '--min-calls', '2', '--format', 'json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test('a proposal keeps what ran, in subagents and after `cd` too, and nothing that was refused', async () => {
  const workspace = workspaceWith({ ...FILES, 'policy.umw': POLICY });
  const at = (name) => `${workspace.root}/${name}`;
  const delegate = { description: 'x', prompt: 'x', subagent_type: 'general-purpose', run_in_background: false };
  const allowed = [
    { tool: 'Read', input: { file_path: at('src/a') } },
    { tool: 'Edit', input: { file_path: at('src/a'), old_string: 'a', new_string: 'b' } },
    shell('cd tests'),
    shell('touch b; false'),
    { tool: 'Agent', input: delegate },
    write(at('docs/b'), 'b'),
  ];
  await drive('claude-code', workspace, allowed, { approve: true });
  const refused = [
    write(at('deploy/b'), 'b'),
    shell('cp src/a deploy/c'),
    write(at('lib/b'), 'b'),
    shell('mkdir vendor/b'),
    { tool: 'Nope', input: {} },
  ];
  const args = ['--continue', '--disallowedTools', 'Edit(lib/**)', 'Bash(mkdir:*)'];
  await drive('claude-code', workspace, refused, { args });
  const made = ['tests/b', 'docs/b', 'deploy/b', 'deploy/c', 'lib/b', 'vendor/b'].filter(workspace.has);
  expect(made).toEqual(['tests/b', 'docs/b']);

  const { policy, ...rest } = proposal(workspace);
  expect(rest).toMatchObject({ calls: allowed.length, sessions: 1, verdict: 'narrower', widenings: [], notes: [] });
  expect(policy).toContain('exec:is(#cd, #false, #touch) { allow: true; }');
  expect(policy).toContain('\ndir#/docs, dir#/src, dir#/tests { editable: true; }');
});

test("under umwelt's hook, a transcript gives the agent's own commands, without those that were denied", async () => {
  const workspace = workspaceWith({ ...FILES, 'policy.umw': `${POLICY}dir#/deploy { editable: false; }\n` });
  expect(workspace.umwelt(['install', '--agent', 'claude-code']).status).toBe(0);
  const script = [shell('touch src/b'), shell('cp src/a deploy/b'), write(`${workspace.root}/docs/b`, 'b')];
  const { results } = await drive('claude-code', workspace, script, { approve: true });
  expect(results.map(({ failed }) => failed)).toEqual([false, true, false]);

  const { policy, ...rest } = proposal(workspace);
  expect(rest).toMatchObject({ calls: 2, widenings: [] });
  expect(policy).toContain('exec#touch { allow: true; }');
  expect(policy).toContain('\ndir#/docs, dir#/src { editable: true; }');
});
