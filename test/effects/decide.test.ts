import { join } from 'node:path';
import { explain } from '../../src/guard/explain';
import { sampleWorkspace } from './sample';

const OPEN = `tool, exec { allow: true; }
file { editable: true; }
outside#/tmp { editable: true; }
file[name=".env"], dir#/secrets { visible: false; }
`;

/** Checks `{ allow: [lines], ask: [lines], deny: [lines] }`, and shows the reason for each wrong verdict. */
function expectVerdicts(workspace, table, options = {}) {
  const wrong = Object.entries<unknown[]>(table).flatMap(([expected, calls]) =>
    calls.flatMap((call) => {
      const decision = Array.isArray(call) ? workspace.call(call[0], call[1], options) : workspace.run(call, options);
      return decision.verdict === expected
        ? []
        : [`${JSON.stringify(call)}: expected ${expected}; ${explain(decision)}`];
    }),
  );
  expect(wrong).toEqual([]);
}

describe('a contained call', () => {
  const workspace = sampleWorkspace(`${OPEN}
    exec:command("git push *")[flags~="force"], exec:command("npm run deploy *") { allow: false; }
    dir#/config { editable: ask; } dir#/src/generated { editable: false; } network#review.example.com { allow: ask; }`);

  test('may do what its text does not tell, but not run an unknown program or what is plainly forbidden', () => {
    expectVerdicts(
      workspace,
      {
        allow: [
          'node -e 1',
          'cat "$x"',
          'npm install',
          'grep -r KEY .',
          'git add -A',
          'tar xf /tmp/a.tar',
          'PATH=x ls',
          'git commit -m "$x"',
          'npm run build -- $x',
        ],
        ask: [
          '$x',
          'eval "$x"',
          'cat README.md | sh',
          'bash',
          'git $x',
          'git push origin $x',
          'npm run "$x"',
          'echo "a',
        ],
        deny: [
          'cat .env',
          'grep -r KEY secrets',
          'rm -rf src',
          'curl other.test',
          'git push -f',
          'umwelt approve',
          'echo > .git/config',
        ],
      },
      { contained: true },
    );
  });

  test('lists what an approval would grant, and its programs', () => {
    const decision = workspace.run('export A=1; curl https://review.example.com | tee src/link-config/a', {
      contained: true,
    });
    expect(decision.verdict).toBe('ask');
    expect(decision.asks).toEqual([
      { kind: 'connect', host: 'review.example.com', port: 443 },
      { kind: 'write', path: join(workspace.root, 'config/a') },
    ]);
    expect(decision.context.exec.map(({ id }) => id)).toEqual(['curl', 'tee']);
  });
});

test('a contained call may use a `/tmp` that nothing grants, since the sandbox has its own', () => {
  const workspace = sampleWorkspace('tool, exec { allow: true; } outside#/tmp/kept { visible: false; }');
  const line = 'trap \'rm -r "$d"\' EXIT; d=$(mktemp -d); cd "$d"; touch a';
  expectVerdicts(workspace, { allow: [line], deny: ['cat /tmp/kept/a', 'touch /var/tmp/a'] }, { contained: true });
  expectVerdicts(workspace, { deny: [line] });
});

test('programs and tools are context, and several programs meet', () => {
  const workspace = sampleWorkspace(`tool, exec { allow: true; } file { editable: true; }
    exec:not(:command("node src/app.js *")) file#/.env { visible: false; }
    tool#Write dir#/docs { editable: false; }`);
  expectVerdicts(workspace, {
    allow: [
      'node src/app.js .env',
      'export A=1; node src/app.js < .env',
      'touch docs/a',
      ['Edit', { file_path: 'docs/a' }],
    ],
    deny: [
      'cat .env',
      'node src/app.js .env | cat',
      '$x; node src/app.js .env',
      ['Read', { file_path: '.env' }],
      ['Write', { file_path: 'docs/a' }],
    ],
  });
});

test('classes are given per invocation, to a wrapper and to what it runs', () => {
  const readOnly = sampleWorkspace('tool.builtin, exec.read-only { allow: true; } file { editable: true; }');
  expectVerdicts(readOnly, {
    allow: [
      'sed 1p README.md',
      'find . | xargs ls',
      'git log',
      'git branch',
      'git stash list',
      'git config -l',
      'timeout 5 ls',
      'npm ls',
      'rm --help',
      'tar tf README.md',
    ],
    deny: [
      'sed -i 1p README.md',
      'find . -name x -delete',
      'git branch x',
      'git branch -d x',
      'git stash',
      'timeout 5 rm x',
      'sort -o x',
      'awk "{system(1)}"',
      'git diff --output=x',
      'mystery',
    ],
  });
  const classes = {
    destructive: 'rm -r docs',
    install: 'python3 -m pip install x',
    publish: 'npm --foo bar publish',
    privileged: 'env sudo ls',
    interpreter: 'uv run python3.12 a.py',
  };
  const workspace = sampleWorkspace(
    `${OPEN} exec:is(${Object.keys(classes).map((name) => `.${name}`)}) { allow: false; }`,
  );
  expectVerdicts(workspace, {
    allow: ['rm README.md', 'npm test', 'git commit', 'git reset', 'pytest'],
    deny: [
      ...Object.values(classes),
      'git branch -D x',
      'git checkout -f',
      'pnpm add x',
      'yarn npm publish',
      'cargo +nightly publish',
      'docker --context x push y',
      'gh pr merge 1',
    ],
  });
});

test('a rule against a command holds for its other spellings, and an exception for none', () => {
  const workspace = sampleWorkspace(`${OPEN}
    exec:is(:command("npm i *"), :command("npm run deploy"), :command("mystery wipe *"), #pip) { allow: false; }
    exec#git:not(:command("git log -1 *"), :command("git status")) { allow: false; }`);
  expectVerdicts(workspace, {
    allow: ['git log -1', 'git -C src status', 'npm run build', 'mystery list'],
    deny: [
      'npm i x',
      'npm run-script deploy',
      'npm run -s deploy',
      'npm --silent run deploy',
      'mystery -v wipe',
      'python -m pip list',
      'git log',
    ],
  });
});

test('an unknown word asks only if it could meet a rule', () => {
  const workspace = sampleWorkspace(
    `${OPEN} exec#mystery[flags~="wipe"] { allow: false; } tool#Bash { deny-pattern: "npm run deploy"; }`,
  );
  const table = { allow: ['other $x', 'mystery "a$x"', 'npm test $x'], ask: ['mystery $x', 'npm run "$x"'] };
  expectVerdicts(workspace, table, { contained: true });
});

test('a program under a borrowed name or another name is not taken for what it seems', () => {
  const workspace = sampleWorkspace(`${OPEN} exec#git { allow: false; }`, {
    'src/tool': { link: '/usr/bin/git' },
    'node_modules/.bin/jest': '',
  });
  expectVerdicts(workspace, {
    allow: ['./scripts/build.sh', './gradlew test', 'node_modules/.bin/jest', 'npx jest'],
    ask: ['./ls', 'npx mocha'],
    deny: ['src/tool status', 'cp /usr/bin/git /tmp/g && /tmp/g status', 'GIT status', 'secrets/run.sh'],
  });
});

test('self-protection holds where all else is editable', () => {
  const workspace = sampleWorkspace(OPEN, { 'tmp/hooks/a.json': '' });
  expectVerdicts(workspace, {
    allow: [
      'mkdir -p .github/workflows',
      'cp -r docs .github',
      'umwelt why .env',
      'umwelt mode',
      'umwelt fmt --check',
      'ln -s docs manual',
    ],
    deny: [
      'cp -r tmp .github',
      'mv tmp .github',
      'ln -s tmp .github',
      'mkdir -p x/hooks && touch x/hooks/a && mv x .github',
      'chmod 000 .claude',
      'mv .claude x',
      'cp -r tmp/. .git',
    ],
  });
  expect(workspace.run('rm .umwelt/policy.umw').judgements.filter((it) => it.protected)).toHaveLength(1);
});

test('where only some names are editable or nothing is deletable, folders follow what they hold', () => {
  const workspace = sampleWorkspace(
    'tool, exec { allow: true; } file { visible: true; } file[name$=".py"], dir#/docs { editable: true; } dir#/docs { deletable: false; }',
  );
  expectVerdicts(workspace, {
    allow: ['mkdir -p pkg/sub', 'cp src/auth.py tests', 'rm -r tests', 'mv tests spec', 'echo > docs/guide.md'],
    deny: [
      'rm -r src',
      'cp -r src lib',
      'mv docs/guide.md docs/b.md',
      'rm docs/guide.md',
      'mv src/auth.py src/auth.txt',
    ],
  });
});

test('without a sandbox, a rule against a variable stops a command that reads it', () => {
  const workspace = sampleWorkspace(`${OPEN} env#HOME, env[name$="_TOKEN"] { allow: false; }`);
  expectVerdicts(workspace, {
    allow: ['echo $CI', 'A_TOKEN=1; echo $A_TOKEN'],
    deny: ['echo ${A_TOKEN}', 'printenv A_TOKEN', 'env', 'set'],
  });
});

describe('in a repository with history', () => {
  const workspace = sampleWorkspace(
    `${OPEN} dir#/config { editable: false; } network#git.example.com { allow: true; }
    exec:command("git push * main") { allow: false; }`,
    { '.gitignore': '.env\nsecrets/\n' },
  );
  workspace.commit('.gitignore', 'src/app.js', 'config', '.umwelt');
  for (const [branch, file] of [
    ['safe', 'src/app.js'],
    ['risky', 'config/prod.yml'],
  ]) {
    workspace.git('checkout', '-qb', branch, 'main');
    workspace.write({ [file]: 'changed\n' });
    workspace.git('commit', '-qam', branch);
  }
  workspace.git('checkout', '-q', 'main');
  workspace.git('remote', 'add', 'origin', 'git@git.example.com:a/b.git');
  workspace.git('remote', 'add', 'other', 'https://other.test/b.git');
  workspace.git('config', 'alias.st', 'status --short');
  workspace.git('config', 'alias.peek', 'show HEAD:.env');

  test('git is judged by the files, remotes and aliases that are really there', () => {
    expectVerdicts(workspace, {
      allow: [
        'git add -A',
        'git checkout safe',
        'git merge safe',
        'git cherry-pick safe',
        'git stash',
        'git reset --hard',
        'git push',
        'git push -u origin safe',
        'git st',
      ],
      ask: [
        'git switch risky',
        'git rebase risky',
        'git reset --hard risky',
        'git push origin "$(git branch --show-current)"',
      ],
      deny: ['git add -f .', 'git fetch other', 'git fetch --all', 'git peek'],
    });
  });

  test('search tools skip what git ignores, unless something takes that back', () => {
    expectVerdicts(workspace, {
      allow: ['rg KEY', 'rg --hidden KEY', ['Grep', { pattern: 'KEY' }]],
      deny: [
        'rg -u KEY',
        'rg KEY secrets',
        'grep -r KEY',
        ': > .gitignore; rg KEY',
        ['Grep', { pattern: 'KEY', glob: '*.js,.env' }],
      ],
    });
    workspace.write({ '.ignore': '!secrets/\n' });
    expectVerdicts(workspace, { deny: ['rg KEY'] });
  });
});

describe('tools', () => {
  const workspace = sampleWorkspace(`${OPEN} dir#/config { editable: false; } network#api.example.com { allow: true; }
    exec#sudo, tool#Skill[target="deploy"] { allow: false; }`);
  const patch = (...lines) => ['Edit', { patch: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') }];

  test('built-in ones', () => {
    expectVerdicts(workspace, {
      allow: [
        patch('*** Add File: a', '+*** Delete File: config/prod.yml'),
        ['WebFetch', { prompt: 'Read https://api.example.com/a.' }],
        ['Read', { globs: ['src/*.js'] }],
        ['Skill', { skill: 'lint' }],
        ['WebSearch', { query: '.env' }],
        ['Glob', { pattern: '**', path: 'secrets' }],
      ],
      ask: [
        ['Edit', { patch: 'nonsense' }],
        ['WebFetch', { prompt: 'the news' }],
        ['PowerShell', { command: 'ls' }],
        ['Workflow', { script: '1' }],
      ],
      deny: [
        patch('*** Update File: src/app.js', '*** Move to: config/a'),
        patch('*** Add File: a', '+x', '*** Delete File: config/prod.yml\r'),
        "apply_patch <<'E'\n*** Begin Patch\n*** Update File: config/prod.yml\n*** End Patch\nE",
        ['WebFetch', { prompt: 'Compare https://api.example.com and https://other.test' }],
        ['Read', { globs: ['src/*'] }],
        ['Read', { file_path: '~/.ssh/id_rsa' }],
        ['Read', { file_path: 7 }],
        ['Read', {}],
        ['Write', { file_path: 'a\0b' }],
        ['Grep', { pattern: 'a', path: ['docs', 'secrets'] }],
        ['Monitor', { command: 'sudo ls' }],
        ['Monitor', { ws: { url: 'wss://other.test' } }],
        ['Skill', { skill: '/deploy' }],
        ['Bash', { command: ['ls'] }],
      ],
    });
  });

  test('those that nothing describes are inferred', () => {
    expectVerdicts(workspace, {
      allow: [
        ['mcp__fs__read_file', { path: 'README.md' }],
        ['mcp__gh__getIssue', { number: 1, body: 'see .env' }],
        ['mcp__fs__list_directory', { path: '.' }],
      ],
      ask: [
        ['mcp__fs__write_file', { path: 'src/a', content: '.env' }],
        ['mcp__x__get_and_delete', {}],
        ['mcp__x__frobnicate', {}],
        ['mcp__x__shuffle_list', {}],
        ['mcp__web__get', { url: 'https://api.example.com' }],
        ['mcp__sh__run', { command: 'ls' }],
        ['Mystery', {}],
      ],
      deny: [
        ['mcp__fs__read', { options: { files: [{ filePath: 'src/link-env' }] } }],
        ['mcp__fs__get', { thing: 'secrets/token.txt' }],
        ['mcp__fs__read', { uri: `file://${workspace.root}/.env` }],
        ['mcp__fs__search_files', { directory: '.' }],
        ['mcp__fs__readAndRemove', { path: 'config' }],
        ['mcp__fs__copy', { from: 'README.md', to: 'config/a' }],
        ['mcp__fs__rename', { old_path: 'config/prod.yml', new_path: 'src/a' }],
        ['mcp__web__get', { anything: ['https://other.test'] }],
        ['mcp__sh__run', { cmd: 'sudo ls' }],
      ],
    });
  });
});

describe('a denial', () => {
  const workspace = sampleWorkspace();

  test('gives the effect, the rule, its justification and what is allowed instead', () => {
    expect(explain(workspace.run('echo a > src/link-config/prod.yml'))).toBe(
      [
        'umwelt denies this call:',
        '- write `config/prod.yml` (spelled `src/link-config/prod.yml`)',
        '  rule: nothing in .umwelt/policy.umw makes it editable',
        '  why: Work in src, tests and docs; keep secrets out of reach.',
        '  instead: editable, where no rule forbids it: `dir#/.git`, `dir#/docs`, `dir#/src`, `dir#/tests`, `outside#/tmp`',
      ].join('\n'),
    );
    expect(explain(workspace.run('rm -r src'))).toContain(
      '- delete `src/generated/api.js` (reached from `src`)\n  rule: .umwelt/policy.umw:9: dir#/src/generated { editable: false }',
    );
  });

  test('stays short, and keeps terminal escapes as text', () => {
    expect(explain(workspace.run('touch f{1..500}')).split('\n')).toHaveLength(6);
    expect(explain(workspace.run("touch $'\\e[2Jx'"))).toContain('`\\u{1b}[2Jx`');
  });

  test.each([`sudo grep 'a b' '' '$x' 'src/my file.js' --color=auto`, `sudo echo $x "a $x" $(cat README.md)`])(
    'shows a command with its quotes: %s',
    (line) => {
      expect(explain(workspace.run(line))).toContain(`- run \`${line}\``);
    },
  );
});
