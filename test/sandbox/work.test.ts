import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeWith, pathOf } from '../support/programs';
import { sandboxWith, USERS } from './support';

const POLICY = `file { editable: true; } file[name=".env"] { visible: false; }
  outside#"${dirname(dirname(process.execPath))}", outside#"${dirname(dirname(pathOf('npm') ?? '/usr/bin/npm'))}" { visible: true; }
  outside#~/.npm, outside#~/.cache/unused { editable: true; }`;

describeWith(['bwrap', 'npm', 'python3'], 'ordinary work', () => {
  test('npm installs, fills its new cache and runs tests against a server', () => {
    const tree = {
      '.env': 'SECRET',
      'lib/package.json': '{"name": "lib", "version": "1.0.0"}',
      'lib/index.js': 'module.exports = "served";',
      'package.json': '{"name": "app", "scripts": {"test": "node --test app.test.js"}}',
      'app.test.js': `require('node:test')('serves', async () => {
        const server = require('http').createServer((_, reply) => reply.end(require('lib'))).listen(0).unref();
        require('assert').equal(await (await fetch('http://localhost:' + server.address().port)).text(), 'served');
      });`,
    };
    const box = sandboxWith(POLICY, tree, { user: USERS.at(-1) });
    const ran = box.sh('npm install --offline --no-audit --install-links ./lib && npm test', {
      env: { PATH: `${box.env.PATH}:${dirname(pathOf('npm'))}` },
    });
    expect(ran).toMatchObject({ status: 0, stdout: expect.stringContaining('pass 1') });
    expect(readdirSync(box.home).sort()).toEqual(['.local', '.npm']);
    expect(statSync(join(box.home, '.npm')).mode & 0o7777).toBe(0o755);
  });

  test('a Python virtual environment is made in one run and used in the next', () => {
    const program = `import multiprocessing, unittest
class Works(unittest.TestCase):
    def test(self):
        with multiprocessing.get_context('fork').Pool(2) as pool: self.assertEqual(pool.map(abs, [-1]), [1])`;
    const box = sandboxWith(POLICY, { '.env': 'SECRET', 'test_app.py': program });
    expect(box.sh('python3 -m venv --without-pip .venv')).toMatchObject({ status: 0, stderr: '' });
    expect(box.sh('. .venv/bin/activate && python -m unittest')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Ran 1 test'),
    });
  });
});
