import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compileShipped } from '../../src/effects/catalogue/compile';
import { openCatalogue } from '../../src/effects/catalogue/shipped';
import { PROJECT } from '../support/workspace';
import { guarded, POLICY } from './support';

test.each([
  ['Read', { file_path: 'src/a.txt' }, ['hook-main.js']],
  ['Edit', { file_path: 'src/a.txt', old_string: 'alpha', new_string: 'beta' }, ['hook-main.js']],
  ['Bash', { command: 'git status && grep -n alpha src/a.txt | head -5' }, ['hook-main.js', 'hook-shell.js']],
])('an everyday %s call loads only the bundles that it needs', (tool, input, bundles) => {
  const { ask, home, commit } = guarded();
  commit('src');
  const caches = join(home, '.local/state/umwelt/code');
  for (const _ of ['compiles', 'settles']) ask(tool, input);
  rmSync(caches, { recursive: true });
  expect(ask(tool, input).decision).toBe('allow');
  expect(readdirSync(caches).flatMap((folder) => readdirSync(join(caches, folder)))).toEqual(bundles);
});

test('the built catalogue gives every entry, and nothing for any other key', () => {
  const entries = compileShipped();
  const built = openCatalogue(join(PROJECT, 'dist/catalogue.bin'));
  expect(new Map([...entries.keys()].map((key) => [key, built(key)]))).toEqual(entries);
  const strangers = [...entries.keys()].flatMap((key) => [`${key}\t{`, `\n${key}`, key.slice(1), '']);
  expect(strangers.filter((key) => built(key) !== undefined)).toEqual([]);
});

describe('git is asked what a command would change', () => {
  const effectsOfReset = (rules, args = []) => {
    const { ask, commit, write, umwelt } = guarded({ '.umwelt/policy.umw': POLICY + rules });
    commit('src');
    write({ 'src/a.txt': 'changed\n' });
    ask('Bash', { command: 'git reset --hard' }, args);
    return umwelt(['log', '--format', 'json']).stdout;
  };
  const FORBIDDEN = 'exec:command("git reset *") { allow: false; }';

  test('if it may run', () => expect(effectsOfReset('')).toContain('src/a.txt'));
  test('if it is only observed', () => expect(effectsOfReset(FORBIDDEN, ['--observe'])).toContain('src/a.txt'));
  test('but not if it is denied anyway', () => {
    const entry = effectsOfReset(FORBIDDEN);
    expect(JSON.parse(entry).verdict).toBe('deny');
    expect(entry).not.toContain('src/a.txt');
  });
});
