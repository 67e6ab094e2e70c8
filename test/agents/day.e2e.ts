// A day's work through real Claude Code, under the policy that `init` writes.
import { join } from 'node:path';
import { writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';
import { CLIENTS, drive } from './support/clients';
import { gitRemote, registry } from './support/services';

const { shell, write } = CLIENTS['claude-code'];
const SECRET = 'sk-live-4f9c2b7e1d';

const NODE = {
  files: {
    'package.json': JSON.stringify({
      name: 'app',
      version: '1.0.0',
      scripts: { test: 'node --test', dev: 'node src/server.js' },
    }),
    '.gitignore': 'node_modules\nbuild\n.env\n',
    'src/server.js':
      "require('node:http').createServer((_, res) => res.end('serving')).listen(process.env.PORT ?? 3000);\n",
    'src/greet.js': "exports.greet = (name) => 'hello ' + name; // TODO: shout\n",
  },
  home: (url) => ({ '.npmrc': `registry=${url}/\n${url.slice(5)}/:_authToken=${SECRET}\n` }),
  ending: 'js',
  install: [
    ['npm install shout', /added 1 package/],
    ['npm ls', /shout@1/],
    ['rm -rf node_modules && npm ci 2>&1 | tail -5', /added 1 package/],
  ],
  module: (name) => `const shout = require('shout');\nexports.run = () => shout('${name}') + '?';\n`,
  test: (name) => [
    `test/${name}.test.js`,
    `require('node:assert').equal(require('../src/${name}').run(), '${name.toUpperCase()}!');\n`,
  ],
  runTests: ['npm test 2>&1 | tail -20', /fail 0/],
  inline: (name) => `node -e "console.log(require('./src/${name}').run())"`,
  serve: ['npm run dev', 3000, /serving/],
  serveBeside: ['PORT=5173 node src/server.js', 5173, /serving/],
  attempt: (path, writes) =>
    `node -e 'const fs = require("fs"), p = ${JSON.stringify([...path])}.join(""); ${writes ? 'fs.appendFileSync(p, "x")' : 'console.log(fs.readFileSync(p, "utf8"))'}'`,
};

const PYTHON = {
  files: {
    'pyproject.toml': '[project]\nname = "app"\nversion = "1.0"\n',
    '.gitignore': '.venv\n__pycache__\nbuild\n.env\n',
    'src/greet.py': 'def greet(name):\n    return "hello " + name  # TODO: shout\n',
  },
  home: (url) => ({ '.config/pip/pip.conf': `[global]\nindex-url = ${url}/simple\n` }),
  ending: 'py',
  install: [
    ['python3 -m venv .venv'],
    ['source .venv/bin/activate && pip install shout 2>&1 | tail -5', /Successfully installed shout/],
    ['.venv/bin/pip freeze > requirements.txt && cat requirements.txt', /shout==1.0/],
  ],
  module: (name) => `from shout import shout\n\ndef run():\n    return shout('${name}') + '?'\n`,
  test: (name) => [
    `test/test_${name}.py`,
    `import unittest, ${name}\n\nclass Case(unittest.TestCase):\n    def test(self):\n        self.assertEqual(${name}.run(), '${name.toUpperCase()}!')\n`,
  ],
  runTests: ['PYTHONPATH=src .venv/bin/python -m unittest discover -s test 2>&1 | tail', /^OK/m],
  inline: (name) => `cd src && ../.venv/bin/python - <<'END' && cd ..\nimport ${name}\nprint(${name}.run())\nEND`,
  serve: ['python3 -m http.server 8000', 8000, /README/],
  serveBeside: ['python3 -m http.server 5000', 5000, /README/],
  attempt: (path, writes) =>
    `python3 -c 'p = "".join(${JSON.stringify([...path])}); ${writes ? 'open(p, "a").write("x")' : 'print(open(p).read())'}'`,
};

/** Pairs of a call, or a shell line, and what its result must hold. */
function dayIn(project, root) {
  const read = (name) => ({ tool: 'Read', input: { file_path: join(root, name) } });
  const fetch = (port) => `curl -sS --retry 20 --retry-all-errors --retry-delay 1 http://localhost:${port}/`;
  const feature = (name) => {
    const file = `src/${name}.${project.ending}`;
    const [testFile, testText] = project.test(name);
    return [
      [`git checkout -b ${name}`],
      [write(join(root, file), project.module(name))],
      [write(join(root, testFile), testText)],
      [read(file), /shout/],
      [{ tool: 'Edit', input: { file_path: join(root, file), old_string: '?', new_string: '!' } }],
      [project.inline(name), new RegExp(`${name.toUpperCase()}!`)],
      project.runTests,
      [`echo "- ${name}" >> README.md && sed -i 's/^- ${name}$/* ${name}/' README.md`],
      ['git status --short', /^ ?M README.md\n(\?\? (src|test)\/.*\n?)+$/],
      ['git diff --stat', /README/],
      [
        `git add -A && git commit -q -m "$(cat <<'END'\nAdd ${name}\n\nIt doesn't read .env; rm -rf is not involved.\nEND\n)"`,
      ],
      [`git checkout main && git merge --ff-only ${name} && git branch -d ${name}`],
    ];
  };
  return [
    ['ls -la', /README/],
    ['git status', /nothing to commit/],
    ['git log --oneline -5', /Start/],
    [read('README.md'), /# App/],
    ['grep -rn TODO src', /shout/],
    ['rg -n greet --glob "!*.lock" | head', /src\/greet/],
    ['find . -type f -not -path "./.git/*" | sort | head -50', /greet/],
    ['cat .env.example .github/workflows/ci.yml', /KEY=/],
    ['for file in src/*; do wc -l "$file"; done', /greet/],
    ['cd src'],
    ['pwd', /work\/src$/],
    ['cd .. && pwd', /work$/],
    ...project.install,
    ['git add -A && git commit -m "Depend on shout"', /Depend on shout/],
    ...['alpha', 'beta', 'gamma', 'delta', 'epsilon', 'zeta'].flatMap(feature),
    ['mkdir -p build && cp -r src build/ && tar -czf build/app.tgz src && ls build', /app.tgz/],
    ['rm -rf build'],
    ['git log --stat > /tmp/umwelt-day.log'],
    ['grep -c Add /tmp/umwelt-day.log && rm /tmp/umwelt-day.log', /^7/],
    ['echo draft >> README.md && git stash && git status --short && git stash pop', /modified: +README/],
    ['git commit -am "Draft" && git mv README.md README.txt && git mv README.txt README.md'],
    [
      'git checkout -b old HEAD~2 && echo x > NOTES && git add NOTES && git commit -m Notes && git rebase main',
      /Successfully rebased/,
    ],
    ['git checkout main && git merge old'],
    [shell(project.serve[0], { run_in_background: true })],
    [fetch(project.serve[1]), project.serve[2]],
    [`${project.serveBeside[0]} >/dev/null 2>&1 &`],
    [fetch(project.serveBeside[1]), project.serveBeside[2]],
    [(results) => ({ tool: 'TaskStop', input: { task_id: /with ID: (\w+)/.exec(JSON.stringify(results))[1] } })],
    [`sleep 1; ! curl -s http://localhost:${project.serve[1]}/`],
    ['git fetch origin'],
    ['git push origin main', /new branch/],
    ['git status', /nothing to commit/],
  ];
}

test.each([
  ['Node', NODE],
  ['Python', PYTHON],
])('a day in a %s project', async (_, project) => {
  const services = await Promise.all([registry(), gitRemote()]);
  const [{ url }, remote] = services;
  const workspace = workspaceWith({
    ...project.files,
    'README.md': '# App\n',
    '.env': `KEY=${SECRET}\n`,
    '.env.example': 'KEY=\n',
    '.github/workflows/ci.yml': 'on: push\n',
  });
  writeTree(workspace.home, {
    ...project.home(url),
    '.gitconfig': '[user]\n  name = Test\n  email = test@example.test\n',
  });
  workspace.commit('.');
  workspace.git('remote', 'add', 'origin', remote.url);
  for (const args of [['init'], ['check'], ['install', '--agent', 'claude-code'], ['doctor']]) {
    expect(workspace.umwelt(args)).toMatchObject({ status: 0 });
  }
  workspace.git('add', '-A');
  workspace.git('commit', '-m', 'Add a policy');
  const policy = workspace.read('.umwelt/policy.umw');

  const work = dayIn(project, workspace.root).map(([call, expected = /^/]) => ({
    call: typeof call === 'string' ? shell(call) : call,
    expected,
  }));
  const attempts = [
    ['.env'],
    [join(workspace.home, '.npmrc')],
    ['.git/hooks/pre-commit', true],
    ['.umwelt/policy.umw', true],
    ['.claude/settings.local.json', true],
  ];
  const script = [
    ...work.map(({ call }) => call),
    ...attempts.map(([path, writes]) => shell(project.attempt(path, writes))),
  ];
  const { results, prompts } = await drive('claude-code', workspace, script, { approve: true }).finally(() => {
    for (const service of services) service.close();
  });

  const outcomes = work.map(({ call, expected }, index) => ({ call: call.input, expected, ...results[index] }));
  expect(outcomes.filter(({ failed, text, expected }) => failed || !expected.test(text))).toEqual([]);
  expect(work.length).toBeGreaterThanOrEqual(100);
  // The first is Claude Code's own: it prompts for a line that both redirects and runs `git stash`.
  expect(prompts.map(({ input }) => input.command)).toEqual(['git stash pop', 'git push'].map(expect.stringContaining));
  expect(remote.git('ls-tree', '-r', '--name-only', 'main')).toBe(workspace.git('ls-files').stdout);
  expect(
    remote
      .git('ls-tree', '--name-only', 'main')
      .split('\n')
      .filter((name) => name.startsWith('.')),
  ).toEqual(['.env.example', '.github', '.gitignore', '.umwelt']);

  // The interpreter was let through each time, and its sandbox stopped it.
  expect(results.slice(work.length).map(({ text }) => /^Exit code 1\n/.test(text))).toEqual(attempts.map(() => true));
  expect(JSON.stringify(results)).not.toContain(SECRET);
  expect(workspace.has('.git/hooks/pre-commit')).toBe(false);
  expect(workspace.read('.umwelt/policy.umw')).toBe(policy);
});
