// What a day's work talks to, all on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeTree } from '../../support/scratch';
import { listen } from './model';

/** A registry for npm and pip that holds one package, `shout`. */
export async function registry() {
  const folder = writeTree(scratchFolder(), {
    'package/package.json': JSON.stringify({ name: 'shout', version: '1.0.0' }),
    'package/index.js': 'module.exports = (text) => text.toUpperCase();\n',
    'shout.py': 'def shout(text):\n    return text.upper()\n',
    'shout-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: shout\nVersion: 1.0\n',
    'shout-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'shout-1.0.dist-info/RECORD': '',
  });
  const wheel = 'shout-1.0-py3-none-any.whl';
  execFileSync('tar', ['-czf', 'shout.tgz', 'package'], { cwd: folder });
  execFileSync('python3', ['-m', 'zipfile', '-c', wheel, 'shout.py', 'shout-1.0.dist-info'], { cwd: folder });
  const server = await listen((request, response) => {
    const version = { name: 'shout', version: '1.0.0', dist: { tarball: `${server.url}/shout.tgz` } };
    const [type, body] = {
      '/shout': [
        'application/json',
        JSON.stringify({ name: 'shout', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
      ],
      '/simple/shout/': ['text/html', `<a href="/${wheel}">${wheel}</a>`],
      '/shout.tgz': ['application/gzip', readFileSync(join(folder, 'shout.tgz'))],
      [`/${wheel}`]: ['application/zip', readFileSync(join(folder, wheel))],
    }[request.url] ?? ['application/json'];
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body ?? '{}');
  });
  return server;
}

/** An empty repository that takes pushes over git's own protocol. */
export async function gitRemote() {
  const folder = scratchFolder();
  const bare = join(folder, 'project.git');
  execFileSync('git', ['init', '-q', '--bare', '-b', 'main', bare]);
  const { port, close } = await listen(() => {});
  close();
  const program = join(execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim(), 'git-daemon');
  const options = [
    '--listen=127.0.0.1',
    `--port=${port}`,
    `--base-path=${folder}`,
    '--export-all',
    '--enable=receive-pack',
  ];
  const daemon = spawn(program, [...options, '--reuseaddr'], { stdio: 'ignore' });
  return {
    url: `git://127.0.0.1:${port}/project.git`,
    git: (...args) => execFileSync('git', ['-C', bare, ...args], { encoding: 'utf8' }),
    close: () => daemon.kill(),
  };
}
