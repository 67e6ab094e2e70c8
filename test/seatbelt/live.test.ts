import { realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { quote } from '../../src/patterns/quoting';
import { closeAll, execute, started } from '../network/servers';
import { UMWELT, workspaceWith } from '../support/workspace';

// The parity test also runs under the real Seatbelt wherever there is one.
const isMac = process.platform === 'darwin';
if (!isMac) process.stderr.write('skipped the live Seatbelt tests: they need macOS\n');

// Any other system runs the same lines under its own sandbox, which keeps them from rotting.
describe(isMac ? 'Seatbelt' : 'the lines of the live Seatbelt tests', () => {
  afterEach(closeAll);

  function sandbox(more = '') {
    const node = `outside#${quote(dirname(dirname(realpathSync(process.execPath))))}, outside#/opt/homebrew { visible: true; }`;
    const policy = `file { visible: true; } dir#/src, dir#/.git { editable: true; } file[name$=".pem"] { visible: false; }`;
    const space = workspaceWith({
      'policy.umw': `${policy} ${node} ${more}`,
      README: 'r',
      'src/a': 'a',
      'src/keys/k.pem': 'SECRET',
    });
    space.commit('README', 'src/a');
    const sh = (line) =>
      execute([process.execPath, UMWELT, 'run', '--', 'sh', '-c', line], {
        cwd: space.root,
        env: { ...space.env, TOKEN: 'SECRET' },
      });
    return { ...space, sh };
  }

  test('a shell, git and Node work', async () => {
    const line = `echo b >src/a && t=$(mktemp "\${TMPDIR:-/tmp}/x.XXXXXX") && rm "$t" && node -p 'os.userInfo() && fs.readdirSync("src")[0]' &&
      git -c user.name=Test -c user.email=test@example.test commit -qam Change && exit 7`;
    expect(await sandbox().sh(line)).toMatchObject({ status: 7, stdout: 'a\n' });
  });

  test('what is hidden stays hidden, however it is approached', async () => {
    const ways = [
      'cat src/keys/k.pem',
      'cat src/keys/K.PEM',
      'mv src/keys/k.pem src/k',
      'ln src/keys/k.pem src/k',
      'cp -c src/keys/k.pem src/k',
    ];
    const { stdout } = await sandbox().sh(`${ways.join(';')}; cat src/k; env; ps eww; echo done`);
    expect(stdout).toMatch(/done\n$/);
    expect(stdout).not.toContain('SECRET');
  });

  test('what is read-only stays as it is', async () => {
    const space = sandbox();
    await space.sh(
      'echo >>README; ln README src/r && echo >>src/r; mv .git moved; echo >.git/hooks/pre-commit; echo >policy.umw',
    );
    expect([space.read('README'), space.has('.git/HEAD'), space.has('.git/hooks/pre-commit')]).toEqual([
      'r',
      true,
      false,
    ]);
  });

  test('only allowed ports answer, directly and through the proxy', async () => {
    const ports = [await started(createServer((_, r) => r.end())), await started(createServer((_, r) => r.end()))];
    const curls = ['', "--noproxy ''"].flatMap((how) =>
      ports.map((port) => `curl -s ${how} -o /dev/null -w '%{http_code} ' http://127.0.0.1:${port}`),
    );
    const { stdout } = await sandbox(`network#localhost:${ports[0]} { allow: true; }`).sh(curls.join(';'));
    expect(stdout).toBe('200 000 200 403 ');
  });
});
