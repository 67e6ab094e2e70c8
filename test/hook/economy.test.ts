import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compileShipped } from '../../src/effects/catalogue/compile';
import { openCatalogue } from '../../src/effects/catalogue/shipped';
import { PROJECT } from '../support/workspace';
import { guarded, POLICY } from './support';

test.each([
  ['Read', { file_path: 'src/a.txt' }, ['hook-main.js']],
  ['Edit', { file_path: 'src/a.txt', old_string: 'alpha', new_string: 'beta' }, ['hook-main.js']],
  ['Edit', { patch: '*** Begin Patch\n*** Delete File: src/a.txt\n*** End Patch' }, ['hook-main.js']],
  ['Bash', { command: 'git status && grep -n alpha src/a.txt | head -5' }, ['hook-main.js', 'hook-shell.js']],
])('an everyday %s call, and its result, load only the bundles that they need', (tool, input, bundles) => {
  const { ask, hook, event, home, commit } = guarded();
  commit('src');
  const caches = join(home, '.local/state/umwelt/code');
  const loaded = () => readdirSync(caches).flatMap((folder) => readdirSync(join(caches, folder)));
  // The first calls compile the policy and try the sandbox.
  ask('Bash', { command: 'true' });
  ask(tool, input);
  rmSync(caches, { recursive: true });
  const { decision, command } = ask(tool, input);
  expect([decision, loaded()]).toEqual(['allow', bundles]);
  rmSync(caches, { recursive: true });
  const result = event(tool, { ...input, command }, { hook_event_name: 'PostToolUse', tool_response: 'done' });
  expect([hook(result).stdout, loaded()]).toEqual(['{}\n', ['hook-main.js']]);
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
  test('if only plumbing stands before it, which needs no grant', () => {
    const policy = 'file { visible: true; } dir#/src { editable: ask; } tool.builtin, exec#git { allow: true; }';
    const { ask, commit, write } = guarded({ '.umwelt/policy.umw': `${policy} dir#/.git { editable: true; }` });
    commit('src');
    write({ 'src/a.txt': 'changed\n' });
    const { decision, reason } = ask('Bash', { command: 'command git reset --hard' });
    expect([decision, reason]).toEqual(['ask', expect.stringContaining('src/a.txt')]);
  });
  test('but not if it is denied anyway', () => {
    const entry = effectsOfReset(FORBIDDEN);
    expect(JSON.parse(entry).verdict).toBe('deny');
    expect(entry).not.toContain('src/a.txt');
  });
});
