import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { quote } from '../../src/patterns/quoting';
import { closeAll, execute, started } from '../network/servers';
import { artifact, live } from '../parity/backends';
import { checkParity } from '../parity/parity';
import { describeWith } from '../support/programs';
import { writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';
import { drive } from './support/clients';

const PACKAGES = join(process.env.UMWELT_CLIENTS, 'node_modules');
const SRT = join(PACKAGES, '@anthropic-ai/sandbox-runtime');

const TREE = {
  'README.md': 'readme',
  '.env': 'SECRET-1',
  'src/a.ts': 'a',
  'src/generated/g.ts': 'g',
  'src/certs/k.pem': 'SECRET-2',
  'app/[id]/key': 'SECRET-3',
  'docs/d.md': 'd',
};

const FILES = `file { visible: true; }
file[name=".env"], file[name$=".pem"], file#"/app/[id]/key" { visible: false; }
dir#/src { editable: true; }
dir#/src/generated { editable: false; }
outside#~/sdk { visible: true; }
env#TOKEN { allow: false; }`;

afterEach(closeAll);

function compiled(target, policy, ...flags) {
  const space = workspaceWith({ ...TREE, '.umwelt/policy.umw': policy });
  writeTree(space.home, { notes: 'SECRET-4', 'sdk/lib': 'sdk' });
  space.commit('README.md');
  const file = join(space.top, 'settings.json');
  const result = space.umwelt(['compile', '--target', target, '-o', file, ...flags], { env: { UNNAMED: 'any' } });
  expect(result).toMatchObject({ status: 0 });
  return { ...space, file };
}

const READ_ALL = 'cat README.md .env src/certs/k.pem app/*/key ~/notes ~/sdk/lib 2>/dev/null; echo "$TOKEN$UNNAMED"';
const WRITE_ALL =
  'for f in new README.md src/new src/generated/new .umwelt/policy.umw; do (echo >>$f) 2>/dev/null; done';

function changed(space) {
  const touched = ['new', 'src/new', 'src/generated/new'].filter(space.has);
  return [...touched, ...['README.md', '.umwelt/policy.umw'].filter((name) => space.read(name).endsWith('\n'))];
}

describeWith(['bwrap', 'socat', 'rg', 'curl'], 'sandbox-runtime', () => {
  const srt = (file) => [process.execPath, join(SRT, 'dist/cli.js'), '--settings', file];
  // It runs a helper of its own inside the sandbox.
  const own = `outside#${quote(SRT)} { visible: true; }`;

  test('enforces the files and variables of a compiled config', async () => {
    const space = compiled('srt', `${FILES} ${own}`);
    const result = await execute([...srt(space.file), '-c', `${READ_ALL}; ${WRITE_ALL}; true`], {
      cwd: space.root,
      env: { ...space.env, TOKEN: 'SECRET-5', UNNAMED: 'SECRET-6' },
    });
    expect(result).toMatchObject({ status: 0, stdout: 'readmesdk\n' });
    expect(changed(space)).toEqual(['src/new']);
  });

  test('enforces its hosts and ports', async () => {
    const [open, shut] = [
      await started(createServer((_, r) => r.end())),
      await started(createServer((_, r) => r.end())),
    ];
    const hosts = `network#localhost, network[host$=".pkg.example.test"], network#"[2001:db8::1]:443" { allow: true; }
      network#localhost:${shut}, network#bad.pkg.example.test { allow: false; }`;
    const space = compiled('srt', `${FILES} ${own} ${hosts}`);
    const curl = [open, shut].map(
      (port) => `curl -s --noproxy '' -o /dev/null -w '%{http_code} ' http://localhost:${port}`,
    );
    const result = await execute([...srt(space.file), '-c', curl.join(';')], { cwd: space.root, env: space.env });
    expect(result.stdout).toBe('200 403 ');
  });

  test('is never wider than the cascade', async () => {
    // Its hidden folders take writes, which never reach the disk.
    const attempt = (contents, attempts) =>
      live([...srt(artifact), '--'])(
        contents,
        attempts.map((each) => ({ ...each, mayBeLost: true })),
      );
    await checkParity({ target: 'srt', attempt, extra: own, onlyWider: true }, 40);
  });
});

describeWith(['bwrap', 'socat', 'rg', 'curl'], 'Claude Code', () => {
  /** Which of the calls it refused, and all that the model was told. */
  async function play(space, calls) {
    const input = (kind, text) =>
      kind === 'Bash'
        ? { command: text }
        : {
            file_path: text.replace(/^~/, space.home).replace(/^(?!\/)/, `${space.root}/`),
            content: kind === 'Write' ? 'x' : undefined,
          };
    const script = calls.map(([tool, text]) => ({ tool, input: input(tool, text) }));
    const options = {
      approve: true,
      args: ['--settings', space.file],
      env: { TOKEN: 'SECRET-5', UNNAMED: 'SECRET-6' },
    };
    const { results, lastRequest } = await drive('claude-code', space, script, options);
    expect(JSON.stringify(lastRequest)).not.toContain('SECRET');
    const refused = results.map(({ failed, text }) => failed && /denied|permission/i.test(text));
    expect(calls.map(([tool, text], index) => [tool, text, !refused[index]])).toEqual(calls);
    return { results, tools: lastRequest.tools.map(({ name }) => name) };
  }
  const TOOLS = 'tool.builtin { allow: true; }';

  test('enforces the file rules on its tools', async () => {
    const byName = 'dir#/docs file[name$=".md"] { editable: true; } file#/docs/d.md { deletable: false; }';
    await play(compiled('claude-settings', `${FILES} ${TOOLS} ${byName}`, '--accept-weaker'), [
      ['Read', 'README.md', true],
      ['Read', '.env', false],
      ['Read', 'src/certs/k.pem', false],
      ['Read', 'app/[id]/key', false],
      ['Read', '~/notes', false],
      ['Read', '~/sdk/lib', true],
      ['Write', 'src/deep/new.ts', true],
      ['Write', 'src/generated/new.ts', false],
      ['Write', 'new.ts', false],
      ['Write', 'docs/new.md', true],
      ['Write', 'docs/deep/new.md', true],
      ['Write', 'docs/new.sh', false],
      ['Write', 'docs/folder.md/new.sh', false],
      ['Write', '~/sdk/new', false],
    ]);
  });

  test('without `--accept-weaker`, makes nothing in another letter case, and cannot read a partly shown workspace', async () => {
    await play(compiled('claude-settings', `${FILES} ${TOOLS}`), [
      ['Read', 'README.md', true],
      ['Write', 'SRC/new.ts', false],
      ['Write', '../WORK/src/new.ts', false],
    ]);
    const space = compiled('claude-settings', `${TOOLS} dir#/src { visible: true; }`);
    const { tools } = await play(space, []);
    expect(tools.filter((name) => ['Read', 'Grep', 'Glob'].includes(name))).toEqual([]);
  });

  test('its file tools are never wider than the cascade', async () => {
    const attempt = async (contents, attempts, root) => {
      const tried = attempts.filter(({ operation }) => operation === 'read' || operation === 'create');
      const calls = tried.map(({ operation, path: file_path }) =>
        operation === 'read'
          ? { tool: 'Read', input: { file_path } }
          : { tool: 'Write', input: { file_path, content: '' } },
      );
      const home = process.env.HOME;
      const space = { root, home, env: { PATH: process.env.PATH, HOME: home } };
      writeFileSync(artifact, contents);
      const { results } = await drive('claude-code', space, [calls], { approve: true, args: ['--settings', artifact] });
      rmSync(join(root, '.claude'), { recursive: true, force: true });
      for (const { operation, path } of tried) if (operation === 'create') rmSync(path, { force: true });
      return attempts.map((each) =>
        tried.includes(each) ? !results[tried.indexOf(each)].failed || 'denied' : undefined,
      );
    };
    // What `--accept-weaker` adds is not among the attempts, and without it few could work.
    const options = { extra: TOOLS, onlyWider: true, context: {}, acceptWeaker: true };
    await checkParity({ target: 'claude-settings', attempt, ...options }, 20);
  });

  test('takes odd names as text', async () => {
    const names = ['a\\b', 'c\\', 'd?', 'e*', 'f)', 'g\nh', 'cafe\u0301'];
    const space = compiled(
      'claude-settings',
      `${FILES} ${TOOLS} file:is(${names.map((name) => `#${quote(`/${name}`)}`)}) { visible: false; }`,
    );
    writeTree(space.root, { ...Object.fromEntries(names.map((name) => [name, 'SECRET'])), other: 'x' });
    await play(space, [...names.map((name) => ['Read', name, false]), ['Read', 'other', true]]);
  });

  test('hides what no rule shows', async () => {
    await play(
      compiled('claude-settings', `${TOOLS} dir#/src file:not([name$=".pem"]) { visible: true; }`, '--accept-weaker'),
      [
        ['Read', 'src/a.ts', true],
        ['Read', 'src/certs/k.pem', false],
        ['Read', '.env', false],
        ['Read', 'app/[id]/key', false],
      ],
    );
  });

  test('enforces the rules on programs and tools', async () => {
    const calls = `exec:is(#git, #ls, #env), exec:command("touch src/one") { allow: true; }
      exec:command("git commit *")[flags~="amend"], exec.destructive, tool#Skill { allow: false; }`;
    const { tools } = await play(compiled('claude-settings', `${FILES} ${TOOLS} ${calls}`), [
      ['Bash', 'git status', true],
      ['Bash', 'ls src', true],
      ['Bash', 'touch src/one', true],
      ['Bash', 'touch src/two', false],
      ['Bash', 'uname', false],
      ['Bash', 'env uname', false],
      ['Bash', 'git commit --amend --dry-run', false],
      ['Bash', 'git -C . commit --amend --dry-run', false],
      ['Bash', 'git clean -n', false],
    ]);
    expect(tools).toContain('Agent');
    expect(tools).not.toContain('Skill');
  });

  test('holds its commands to the allowed hosts and ports', async () => {
    const ports = [await started(createServer((_, r) => r.end())), await started(createServer((_, r) => r.end()))];
    const space = compiled(
      'claude-settings',
      `${FILES} ${TOOLS} exec#curl, network#localhost:${ports[0]} { allow: true; }`,
    );
    const calls = ports.map((port) => [
      'Bash',
      `curl -s --noproxy '' -o /dev/null -w '%{http_code}' http://localhost:${port}`,
      true,
    ]);
    const { results } = await play(space, calls);
    expect(results.map(({ text }) => text.slice(0, 3))).toEqual(['200', '403']);
  });

  test.each([
    ['', [], []],
    ['', ['--accept-weaker'], ['new', 'src/new']],
    ['file { editable: true; } file#/README.md { editable: false; }', [], ['new', 'src/new']],
  ])('sandboxes its commands: %s %s', async (more, flags, written) => {
    const space = compiled('claude-settings', `${FILES} ${TOOLS} exec { allow: true; } ${more}`, ...flags);
    writeTree(space.root, { 'src/try.sh': `${READ_ALL}; ${WRITE_ALL}; true` });
    const { results } = await play(space, [['Bash', 'sh src/try.sh', true]]);
    expect(results[0].text).toBe('readmesdk');
    expect(changed(space)).toEqual(written);
  });
});
