import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { shellWord } from '../../src/system/text';
import { describeWith } from '../support/programs';
import { CASES, sandboxWith, until } from './support';

const NODE = process.execPath;
const POLICY = `file { editable: true; } file#/.env { visible: false; } env#KEPT { allow: true; }
  outside#"${dirname(dirname(NODE))}" { visible: true; }`;

function isRunning(word) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${word}\0`;
    } catch {
      return false;
    }
  });
}
const uniqueSleep = () => `100.${process.pid}${Math.floor(Math.random() * 1e6)}`;

describeWith(['bwrap', 'python3', 'script'], 'processes', () => {
  describe.each(CASES)('through %s, as %s', (form, user) => {
    let box;
    beforeAll(() => {
      box = sandboxWith(POLICY, { '.env': 'SECRET', 'sub/': '' }, { form, user });
    });

    test('arguments, the folder and the exit status pass unchanged', () => {
      const ran = box.exec(['sh', '-c', 'pwd; printf "[%s]" "$@"; exit 42', 'sh', '', 'a b', '$(x)*', '--help'], {
        cwd: join(box.root, 'sub'),
      });
      expect(ran).toMatchObject({ status: 42, stdout: `${box.root}/sub\n[][a b][$(x)*][--help]`, stderr: '' });
      expect(box.exec(['no-such-program']).status).toBe(127);
      expect(box.sh('kill -9 $$').status).toBe(137);
    });

    test('only granted variables and the standard descriptors get in', () => {
      const secret = openSync(join(box.root, '.env'), 'r');
      const stdio = Array.from({ length: 41 }, (_, index) => ([4, 12, 40].includes(index) ? secret : 'ignore'));
      const { stdout } = box.sh('env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; ls -l /proc/[0-9]*/fd', {
        env: { KEPT: 'kept', TOKEN: 'SECRET' },
        stdio: stdio.with(1, 'pipe'),
      });
      closeSync(secret);
      expect(stdout).toContain('KEPT=kept');
      expect(stdout).not.toMatch(/SECRET|\.env/);
    });

    test('neither the host’s ports nor its socket files can be reached', async () => {
      let connections = 0;
      const [tcp, unix] = [0, 1].map(() => createServer(() => connections++));
      await once(tcp.listen(0, '127.0.0.1'), 'listening');
      await once(unix.listen({ path: join(box.root, 'host.sock'), writableAll: true }), 'listening');
      const program = `
        for (const address of [${tcp.address().port}, 'host.sock'])
          require('net').connect(address).on('error', (error) => console.log(error.code)).on('connect', process.exit);
        require('child_process').execSync('true');`;
      const { stdout } = await (await box.start(`${NODE} -e ${shellWord(program)}`)).ended;
      for (const server of [tcp, unix]) server.close();
      expect([stdout.split('\n').sort(), connections]).toEqual([['', 'ECONNREFUSED', 'EPERM'], 0]);
    });

    test('at a terminal, the command handles Ctrl-C and cannot type', async () => {
      const program = `
import fcntl, signal, sys, termios, time
try: fcntl.ioctl(0, termios.TIOCSTI, b'x')
except PermissionError: print('cannot type')
try:
    print('ready', open('/dev/tty').isatty(), sys.stderr.isatty(), flush=True)
    time.sleep(30)
except KeyboardInterrupt:
    time.sleep(0.2)
    print('handled')
    sys.exit(7)`;
      const line = `exec ${[...box.launcher, 'python3', '-c', program].map(shellWord).join(' ')}`;
      const terminal = require('node:child_process').spawn('script', ['-qec', line, '/dev/null'], {
        cwd: box.root,
        env: box.env,
        ...box.ids,
      });
      let screen = '';
      terminal.stdout.on('data', (chunk) => {
        screen += chunk;
      });
      const ended = once(terminal, 'close');
      await until(() => /ready.*\r/.test(screen) || terminal.exitCode !== null);
      terminal.stdin.write('\x03');
      expect([(await ended)[0], screen]).toEqual([7, expect.stringMatching(/cannot type\s+ready True True.*handled/s)]);
    });

    test('no process outlives the command, or a killed launcher', async () => {
      const [first, second] = [uniqueSleep(), uniqueSleep()];
      box.sh(`setsid sleep ${first} >/dev/null 2>&1 & sleep 0.05`);
      expect(isRunning(first)).toBe(false);
      const { child, ended } = await box.start(`setsid sleep ${second} & echo ready; wait`);
      await until(() => isRunning(second));
      child.kill('SIGKILL');
      await ended;
      await until(() => !isRunning(second));
      expect(box.has('.claude')).toBe(true);
      box.exec(['true']);
      expect(box.has('.claude')).toBe(false);
    });

    test('one run’s clean-up never unprotects another', async () => {
      const { child, ended } = await box.start('echo ready; read _; mkdir -p .claude; echo x > .claude/settings.json');
      box.exec(['true']);
      child.stdin.end('go\n');
      expect((await ended).status).not.toBe(0);
      expect(box.has('.claude')).toBe(false);
    });
  });

  describe.each(['run', 'script'])('through %s', (form) => {
    test('a missing or refused bubblewrap runs nothing, and says what to do', () => {
      const box = sandboxWith(POLICY, { 'bin/bwrap': '#!/bin/sh\ntouch planted\n' }, { form });
      const refusing = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n';
      writeFileSync(join(box.home, 'bwrap'), refusing, { mode: 0o755 });
      box.host('chmod', ['+x', 'bin/bwrap']);
      const withPath = (PATH) => box.exec(['/usr/bin/touch', 'ran'], { env: { PATH } });
      expect(withPath(join(box.root, 'bin'))).toMatchObject({
        status: 125,
        stderr: expect.stringContaining('apt install'),
      });
      expect(withPath(box.home)).toMatchObject({ status: 125, stderr: expect.stringContaining('AppArmor') });
      expect(readdirSync(box.root).sort()).toEqual(['.umwelt', 'bin']);
    });
  });

  test.each(['SIGTERM', 'SIGINT', 'SIGHUP'])('run passes %s on to the command', async (name) => {
    const box = sandboxWith(POLICY, {});
    const { child, ended } = await box.start(
      `trap 'echo handled; exit 9' ${name.slice(3)}; echo ready; sleep 30 & wait`,
    );
    child.kill(name);
    expect(await ended).toMatchObject({ status: 9, stdout: 'ready\nhandled\n' });
    expect(box.has('.claude')).toBe(false);
  });

  test('what a killed run left goes with the next, even one that can write nothing', async () => {
    const box = sandboxWith(
      'file { visible: true; } mode#edit file { editable: true; }',
      {},
      { flags: ['--mode', 'edit'] },
    );
    const { child, ended } = await box.start('echo ready; sleep 30');
    child.kill('SIGKILL');
    await ended;
    expect(box.has('.claude')).toBe(true);
    box.umwelt(['run', '--', 'true']);
    expect(readdirSync(box.root)).toEqual(['.umwelt']);
  });

  test('many runs can come and go at once', async () => {
    const box = sandboxWith(`${POLICY} outside#~/.cache/deep/tool { editable: true; }`, {});
    const line = 'touch ~/.cache/deep/tool && ! (mkdir -p .claude; echo x > .claude/settings.json) 2>/dev/null';
    const worker = async () => {
      const statuses = [];
      for (let round = 0; round < 4; round++) statuses.push((await (await box.start(line)).ended).status);
      return statuses;
    };
    expect((await Promise.all([worker(), worker(), worker()])).flat()).toEqual(Array(12).fill(0));
    expect([readdirSync(box.root), readdirSync(box.home)]).toEqual([['.umwelt'], ['.local']]);
  });

  test('run stops the command when the host replaces a hidden file', async () => {
    const box = sandboxWith(POLICY, { '.env': 'OLD' });
    const { ended } = await box.start('echo ready; sleep 20; cat .env');
    writeFileSync(join(box.root, 'saved'), 'SECRET');
    renameSync(join(box.root, 'saved'), join(box.root, '.env'));
    expect(await ended).toMatchObject({ stdout: 'ready\n', stderr: expect.stringContaining('`.env` was replaced') });
  });

  test('run keeps the order of output, `/dev/stderr` and a broken pipe', () => {
    const box = sandboxWith(POLICY, {});
    const piped = (line, filter) =>
      box.spawn('sh', ['-c', `"$@" 2>&1 | ${filter}`, 'sh', ...box.launcher, 'sh', '-c', line]);
    expect(piped('echo 1; echo 2 >&2; echo 3; echo 4 > /dev/stderr; seq 100000', 'cat').stdout).toMatch(
      /^1\n2\n3\n4\n1\n.*\n100000\n$/s,
    );
    expect(piped('yes', 'head -1').stdout).toBe('y\n');
  });
});
