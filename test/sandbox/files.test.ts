import { linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { UMWELT } from '../support/workspace';
import { CASES, sandboxWith } from './support';

const IMPLEMENT = `
  file { visible: true; }
  mode#implement file[path^="src/"] { editable: true; }
  dir#/src/deep/generated { editable: false; }
  dir#/src/later { editable: false; }
  file[name=".env"], dir#/secrets, dir#/src/private { visible: false; }`;

const ODD = `src/a b'"\n$(touch pwned) [é]`;
const TREE = {
  'README.md': 'read me\n',
  '.env': 'SECRET\n',
  'secrets/key': 'SECRET\n',
  'src/auth.py': 'old\n',
  'src/other/': '',
  'src/deep/.env': 'SECRET\n',
  'src/deep/generated/api.py': 'generated\n',
  'src/private/key': 'SECRET\n',
  'src/to-secret': { link: '../.env' },
  [`${ODD}/.env`]: 'SECRET\n',
};

/** Prints each line that succeeded. */
const attempts = (lines) => lines.map((line) => `if (${line}) >/dev/null 2>&1; then echo '${line}'; fi`).join('\n');

describeWith(['bwrap', 'git'], 'files', () => {
  describe.each(CASES)('through %s, as %s', (form, user) => {
    let box;
    beforeAll(() => {
      const prepare = ({ root, home, commit }) => {
        commit('README.md', 'src/auth.py');
        writeFileSync(join(home, 'notes'), 'SECRET\n');
        linkSync(join(root, '.env'), join(root, 'src/hard-link'));
        linkSync(join(root, 'secrets/key'), join(root, 'hard-link'));
        linkSync(join(root, '.umwelt/policy.umw'), join(root, 'src/policy-link'));
      };
      box = sandboxWith(IMPLEMENT, TREE, { form, user, flags: ['--mode', 'implement'], prepare });
    });

    test('ordinary edits work', () => {
      const moveAcrossPins = `require('fs').renameSync('src/deep/made', 'src/other/made')`;
      const line = `sed -i s/old/new/ src/auth.py && mkdir -p src/new && cat > src/deep/made &&
        ${process.execPath} -e "${moveAcrossPins}" && echo scratch > /tmp/x && cat /tmp/x README.md | tr a-z A-Z`;
      expect(box.sh(line, { input: 'piped' })).toMatchObject({ status: 0, stdout: 'SCRATCH\nREAD ME\n' });
      expect([box.read('src/auth.py'), box.read('src/other/made')]).toEqual(['new\n', 'piped']);
    });

    test('hidden contents cannot be read', () => {
      const everything = 'cat .env src/to-secret hard-link src/hard-link ~/notes; grep -Rh SECRET . ~';
      const { stdout } = box.sh(`umount .env secrets; mv src/deep src/moved; ${everything}; echo done`);
      expect(stdout).toBe('done\n');
      expect(box.has('pwned')).toBe(false);
    });

    test('every refused write fails', () => {
      const refused = [
        'echo x > README.md',
        'echo x > new',
        'echo x > .env',
        'rm src/deep/.env',
        'echo x > secrets/new',
        'echo x > src/private/new',
        'echo x > src/deep/generated/api.py',
        'touch src/deep/generated/new',
        'mkdir -p src/later && touch src/later/new',
        'mv src/deep src/moved',
        'ln README.md src/linked',
        'echo x >> src/policy-link',
        'mount -o remount,rw,bind .',
        'unshare -Ur true',
        'touch /new',
        'touch /dev/new',
        'mkdir -p ~/new',
        'test -w /proc/sys/kernel/hostname',
      ];
      expect(box.sh(`${attempts(refused)}\necho done`).stdout).toBe('done\n');
      expect(box.has('src/later')).toBe(false);
    });
  });

  describe.each(CASES)('with everything editable, through %s, as %s', (form, user) => {
    test('self-protection holds, and leaves nothing behind', () => {
      const box = sandboxWith(
        'file { editable: true; }',
        { a: '' },
        { form, user, prepare: ({ commit }) => commit('a') },
      );
      const before = readdirSync(box.root);
      const refused = [
        'echo x >> .umwelt/policy.umw',
        'echo x > .umwelt/world.yml',
        'mv .umwelt moved',
        'echo x > .git/hooks/pre-commit',
        'echo x >> .git/config',
        'mv .git moved',
        'mkdir -p .claude && echo x > .claude/settings.json',
        'rm -r .mcp.json; echo x > .mcp.json',
        'ls ~/.local/state/umwelt/*',
      ];
      expect(box.sh(`${attempts(refused)}\necho x > a && echo done`).stdout).toBe('done\n');
      expect(readdirSync(box.root)).toEqual(before);
    });
  });

  test('the script protects itself', () => {
    const box = sandboxWith('file { editable: true; }', { 'tools/bin/': '' });
    const { stdout: script } = box.umwelt(['compile', '--target', 'bwrap']);
    box.write({ 'tools/bin/box.sh': script });
    const refused = ['echo x >> tools/bin/box.sh', 'rm tools/bin/box.sh', 'mv tools/bin tools/x', 'mv tools x'];
    const line = `${attempts(refused)}\ntouch tools/bin/new && echo done`;
    expect(box.spawn('sh', ['tools/bin/box.sh', 'sh', '-c', line]).stdout).toBe('done\n');
    expect(readFileSync(join(box.root, 'tools/bin/box.sh'), 'utf8')).toBe(script);
  });

  test('the script is deterministic, holds no values, and runs under bash', () => {
    const box = sandboxWith(`${IMPLEMENT} env#TOKEN { allow: true; }`, TREE);
    const compile = (env) => box.umwelt(['compile', '--target', 'bwrap', '--mode', 'implement'], { env }).stdout;
    const script = compile({ TOKEN: 'at-compile-time' });
    expect(compile({})).toBe(script);
    box.write({ '../box.sh': script });
    const ran = box.spawn('bash', ['--posix', '../box.sh', 'printenv', 'TOKEN'], { env: { TOKEN: 'a b\n*' } });
    expect(ran.stdout).toBe('a b\n*\n');
  });

  test('a script whose hidden file has gone refuses to start, and makes no file', () => {
    const box = sandboxWith(IMPLEMENT, TREE, { form: 'script', flags: ['--mode', 'implement'] });
    box.host('rm', ['src/deep/.env']);
    expect(box.exec(['true'])).toMatchObject({ status: 125, stderr: expect.stringContaining('compile it again') });
    expect(box.has('src/deep/.env')).toBe(false);
  });

  test('the JSON argv is the same sandbox', () => {
    const box = sandboxWith(IMPLEMENT, TREE);
    const args = [UMWELT, 'compile', '--target', 'bwrap', '--mode', 'implement', '--format', 'json'];
    const { argv } = JSON.parse(box.spawn(process.execPath, args).stdout);
    const line = 'echo x > src/new; cat .env README.md; echo "$OTHER"; exit 3';
    const ran = box.spawn(argv[0], [...argv.slice(1), 'sh', '-c', line], { env: { OTHER: 'leak' } });
    expect(ran).toMatchObject({ status: 3, stdout: 'read me\n\n' });
    expect(box.read('src/new')).toBe('x\n');
  });
});
