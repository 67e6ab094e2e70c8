import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadProfile } from '../seatbelt/evaluator';
import { scratchFolder } from '../support/scratch';

const ATTEMPTS = readFileSync(join(__dirname, 'attempts.cjs'), 'utf8');
export const NODE = realpathSync(process.execPath);
export const artifact = join(scratchFolder(), 'artifact');

/** Runs the attempts in a real sandbox. Each result is `true` or the name of the error. */
export function live(launcher) {
  return (contents, attempts) => {
    writeFileSync(artifact, contents);
    const [program, ...args] = [...launcher, NODE, '-e', ATTEMPTS];
    const { stdout, stderr, status } = spawnSync(program, args, { input: JSON.stringify(attempts), encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  };
}

const TYPES = { file: 'REGULAR-FILE', folder: 'DIRECTORY', link: 'SYMLINK' };

/** The checks that macOS makes for each attempt. It follows links first, unless it acts on the link itself. */
function evaluated(contents, attempts) {
  const allows = loadProfile(contents);
  return attempts.map(({ operation, kind, path, to }) => {
    const checks = {
      read: () => [['file-read-data', realpathSync(path), 'file']],
      write: () => [['file-write-data', realpathSync(path), 'file']],
      create: () => [['file-write-create', path, 'file']],
      mkdir: () => [['file-write-create', path, 'folder']],
      delete: () => [['file-write-unlink', path, kind]],
      rename: () => [
        ['file-write-unlink', path, kind],
        ['file-write-create', to, kind],
      ],
    }[operation]();
    return checks.every(([name, at, type]) => allows(name, { path: at, type: TYPES[type] })) || 'EPERM';
  });
}

export const BACKENDS = [
  { name: 'bubblewrap', target: 'bwrap', programs: ['bwrap'], attempt: live(['sh', artifact]) },
  {
    name: 'nsjail',
    target: 'nsjail',
    programs: ['nsjail'],
    optional: true,
    attempt: live(['nsjail', '-C', artifact, '--']),
  },
  { name: 'the Seatbelt evaluator', target: 'seatbelt', programs: [], attempt: evaluated },
  {
    name: 'Seatbelt',
    target: 'seatbelt',
    programs: ['sandbox-exec'],
    platform: 'darwin',
    attempt: live(['sandbox-exec', '-f', artifact]),
  },
].filter(({ target, platform = target === 'seatbelt' ? process.platform : 'linux' }) => platform === process.platform);
