import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sandboxContext } from '../../compilers/sandbox';
import { compile } from '../../compilers/seatbelt/target';
import { withheldFrom } from '../../compilers/withheld';
import { loadPolicy } from '../../src/load/load';
import { quote } from '../../src/patterns/quoting';
import { seatbeltLaunch } from '../../src/sandbox/backends/seatbelt';
import { supervise } from '../../src/sandbox/supervise';
import { Terms } from '../../src/sandbox/terms';
import { policyOf } from '../support/policy';
import { scratchFolder, writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';
import { loadProfile } from './evaluator';

let mockIgnoresCase = false;
jest.mock('../../world/paths', () => ({
  ...jest.requireActual('../../world/paths'),
  ignoresCase: () => mockIgnoresCase,
}));
afterEach(() => {
  mockIgnoresCase = false;
});

const OPERATIONS = {
  read: ['file-read-data', 'REGULAR-FILE'],
  write: ['file-write-data', 'REGULAR-FILE'],
  create: ['file-write-create', 'REGULAR-FILE'],
  delete: ['file-write-unlink', 'REGULAR-FILE'],
  link: ['file-link', 'REGULAR-FILE'],
  clone: ['file-clone', 'REGULAR-FILE'],
  stat: ['file-read-metadata', 'REGULAR-FILE'],
  list: ['file-read-data', 'DIRECTORY'],
  mkdir: ['file-write-create', 'DIRECTORY'],
  rmdir: ['file-write-unlink', 'DIRECTORY'],
  symlink: ['file-write-create', 'SYMLINK'],
};

/** `holds` takes claims such as `+read a` and `-write b`, about paths from the workspace root. */
function profileIn(workspace, contents) {
  const allows = loadProfile(contents);
  const judged = (claim) => {
    const [, verb, path] = /^.(\w+) (.*)$/s.exec(claim);
    const [operation, type] = OPERATIONS[verb];
    return (
      (allows(operation, { path: path.startsWith('/') ? path : join(workspace, path), type }) ? '+' : '-') +
      claim.slice(1)
    );
  };
  return { allows, holds: (...claims) => expect(claims.map(judged)).toEqual(claims) };
}

function compiled(policy) {
  const artifact = compile({ policy, context: {}, acceptWeaker: false });
  const statuses = artifact.report.filter(({ file }) => file.endsWith('policy.umw')).map(({ status }) => status);
  return { ...artifact, ...profileIn(policy.workspace, artifact.contents), statuses };
}

const profileOf = (text, tree = {}) => compiled(policyOf(text, tree));
const OPEN = 'file { editable: true; }';

test('an empty policy leaves only what programs need to start', () => {
  const { allows, holds } = profileOf('', { a: '' });
  holds(
    '+read /usr/lib/dyld',
    '+write /dev/null',
    '+list /',
    '-read a',
    '-write a',
    '-create /private/tmp/x',
    '-list /Users',
  );
  const refused = ['mach-lookup', 'sysctl-read', 'nvram-get', 'iokit-get-properties', 'process-info-pidinfo', 'signal'];
  const foreign = { name: 'kern.procargs2', target: 'others' };
  expect(refused.filter((operation) => allows(operation, foreign))).toEqual([]);
  expect([allows('system-fcntl', { command: 80 }), allows('sysctl-read', { name: 'hw.ncpu' })]).toEqual([false, true]);
});

test('patterns hold for files that do not exist, in either letter case, and are exact', () => {
  const { holds, statuses } = profileOf(
    `${OPEN} file[name$=".pem"] { visible: false; } file[name$=".lock"] { editable: false; }`,
  );
  holds('-read new/a.pem', '-read a.PEM', '-clone a.pem', '+stat a.pem', '+read a.pem.txt', '+read /usr/share/a.pem');
  holds('-create new/a.lock', '-link a.lock', '+read a.lock', '+create new/a.txt', '+mkdir new', '+rmdir new');
  expect(statuses).toEqual(['exact', 'exact', 'exact']);
});

test('no folder can carry a file past a rule', () => {
  const rules = `file[name=".env"] { visible: false; } file:glob("conf/*/key"), file#/a/b/c { editable: false; }`;
  const { holds, statuses } = profileOf(`${OPEN} ${rules}`, { 'x/y/.env': '', 'x/z/file': '' });
  holds('-rmdir x', '-rmdir x/y', '+rmdir x/z', '-rmdir conf/any', '-mkdir conf/any', '+mkdir conf/any/deeper');
  holds('-mkdir a', '-symlink a', '-symlink .github', '+create conf/any/other');
  expect(statuses.toSorted()).toEqual(['exact', 'exact', 'stricter', 'stricter']);
});

test('a forbidden name cannot arrive in a folder from a writable place outside', () => {
  const { holds } = profileOf(`${OPEN} outside#~/cache { editable: true; } file[name$=".lock"] { editable: false; }`);
  holds(`+create ${process.env.HOME}/cache/x/a.lock`, '-mkdir x', '+create a.txt');
});

test('a grant above the workspace reaches neither into it nor lets it be moved', () => {
  const top = writeTree(scratchFolder(), { 'a/work/policy.umw': '' });
  writeTree(top, { 'a/work/policy.umw': `outside#${quote(top)} { editable: true; }` });
  const { holds } = compiled(loadPolicy({ workspace: join(top, 'a/work') }));
  holds('+create ../other', '-create new', '-read policy.umw', '-rmdir .', '-rmdir ..', '+rmdir ../other');
});

test('paths are given as the kernel sees them, as /tmp is under /private', () => {
  const top = writeTree(scratchFolder(), { 'private/tmp/secret/': '', tmp: { link: 'private/tmp' } });
  const { holds } = profileOf(
    `outside#"${top}/tmp" { editable: true; } outside#"${top}/tmp/secret" { visible: false; }`,
  );
  holds(
    `+create ${top}/private/tmp/a`,
    `-read ${top}/private/tmp/secret/a`,
    `+stat ${top}/tmp`,
    `+stat ${top}/private`,
  );
});

test('on a volume that ignores case, so does every rule', () => {
  mockIgnoresCase = true;
  const { holds, notes } = profileOf('dir#/Src { editable: true; } dir#/src/Généré { editable: false; }');
  holds('+create src/a', '+create SRC/a', '-create src/GÉNÉRÉ/a', `-create ${'src/généré/a'.normalize('NFD')}`);
  expect(notes.join()).not.toContain('letter case');
});

test('`?` never lets a longer character through', () => {
  const { holds, statuses } = profileOf(
    `dir#/a, file:glob("b/??") { visible: true; } file:glob("a/?") { visible: false; }`,
  );
  holds('-read a/x', '-read a/日', '+read a/xy', '+read b/xy', '-read b/é');
  expect(statuses.filter((status) => status === 'stricter')).toHaveLength(2);
});

test('a pattern too long for a string restricts more, and grants less', () => {
  const long = Array(5).fill('n'.repeat(210)).join('/');
  const { holds, statuses } = profileOf(
    `dir#/a, dir#/b/${long} { visible: true; } file:glob("a/${long}/*.key") { visible: false; }`,
  );
  holds(`-read a/${long}/x.key`, '+read a/x.key', `-read b/${long}/x`, '-read b/other');
  expect(statuses.filter((status) => status === 'stricter')).toHaveLength(2);
});

test('long lists are split among rules, and too many pins become one', () => {
  const hidden = Array.from({ length: 1500 }, (_, n) => `#/hidden-file-${n}`).join(', ');
  const tree = Object.fromEntries(Array.from({ length: 1100 }, (_, n) => [`pkg${n}/.env`, '']));
  const { holds, report } = profileOf(`${OPEN} file:is(${hidden}), file[name=".env"] { visible: false; }`, tree);
  holds('-read hidden-file-1499', '+read hidden-file-1500', '-rmdir pkg1099', '+create pkg1/new');
  expect(report.find(({ selector }) => selector === 'file').detail).toContain('too many folders');
  expect(() => profileOf(`file:not(${hidden}) { visible: true; }`)).toThrow(/policy.umw:1 has more exceptions/);
});

test('a restriction follows symlinks and hard links', () => {
  const workspace = writeTree(scratchFolder(), {
    'policy.umw': `${OPEN} file[name=".env"] { visible: false; }`,
    'conf/real': '',
  });
  mkdirSync(join(workspace, 'x'));
  symlinkSync('conf/real', join(workspace, '.env'));
  linkSync(join(workspace, 'conf/real'), join(workspace, 'x/copy'));
  compiled(loadPolicy({ workspace })).holds(
    '-read conf/real',
    '-read x/copy',
    '-rmdir conf',
    '-rmdir x',
    '-delete .env',
    '+read conf/other',
  );
});

test('in a linked worktree, `/.git` is the real git directory', () => {
  const main = workspaceWith({ 'policy.umw': 'file { visible: true; } dir#/.git { editable: true; }' });
  main.commit('policy.umw');
  main.git('worktree', 'add', '-q', '../linked');
  const { holds } = compiled(loadPolicy({ workspace: join(main.top, 'linked') }));
  holds('+create ../work/.git/objects/x', '-write ../work/.git/config', '-write .git', '-read ../work/policy.umw');
});

test('a profile has all of the network or none', () => {
  const reaches = ({ allows }) =>
    ['example.test', 'localhost'].map((host) => allows('network-outbound', { remote: { host, port: 80 } }));
  const some = profileOf('network#example.test, network#localhost:80 { allow: true; } resource { memory: 1GB; }');
  expect([reaches(some), some.statuses.toSorted()]).toEqual([
    [false, false],
    ['not-applicable', 'stricter', 'stricter'],
  ]);
  const all = profileOf('network { allow: true; }');
  expect([reaches(all), all.allows('network-outbound', { path: '/private/var/run/docker.sock' })]).toEqual([
    [true, true],
    false,
  ]);
});

describe('for `run`', () => {
  function launched(text, tree = {}, { approved = [], network = undefined, command = ['true'] } = {}) {
    const policy = policyOf(text, tree);
    const context = sandboxContext({});
    const approvals = approved.map(([kind, name]) => ({ kind, path: join(policy.workspace, name) }));
    const terms = new Terms(policy, context, withheldFrom(policy, context, true), approvals, []);
    const job = {
      command,
      cwd: policy.workspace,
      env: { PATH: process.env.PATH },
      interactive: false,
      enter: [],
      supplied: [],
      sideChannel: false,
    };
    const launch = seatbeltLaunch({ terms, approved: approvals, job, network, stdio: [], say: () => {} });
    const scratch = launch.argv.find((word) => word.startsWith('TMPDIR=')).slice('TMPDIR='.length);
    const profile = profileIn(policy.workspace, readFileSync(launch.argv[2], 'utf8'));
    launches.push(launch);
    return { ...profile, launch, job, scratch };
  }
  const launches = [];
  afterEach(() => {
    for (const launch of launches.splice(0)) launch.release('');
  });

  test('the temporary folder takes all but the names that can be made nowhere', () => {
    const { holds, scratch } = launched(`${OPEN} file[name$=".lock"] { editable: false; }`);
    holds(`+create ${scratch}/x/a`, `+rmdir ${scratch}/x`, `-create ${scratch}/x/a.lock`, `-create ${scratch}-other/a`);
  });

  test('an approval lifts `ask` for its path alone, and never `false`', () => {
    const policy =
      'dir#/docs, file#/a, file#/b { editable: ask; } file#/docs/fixed { editable: false; } file#/c { visible: ask; }';
    const { holds } = launched(
      policy,
      {},
      {
        approved: [
          ['write', 'docs'],
          ['write', 'a'],
          ['read', 'b'],
          ['read', 'c'],
        ],
      },
    );
    holds('+write a', '-write b', '+read c', '-write c', '+create docs/new', '-write docs/fixed');
  });

  test('labelled files are kept from a command that could send them on', () => {
    const policy = `${OPEN} file#/x/token { label: secret; } call:carries(secret) network { allow: false; }`;
    launched(policy, { 'x/token': '' }).holds('-read x/token', '-rmdir x', '+read x/other');
  });

  test('only the proxy and the allowed local ports can be reached', () => {
    const { allows } = launched(
      '',
      {},
      { network: { proxyPort: 9, localPorts: { others: false, exceptions: [3000] } } },
    );
    const open = (operation, side, host) =>
      [9, 3000, 5432].filter((port) => allows(operation, { [side]: { host, port } }));
    expect(open('network-outbound', 'remote', 'localhost')).toEqual([9, 3000]);
    expect(open('network-outbound', 'remote', 'example.test')).toEqual([]);
    expect(open('network-bind', 'local', 'localhost')).toEqual([3000]);
  });

  test('what `sandbox-exec` is given runs the command under its limits, and is tidied away', async () => {
    const command = ['sh', '-c', 'touch "$TMPDIR/a" && exit $(ulimit -n)'];
    const { launch, job, scratch } = launched('resource { max-fds: 77; }', {}, { command });
    const outcome = await supervise({ ...launch, argv: launch.argv.slice(3) }, job, {
      stdio: ['ignore', 'ignore', 'ignore'],
    });
    expect(outcome).toMatchObject({ status: 77, started: true });
    expect([scratch, launch.argv[2]].filter(existsSync)).toEqual([]);
  });
});
