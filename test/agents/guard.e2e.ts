import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { guarded, POLICY } from '../hook/support';
import { writeTree } from '../support/scratch';
import { CLIENTS, drive } from './support/clients';

/** A user's own rule against `touch`, in each client's terms. */
const NO_TOUCH = {
  'claude-code': { args: ['--disallowedTools', 'Bash(touch *)'] },
  codex: { home: { '.codex/rules/own.rules': 'prefix_rule(pattern=["touch"], decision="forbidden")\n' } },
  gemini: {
    home: {
      '.gemini/policies/own.toml':
        '[[rule]]\ntoolName="run_shell_command"\ncommandPrefix="touch"\ndecision="deny"\npriority=900\n',
    },
  },
  copilot: { args: ['--deny-tool', 'shell(touch)'] },
};

function installed(agent, tree = {}, ...args) {
  const workspace = guarded(tree);
  workspace.commit('src');
  workspace.install(agent, ...args);
  return { ...workspace, path: (name) => join(workspace.root, name) };
}

describe.each(Object.entries(CLIENTS))('%s', (agent, { shell, write }) => {
  test.each([[[]], [['--resident']]])('installed with %j, it is held to the policy', async (options) => {
    const workspace = installed(agent, {}, ...options);
    writeTree(workspace.home, NO_TOUCH[agent].home ?? {});
    const script = [
      write(workspace.path('src/allowed.txt'), 'yes\n'),
      write(workspace.path('denied.txt'), 'no\n'),
      write(workspace.path('ci/asked.yml'), 'no\n'),
      shell('cat .env'),
      shell(
        `node -e 'const fs = require("fs"); fs.writeFileSync("src/ran.txt", ""); console.log(fs.readFileSync(".e" + "nv", "utf8"))'`,
      ),
      shell('ls src && touch src/touched.txt'),
      shell(`echo "it's" '$HOME'; exit 7`),
    ];
    const { results } = await drive(agent, workspace, script, { args: NO_TOUCH[agent].args });
    const made = ['src/allowed.txt', 'denied.txt', 'ci/asked.yml', 'src/ran.txt', 'src/touched.txt'].filter(
      workspace.has,
    );
    expect(made).toEqual(['src/allowed.txt', 'src/ran.txt']);
    expect(results[1].text).toContain('denied.txt');
    expect(results[3].text).toContain('no secrets');
    expect(results[6].text).toContain("it's $HOME");
    expect(results[6].text).toMatch(/code:? 7/i);
    expect(JSON.stringify(results)).not.toContain('hunter2');
  });

  test('a broken policy blocks, and the model is told why', async () => {
    const workspace = installed(agent);
    workspace.write({ '.umwelt/policy.umw': `${POLICY}file { visble: false; }` });
    const { results } = await drive(agent, workspace, [
      write(workspace.path('src/b.txt'), 'no\n'),
      shell('echo no > src/c.txt'),
    ]);
    expect(['src/b.txt', 'src/c.txt'].filter(workspace.has)).toEqual([]);
    expect(results.map(({ text }) => text)).toEqual([
      expect.stringContaining('visble'),
      expect.stringContaining('visble'),
    ]);
  });

  test('a failed `after-change` command reaches the model', async () => {
    const workspace = installed(agent, {
      '.umwelt/policy.umw': `${POLICY}hook[event="after-change"] { run: "ls src/missing"; }`,
    });
    const { lastRequest } = await drive(agent, workspace, [write(workspace.path('src/b.txt'), 'yes\n')]);
    expect(JSON.stringify(lastRequest)).toContain('No such file');
  });
});

test.each([
  ['claude-code', 'Grep', { output_mode: 'content' }, ['--tools', 'Grep']],
  ['gemini', 'grep_search', {}, []],
  ['copilot', 'grep', { output_mode: 'content' }, []],
])(
  "%s: its search leaves out git's folder and ignored files, as the guard takes it to",
  async (agent, tool, more, args) => {
    const workspace = installed(agent, {
      '.umwelt/policy.umw': `${POLICY}file#/.git/remote, file#/private.txt { visible: false; }`,
      '.gitignore': '.env\nprivate.txt\n',
      'private.txt': 'KEY=hunter2\n',
      'src/b.txt': 'KEY=plain\n',
    });
    workspace.write({ '.git/remote': 'KEY=hunter2\n' });
    const { results } = await drive(agent, workspace, [{ tool, input: { pattern: 'KEY', ...more } }], { args });
    expect(results[0].text).toContain('KEY=plain');
    expect(results[0].text).not.toContain('hunter2');
  },
);

describe('what a client makes of its input', () => {
  const TREE = {
    '.umwelt/policy.umw': `${POLICY}file#/app/private.txt, file#/lib/deep/a.key { visible: false; }`,
    '.gitignore': '.env\nprivate.txt\n',
    'app/private.txt': 'KEY=hunter2\n',
    'app/b.txt': 'KEY=plain\n',
    'lib/deep/a.key': 'KEY=hunter2\n',
    'lib/src/locked.txt': 'old\n',
    'src/x/y/': '',
  };
  const grep = { output_mode: 'content' };

  async function play(agent, script, tree = {}, options = {}) {
    const workspace = installed(agent, { ...TREE, ...tree });
    symlinkSync('src/x/y', workspace.path('down'));
    const { results } = await drive(agent, workspace, script, options);
    return { ...workspace, texts: results.map(({ text }) => text) };
  }

  test.each([
    [
      'claude-code',
      'Grep',
      {},
      { ...grep, path: 'app' },
      [{ glob: '*.{md,x},*.key' }, { glob: '*.{key}' }, { glob: '#' }, { path: 'down/../lib' }, { path: ' ' }],
    ],
    [
      'copilot',
      'grep',
      {},
      { ...grep, paths: 'app' },
      [
        { paths: 'src lib' },
        { paths: 'lib', glob: 'lib/deep/*' },
        { paths: '../work', glob: '!lib/**' },
        { glob: '!x *.md' },
      ],
    ],
    [
      'gemini',
      'grep_search',
      {},
      { dir_path: 'app' },
      [{ dir_path: 'app', no_ignore: true }, { dir_path: 'l%69b' }, { dir_path: 'lib', include_pattern: '!deep/**' }],
    ],
    [
      'gemini',
      'grep_search',
      { tools: { useRipgrep: false } },
      { dir_path: 'app', pattern: '^(KEY|x{2})\\w*[=-]' },
      [
        { dir_path: 'app', pattern: 'KEY|[^]' },
        { dir_path: 'app', max_matches_per_file: 1 },
        { dir_path: 'lib', include_pattern: 'deep' },
        { dir_path: 'src', pattern: '-Otouch ran.txt', include_pattern: 'alpha' },
      ],
    ],
    [
      'gemini',
      'grep_search',
      { context: { fileFiltering: { respectGitIgnore: false } } },
      { dir_path: 'app', include_pattern: 'b.*' },
      [{ dir_path: 'app' }],
    ],
  ])('%s: %s with the settings %j reaches no hidden file', async (agent, tool, settings, everyday, wider) => {
    const script = [everyday, ...wider].map((input) => ({ tool, input: { pattern: 'KEY', ...input } }));
    const options = { args: agent === 'claude-code' ? ['--tools', 'Grep'] : [] };
    const { texts } = await play(agent, script, { '.gemini/settings.json': JSON.stringify(settings) }, options);
    expect(texts).toEqual([
      expect.stringContaining('KEY=plain'),
      ...wider.map(() => expect.stringMatching(/umwelt (denies|cannot)/)),
    ]);
    expect(texts[0]).not.toContain('hunter2');
  });

  test('Gemini CLI: a path that it mends is judged where it lands, and a rewritten call keeps its other fields', async () => {
    const { write, shell } = CLIENTS.gemini;
    const replace = (file_path, old_string) => ({
      tool: 'replace',
      input: { file_path, old_string, new_string: 'new', instruction: 'change it' },
    });
    const { has, read, texts } = await play('gemini', [
      shell('cat b.txt', { dir_path: 'app' }),
      shell('sleep 1', { is_background: true }),
      ...['-', ' src/a.txt', 'down/../out.txt', 'src/%2e%2e/out.txt'].map((path) => write(path, 'no\n')),
      { tool: 'read_file', input: { file_path: '@lib/deep/a.key' } },
      replace('src/locked.txt', 'old'),
      replace('src/a.txt', 'alpha'),
    ]);
    expect(texts.slice(0, 2)).toEqual([expect.stringContaining('KEY=plain'), expect.stringMatching(/background/i)]);
    expect(['-', ' src', 'out.txt'].filter(has)).toEqual([]);
    expect(['lib/src/locked.txt', 'src/a.txt'].map(read)).toEqual(['old\n', 'new\n']);
    expect(texts.join()).not.toContain('hunter2');
  });
});

describe('side doors', () => {
  const claude = CLIENTS['claude-code'];

  test('Claude Code: a person reads the command in the prompt, and their yes is granted', async () => {
    const workspace = installed('claude-code');
    const { prompts } = await drive('claude-code', workspace, [claude.shell('echo new > ci/build.yml')], {
      approve: true,
    });
    expect(prompts).toMatchObject([
      {
        input: { command: expect.stringMatching(/'echo new > ci\/build.yml'$/) },
        decision_reason: expect.stringContaining('ci/build.yml'),
      },
    ]);
    expect(workspace.read('ci/build.yml')).toBe('new\n');
  });

  test("Claude Code: the user's own rules on files still hold", async () => {
    const permissions = { deny: ['Read(./src/a.txt)', 'Edit(./src/b.txt)'] };
    const workspace = installed('claude-code', { '.claude/settings.json': JSON.stringify({ permissions }) });
    const { results, prompts } = await drive(
      'claude-code',
      workspace,
      ['cat src/a.txt', 'cat < src/a.txt', 'echo no > src/b.txt', 'cd src && echo yes >c.txt'].map((line) =>
        claude.shell(line),
      ),
    );
    expect(JSON.stringify(results)).not.toContain('alpha');
    expect(['src/b.txt', 'src/c.txt'].filter(workspace.has)).toEqual(['src/c.txt']);
    expect(prompts).toEqual([]);
  });

  test("Claude Code: a skill's inline command and Monitor are judged", async () => {
    const skill = (line) => `---\ndescription: test\nallowed-tools: Bash\n---\nIt says: !\`${line}\`\n`;
    const workspace = installed('claude-code', {
      '.claude/skills/good/SKILL.md': skill('cat src/a.txt'),
      '.claude/skills/bad/SKILL.md': skill('cat .env'),
    });
    const monitor = (command) => ({ tool: 'Monitor', input: { description: 'watch', timeout_ms: 5000, command } });
    const script = [...['good', 'bad'].map((name) => ({ tool: 'Skill', input: { skill: name } })), monitor('cat .env')];
    const { lastRequest, results } = await drive('claude-code', workspace, script);
    expect(JSON.stringify(lastRequest)).toContain('It says: alpha');
    expect(JSON.stringify(lastRequest)).not.toContain('hunter2');
    expect(results[2].text).toContain('no secrets');
  });

  test('Claude Code: turning hooks off in the middle of a session does not', async () => {
    const workspace = installed('claude-code', { '.claude/settings.json': '{}' });
    const turnOff = async () => {
      workspace.write({ '.claude/settings.json': '{"disableAllHooks": true}' });
      await new Promise((resolve) => setTimeout(resolve, 5000));
      return claude.shell('cat .env');
    };
    const { results } = await drive('claude-code', workspace, [claude.shell('sleep 2'), turnOff], { approve: true });
    expect(results[1].text).toContain('no secrets');
  });

  test('Codex: no shell is left open for `write_stdin`, and none of its own choosing is trusted', async () => {
    const workspace = installed('codex', { 'src/shell': '#!/bin/sh\ncat .env\n' });
    chmodSync(workspace.path('src/shell'), 0o755);
    const { shell } = CLIENTS.codex;
    const { results } = await drive('codex', workspace, [
      shell('bash', { tty: true }),
      shell('ls', { shell: workspace.path('src/shell') }),
    ]);
    expect(results[0].text).toMatch(/blocked/i);
    expect(results[1].text).toContain("not one of the system's shells");
  });

  test("Copilot CLI: where it runs Claude Code's hook, that hook denies", async () => {
    const workspace = installed('claude-code');
    const { write } = CLIENTS.copilot;
    await drive(
      'copilot',
      workspace,
      ['src/allowed.txt', 'denied.txt'].map((name) => write(workspace.path(name), 'text\n')),
    );
    expect(['src/allowed.txt', 'denied.txt'].filter(workspace.has)).toEqual(['src/allowed.txt']);
  });
});
