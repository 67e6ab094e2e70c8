import { describeWith } from '../support/programs';
import { PROJECT, UMWELT, workspaceWith } from '../support/workspace';

const POLICY = `file { visible: true; }
mode#fix dir#/src { editable: true; }
dir#/src/generated { editable: false; }
file[name=".env"] { visible: false; label: secret; }
file[name$=".md"] { editable: ask; }
outside#~/.npm { editable: true; }
network#a.test, network#b.test:443, network[host$=".c.test"] { allow: true; }
@limit { network#a.test { allow: false; } }
exec.read-only, exec#git, tool.builtin { allow: true; }
exec:command("git push *"), tool#WebFetch { allow: ask; }
`;
const TREE = {
  'policy.umw': POLICY,
  '.env': '',
  link: { link: '.env' },
  'docs/a.md': '',
  'docs/deep/b.md': '',
  'src/a.ts': '',
  'src/generated/b.ts': '',
  'src/lib/deep/c.ts': '',
};

test('shows files with uniform folders collapsed, then what the cascade says of everything else', () => {
  expect(
    workspaceWith(TREE).umwelt(['ls', '--mode', 'fix']).stdout,
  ).toBe(`./                  read             policy.umw:1
├── docs/           ask to edit      policy.umw:5
├── src/            edit             policy.umw:2
│   ├── generated/  read             policy.umw:3
│   ├── lib/        edit
│   └── a.ts        edit
├── .env            hidden [secret]  policy.umw:4
├── link → .env     hidden [secret]  policy.umw:4
└── policy.umw      read             self-protection

outside
  edit    ~/.npm
  read    system folders
  hidden  anything else

hosts
  allow  b.test:443, [host$=".c.test"]
  deny   a.test, anything else

programs
  allow  .read-only, git
  ask    :command("git push *")
  deny   anything else

tools
  allow  .builtin
  ask    WebFetch
  deny   anything else
`);
});

test('takes a path from the current folder, and gives JSON', () => {
  const workspace = workspaceWith(TREE);
  const { stdout } = workspace.umwelt(['ls', 'lib', '--format', 'json'], { cwd: `${workspace.root}/src` });
  const read = { access: 'read', labels: [], rule: 'policy.umw:1' };
  expect(JSON.parse(stdout)).toEqual({
    files: { name: 'src/lib', kind: 'folder', ...read, entries: [{ name: 'deep', kind: 'folder', ...read }] },
  });
  expect(workspace.umwelt(['ls', 'new.md']).stdout).toBe('new.md (not there yet)  ask to edit  policy.umw:5\n');
});

test('counts the entries of a crowded folder, but never leaves out one that differs', () => {
  const crowd = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`many/${n}.ts`, '']));
  const workspace = workspaceWith({ ...TREE, ...crowd, 'many/z.md': '' });
  expect(workspace.umwelt(['ls', 'many']).stdout).toMatch(/z\.md +ask to edit.*\n└── … 22 more +read\n$/);
  expect(workspace.umwelt(['ls', 'many', '--all']).stdout.match(/\.ts/g)).toHaveLength(30);
});

test('colours are its own: escapes in names stay text, and a loop of links is survived', () => {
  const workspace = workspaceWith({ ...TREE, 'a\x1b[2Jb': '', loop: { link: 'loop' } });
  const { stdout } = workspace.umwelt(['ls', '.'], { env: { FORCE_COLOR: '1' } });
  expect(stdout).toContain('a\\u{1b}[2Jb');
  expect(stdout).toContain('\x1b[31m.env');
  expect(stdout).toContain('\x1b[31mloop → loop');
});

describeWith(['script'], 'progress', () => {
  const slowWork = (milliseconds) => {
    const workspace = workspaceWith({
      'slow.ts': `import { withProgress } from '${PROJECT}/src/cli/progress';
        console.log(withProgress('working', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${milliseconds})));`,
    });
    workspace.spawn(`${PROJECT}/node_modules/.bin/esbuild`, [
      'slow.ts',
      '--bundle',
      '--platform=node',
      '--outfile=slow.js',
    ]);
    return workspace;
  };
  const onTerminal = (workspace, line) =>
    workspace.spawn(
      'script',
      process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'],
    ).stdout;

  test('shows on a terminal during long work and is erased, but never reaches a pipe', () => {
    const workspace = slowWork(2000);
    expect(onTerminal(workspace, 'node slow.js')).toMatch(/^(?:\r\x1b\[K. working… \d+ s)+\r\x1b\[Ktimed-out\r\n$/);
    expect(workspace.spawn('node', ['slow.js'])).toMatchObject({ stdout: 'timed-out\n', stderr: '' });
  });

  test('leaves the result of a command on a terminal whole', () => {
    expect(onTerminal(workspaceWith(TREE), `node ${UMWELT} ls docs`)).toMatch(/a\.md +ask to edit/);
  });
});
