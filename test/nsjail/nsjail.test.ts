import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nsjailConfig } from '../../compilers/nsjail/config';
import { thisMachine } from '../../compilers/nsjail/machine';
import { describeWith } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';
import { parseConfig } from './config';

const ODD = 'a "b" \\ \n$(c) [é] # }';
const SYSTEM = ['/bin', '/etc', '/lib', '/lib64', '/usr', realpathSync(process.execPath)].filter(existsSync);

function planned(more = {}) {
  const workspace = writeTree(scratchFolder(), {
    README: 'readme',
    'src/a.txt': 'a',
    'src/deep/er/fixed.txt': 'fixed',
    [`src/${ODD}`]: 'odd',
    'src/secrets/key': 'key',
    'shelf/': '',
  });
  const at = (name) => join(workspace, name);
  const mounts = [
    ...SYSTEM.map((path) => ({ kind: 'read-only', path })),
    { kind: 'read-only', path: workspace },
    { kind: 'writable', path: at('src') },
    { kind: 'masked', path: at(`src/${ODD}`), reason: 'policy.umw:1\nmode: LISTEN' },
    { kind: 'read-only', path: at('src/deep/er/fixed.txt') },
    { kind: 'empty', path: at('src/secrets') },
  ];
  const pins = [at('src/deep'), at('src/deep/er')];
  const rest = { placeholders: [], narrowed: [], environment: ['PATH', 'KEPT'], network: false, resources: {} };
  return { workspace, mounts, pins, ...rest, ...more };
}

describe('the config', () => {
  const configOf = (plan, machine = {}) => parseConfig(nsjailConfig(plan, { ...thisMachine(), ...machine }, ['a\nb']));

  test('lifts the defaults that break ordinary programs', () => {
    const lifted = Object.fromEntries(
      ['as', 'cpu', 'fsize', 'nofile'].map((name) => [`rlimit_${name}_type`, { constant: 'HARD' }]),
    );
    expect(configOf(planned())).toMatchObject({ time_limit: 0, nice_level: 0, ...lifted });
  });

  test('sets limits in nsjail’s units', () => {
    const resources = { memory: 2 ** 31, cpuTime: 5, wallTime: 60, maxFds: 64, maxProcs: 9, tmpfs: 4096 };
    const config = configOf(planned({ resources }), { isRoot: false });
    expect(config).toMatchObject({
      rlimit_as: 2048,
      rlimit_cpu: 5,
      time_limit: 60,
      rlimit_nofile: 64,
      rlimit_nproc: 9,
    });
    expect(config.rlimit_nproc_type).toEqual({ constant: 'VALUE' });
    expect(config.mount.find(({ dst }) => dst === '/tmp').options).toContain('size=4096');
    expect(config.cgroup_pids_max).toBeUndefined();
    expect(configOf(planned({ resources }), { isRoot: true }).cgroup_pids_max).toBe(9);
  });

  test('keeps names as text, and passes variables by name', () => {
    const plan = planned();
    const config = configOf(plan);
    expect(config.mount).toContainEqual(
      expect.objectContaining({ src: '/dev/null', dst: join(plan.workspace, 'src', ODD) }),
    );
    expect(config).toMatchObject({ mode: { constant: 'ONCE' }, envar: ['PATH', 'KEPT'], clone_newnet: true });
  });

  test('names the host’s mounts below read-only folders, and no others', () => {
    const plan = planned();
    const mountPoints = ['shelf', 'gone', 'src/deep', 'src/secrets/key'].map((name) => join(plan.workspace, name));
    const { mount } = configOf(plan, { mountPoints: [...mountPoints, '/var'] });
    expect(mount.map(({ dst }) => dst).filter((dst) => [...mountPoints, '/var'].includes(dst))).toEqual([
      mountPoints[0],
    ]);
  });
});

describeWith(
  ['nsjail', 'python3'],
  'real nsjail',
  () => {
    function compiled(plan, { before = [], machine = {} } = {}) {
      const file = join(scratchFolder(), 'box.cfg');
      writeFileSync(file, nsjailConfig(plan, { ...thisMachine(), ...machine }));
      const [program, ...args] = [...before, 'nsjail', '-C', file, '--', '/bin/sh', '-c'];
      const env = { PATH: '/usr/local/bin:/usr/bin:/bin', KEPT: 'kept', DROPPED: 'dropped' };
      return (script, ...words) => spawnSync(program, [...args, script, ...words], { encoding: 'utf8', env });
    }

    test('runs ordinary programs without a word of its own', () => {
      const run = compiled(planned());
      const script = `head -c 3000000 /dev/zero >src/big && sed -i s/a/b/ src/a.txt && cat src/a.txt >/dev/null &&
        nice && [ $(ulimit -n) -gt 256 ] && "$0" -e 'new WebAssembly.Memory({ initial: 1 }); child_process.execSync("ls")' &&
        python3 -c 'import os, threading; os.openpty(); threading.Thread().start(); os.rename("src/big", "src/deep/er/big")'; exit 7$?`;
      expect(run(script, process.execPath)).toMatchObject({ status: 70, stdout: '0\n', stderr: '' });
    });

    test.each([
      ['reading a masked file', 'cat "src/$0"'],
      ['reading in a hidden folder', 'cat src/secrets/key'],
      ['writing in a hidden folder', 'echo >src/secrets/new'],
      ['writing a read-only file', 'echo >>README'],
      ['writing in the root', 'mkdir /new || echo >/dev/new'],
      ['renaming a parent', 'mv src/deep src/moved || mv src/deep/er src/deep/moved'],
      ['finding what was staged', 'ls -A /dev/shm | grep . || grep . /dev/null'],
      ['a nested namespace', 'unshare -U true'],
      ['a Unix socket', 'python3 -c "import socket; socket.socket(socket.AF_UNIX)"'],
      ['a dropped variable', 'env | grep dropped || grep dropped /proc/1/environ || [ "$KEPT" != kept ]'],
    ])('%s fails', (_name, script) => {
      expect(compiled(planned())(`(${script}); echo $?`, ODD).stdout).toMatch(/^[12]\n$/);
    });

    test('a path that has gone since compiling stops it, and is not made on the host', () => {
      for (const name of [ODD, 'secrets', 'deep']) {
        const plan = planned();
        const run = compiled(plan);
        rmSync(join(plan.workspace, 'src', name), { recursive: true });
        expect(run('true').status).toBe(255);
        expect(readdirSync(join(plan.workspace, 'src'))).not.toContain(name);
      }
    });

    test('a mount below a read-only folder is read-only', () => {
      const plan = planned();
      const [shelf, volume] = [join(plan.workspace, 'shelf'), writeTree(scratchFolder(), { file: 'kept' })];
      const before = ['bwrap', '--unshare-user', '--dev-bind', '/', '/', '--bind', volume, shelf];
      const run = compiled(plan, { before, machine: { mountPoints: [shelf] } });
      expect(run('cat shelf/file; echo >shelf/file').stdout).toBe('kept');
      expect(readFileSync(join(volume, 'file'), 'utf8')).toBe('kept');
    });

    test('limits hold', () => {
      const run = compiled(planned({ resources: { wallTime: 1, maxFds: 40, tmpfs: 8192 } }));
      const result = run('ulimit -n; head -c 9000 /dev/zero >/tmp/big || echo full; sleep 30');
      expect(result).toMatchObject({ status: 137, stdout: '40\nfull\n' });
    });
  },
  { optional: true },
);
