import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, bigTree, peer, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const RUN_TRUE = [process.execPath, UMWELT, 'run', '--', 'true'];

/** The same sandbox in both languages: the workspace is writable, but for what is hidden, and these hosts are open. */
function compare(work, space, { hidden, denyRead, hosts = [], atLeast, rounds }) {
  const grants = hosts.map((host) => `network#${host} { allow: true; }`);
  const settings = {
    network: { allowedDomains: hosts, deniedDomains: [] },
    filesystem: { denyRead, allowWrite: ['.'], denyWrite: [] },
  };
  writeFiles(space.root, {
    '.umwelt/policy.umw': `file { editable: true; } ${hidden} { visible: false; } ${grants.join(' ')}`,
  });
  writeFiles(space.home, { 'srt.json': JSON.stringify(settings) });
  const cli = join(peer('@anthropic-ai/sandbox-runtime'), 'dist/cli.js');
  const srt = [process.execPath, cli, '--settings', join(space.home, 'srt.json'), 'true'];
  // A run reuses the last plan while only files that no rule singles out come and go. A folder costs a new plan.
  const toggled = join(space.root, 'src/toggled');
  const before = () => (existsSync(toggled) ? rmSync(toggled) : writeFileSync(toggled, ''));
  const folder = join(space.root, 'src/made');
  const replanned = { argv: RUN_TRUE, before: () => (existsSync(folder) ? rmdirSync(folder) : mkdirSync(folder)) };
  const changed = { argv: RUN_TRUE, before };
  const times = race(space, { replanned, changed, umwelt: RUN_TRUE, srt, node: BARE_NODE }, rounds);
  for (const path of [toggled, folder]) rmSync(path, { recursive: true, force: true });
  report(work, times.umwelt, 'srt', times.srt, { atLeast });
  report('  the same, just after a file came or went', times.changed, 'srt', times.srt, { atLeast });
  report('  the same, just after a folder came or went', times.replanned, 'srt', times.srt, { atLeast: 1 });
  return times;
}

export default function run() {
  const small = scratch({ '.env': '', 'secrets/key': '', 'src/app.js': '', 'README.md': '' });
  execFileSync('git', ['init', '-q'], { cwd: small.root, env: small.env });
  const byPath = { hidden: 'file#/.env, dir#/secrets', denyRead: ['.env', 'secrets'] };
  const plain = compare('run -- true', small, { ...byPath, atLeast: 3 });
  report('run -- true', plain.umwelt, 'node -e 0', plain.node);
  compare('run -- true, with a host allow-list', small, { ...byPath, hosts: ['api.example.com'], atLeast: 2 });

  const byName = { hidden: 'file[name=".env"], file[name$=".pem"]', denyRead: ['**/.env', '**/*.pem'] };
  compare('run -- true, 100,000 files, two names hidden', bigTree(), { ...byName, atLeast: 4, rounds: 5 });

  writeFiles(small.root, { '.umwelt/policy.umw': 'file { editable: true; } file[name$=".lock"] { editable: false; }' });
  const staged = race(small, { umwelt: RUN_TRUE, node: BARE_NODE });
  report('run -- true, with writes staged', staged.umwelt, 'node -e 0', staged.node);
}
