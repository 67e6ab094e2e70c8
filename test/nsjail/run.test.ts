import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandboxWith, USERS } from '../sandbox/support';
import { describeWith } from '../support/programs';
import { parseConfig } from './config';

const POLICY = 'file { editable: true; } file[name=".env"] { visible: false; }';
const TREE = { 'src/a': 'a', 'src/deep/.env': 'SECRET' };

test('`compile` gives the same config each time, with no values from the environment, and reports each rule', () => {
  const box = sandboxWith(
    `${POLICY} env#KEY, exec#git, network#a.test { allow: true; } resource { memory: 1GB; wall-time: 1m; }`,
    TREE,
  );
  const compile = (KEY) =>
    JSON.parse(box.umwelt(['compile', '--target', 'nsjail', '--format', 'json'], { env: { KEY } }).stdout);
  const { contents, report } = compile('SECRET');
  expect(compile('other').contents).toBe(contents);
  expect(parseConfig(contents)).toMatchObject({
    cwd: box.root,
    envar: expect.arrayContaining(['KEY']),
    time_limit: 60,
  });
  const statusOf = (selector, property = 'allow') =>
    report.find((each) => each.selector === selector && each.property === property).status;
  expect(['env#KEY', 'exec#git', 'network#a.test'].map((each) => statusOf(each))).toEqual([
    'exact',
    'not-applicable',
    'stricter',
  ]);
  expect(['memory', 'wall-time'].map((property) => statusOf('resource', property))).toEqual(['stricter', 'exact']);
});

const body = () => {
  describe.each(USERS)('as %s', (user) => {
    const sandbox = (more = '') => sandboxWith(`${POLICY} ${more}`, TREE, { user, flags: ['--backend', 'nsjail'] });

    test('`run` edits, hides, filters the environment, passes the status on and leaves nothing behind', () => {
      const box = sandbox();
      const line =
        'cat >new; sed -i s/a/b/ src/a; cat src/deep/.env /proc/1/environ; mkdir .codex/x; mv src/deep src/moved; exit 255';
      const result = box.sh(line, { input: 'piped', env: { TOKEN: 'SECRET' } });
      expect(result.status).toBe(255);
      expect(result.stdout).not.toContain('SECRET');
      expect([box.read('new'), box.read('src/a'), box.has('src/deep/.env')]).toEqual(['piped', 'b', true]);
      expect(readdirSync(box.root).sort()).toEqual(['.umwelt', 'new', 'src']);
    });

    test('a compiled config leaves nothing behind either', () => {
      const box = sandbox();
      const config = join(box.top, 'box.cfg');
      writeFileSync(config, box.umwelt(['compile', '--target', 'nsjail']).stdout);
      const result = box.host('nsjail', ['-C', config, '--', '/bin/sh', '-c', 'echo >src/new; mkdir .codex']);
      expect([result.status, box.has('src/new'), readdirSync(box.root).sort()]).toEqual([1, true, ['.umwelt', 'src']]);
    });

    test('Node with `fetch` survives the memory limit, and a large allocation does not', () => {
      const script =
        'fetch("data:,a").then(() => { new WebAssembly.Memory({ initial: 1 }); console.log("ran"); Buffer.alloc(2 ** 31 - 1, 1); })';
      expect(sandbox('resource { memory: 512MB; }').exec(['node', '-e', script])).toMatchObject({
        status: 1,
        stdout: 'ran\n',
      });
    });

    test('wall time ends the whole tree, and a signal reaches the command', async () => {
      const timed = sandbox('resource { wall-time: 1s; }').sh('setsid sleep 100 & sleep 100');
      expect(timed).toMatchObject({ status: 124, stderr: expect.stringContaining('wall-time') });
      const { child, ended } = await sandbox().start('trap "exit 9" TERM; echo up; sleep 100 & wait');
      child.kill();
      expect((await ended).status).toBe(9);
    });
  });
};

describeWith(['nsjail'], 'real nsjail', body, { optional: true });
