// Installs the pinned clients, then runs the *.e2e.ts files with loopback as the only network.
// Arguments go to Jest. UMWELT_CLIENTS names another folder to keep the clients in.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const project = join(import.meta.dirname, '../..');
const manifest = join(import.meta.dirname, 'clients/package.json');
const folder = process.env.UMWELT_CLIENTS ?? join(project, 'node_modules/.cache/umwelt-clients');

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', ...options });
  if (error) console.error(`cannot run \`${program}\`: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled([name, version]) {
  const installed = join(folder, 'node_modules', name, 'package.json');
  return existsSync(installed) && JSON.parse(readFileSync(installed, 'utf8')).version === version;
}

if (!Object.entries(JSON.parse(readFileSync(manifest, 'utf8')).dependencies).every(isInstalled)) {
  mkdirSync(folder, { recursive: true });
  copyFileSync(manifest, join(folder, 'package.json'));
  run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'], { cwd: folder });
}

const offline = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const jest = [join(project, 'node_modules/jest/bin/jest.js'), '--testMatch=**/*.e2e.ts', '--testTimeout=600000'];
run('bwrap', [...offline, process.execPath, ...jest, '--runInBand', ...process.argv.slice(2)], {
  cwd: project,
  env: { ...process.env, UMWELT_CLIENTS: folder },
});
