import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '../../src/system/text';
import { describeWith } from '../support/programs';
import { writeTree } from '../support/scratch';
import { PROJECT, UMWELT, workspaceWith } from '../support/workspace';

// Each page is followed from top to bottom in a small project of its own. A `css` block becomes the policy and a `yaml`
// block the world file, unless its first line is a comment that names another file. In a `console` block each `$` line
// is run, and the lines after it must be in its output, in order; `…` stands for any text.

const PAGES = [
  'README.md',
  ...readdirSync(join(PROJECT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const PROJECT_FILES = {
  'package.json': '{ "name": "app", "scripts": { "test": "node src/app.js" } }\n',
  'README.md': '# App\n',
  '.gitignore': '.env\nsecrets\nnode_modules\n',
  '.env': 'API_KEY=not-a-real-key-0123456789\n',
  'secrets/token.txt': 'not-a-real-token\n',
  'src/app.js': 'console.log("ok");\n',
  'src/auth.py': 'def login(): pass\n',
  'src/generated/api.js': '',
  'tests/test_auth.py': '',
  'docs/guide.md': '# Guide\n',
};

const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');
const blocksOf = (page) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, body]) => ({ language, body }));

function outline(lines) {
  const escaped = lines.map((line) =>
    line
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replaceAll('…', '.*')
      .replace(/ +/g, ' +'),
  );
  return new RegExp(escaped.filter(Boolean).join('[^]*?'));
}

function follow(page) {
  const project = workspaceWith(PROJECT_FILES);
  project.commit('.');
  writeTree(project.top, {
    'bin/umwelt': `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(UMWELT)} "$@"\n`,
  });
  project.spawn('chmod', ['+x', '../bin/umwelt']);
  const env = { PATH: `${join(project.top, 'bin')}:${project.env.PATH}` };
  for (const { language, body } of blocksOf(page)) {
    const folder = project.has('.umwelt/policy.umw') ? '.umwelt/' : '';
    const named = /^(?:\/\/|\/\*|#) ([\w./-]+\.\w+)(?: \*\/)?\n/.exec(body)?.[1];
    if (language === 'css' || language === 'yaml') {
      const file = named ?? folder + (language === 'css' ? 'policy.umw' : 'world.yml');
      project.write({ [file]: body });
      const checked = language === 'css' ? project.umwelt(['check', file]) : undefined;
      expect({ body, problem: checked?.status === 2 ? checked.stdout + checked.stderr : '' }).toEqual({
        body,
        problem: '',
      });
    }
    for (const step of language === 'console' ? body.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trimEnd().split('\n');
      const { status, stdout } = project.spawn('sh', ['-c', `exec 2>&1; ${command}`], { env });
      expect(`$ ${command}\n${stdout}`).toMatch(outline(shown));
      if (shown.length === 0) expect({ command, status, stdout }).toMatchObject({ status: 0 });
    }
  }
}

describeWith(['bwrap', 'sqlite3', 'git'], 'the manual', () => {
  const runnable = PAGES.filter((page) =>
    blocksOf(page).some(({ language }) => language === 'css' || language === 'console'),
  );
  test.each(runnable)('%s does what it says', follow);
});

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const targets = [...textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(PROJECT, dirname(page), target)))).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([]);
});

describeWith(['bwrap'], "the README's example", () => {
  test('edits `src`, and can neither write nor read the rest', () => {
    const { status, stdout } = workspaceWith().spawn('sh', [join(PROJECT, 'examples/quickstart/demo.sh')]);
    expect(stdout).toMatch(/editable: true.*it worked.*`notes.txt` cannot be.*`secrets\/token.txt` cannot be read/s);
    expect(status).toBe(0);
  });
});
