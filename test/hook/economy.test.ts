import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { compileShipped } from '../../src/effects/catalogue/compile';
import { openCatalogue } from '../../src/effects/catalogue/shipped';
import { PROJECT } from '../support/workspace';
import { guarded, POLICY } from './support';

/** A workspace whose policy is compiled and whose sandbox has been tried, and the code caches that a call leaves. */
function warm() {
  const workspace = guarded();
  workspace.commit('src');
  workspace.ask('Bash', { command: 'git status' });
  const top = join(workspace.home, '.local/state/umwelt/code');
  const caches = () =>
    readdirSync(top).flatMap((folder) => readdirSync(join(top, folder)).map((name) => join(top, folder, name)));
  const loadedBy = (call) => {
    rmSync(top, { recursive: true });
    return [call(), caches().map((path) => basename(path))];
  };
  return { ...workspace, caches, loadedBy };
}

test.each([
  ['Read', { file_path: 'src/a.txt' }, ['main']],
  ['Edit', { file_path: 'src/a.txt', old_string: 'alpha', new_string: 'beta' }, ['main']],
  ['Edit', { patch: '*** Begin Patch\n*** Delete File: src/a.txt\n*** End Patch' }, ['main']],
  ['Bash', { command: 'git status && grep -n alpha src/a.txt | head -5' }, ['line-main']],
  ['Bash', { command: 'mkdir -p src/new' }, ['line-main']],
])('an everyday %s call, and its result, load only the bundles that they need', (tool, input, bundles) => {
  const { ask, hook, event, write, loadedBy } = warm();
  // Most calls come just after a folder has changed.
  write({ 'src/b/c.txt': '' });
  const [{ decision, command }, loaded] = loadedBy(() => ask(tool, input));
  expect([decision, loaded]).toEqual(['allow', bundles.map((name) => `PreToolUse-${tool}-hook-${name}.js`)]);
  const result = event(tool, { ...input, command }, { hook_event_name: 'PostToolUse', tool_response: 'done' });
  expect(loadedBy(() => hook(result).stdout)).toEqual(['{}\n', [`PostToolUse-${tool}-hook-main.js`]]);
});

test('a code cache is written again for a program that it has not seen, and for no other call', () => {
  const { ask, caches } = warm();
  const inodesAfter = (command) => {
    ask('Bash', { command });
    return caches().map((path) => statSync(path).ino + statSync(path).ctimeMs);
  };
  const first = inodesAfter('ls src');
  expect(inodesAfter('ls -l ci')).toEqual(first);
  expect(inodesAfter('sort src/a.txt')).not.toEqual(first);
});

test("a tool's name chooses a code cache, and never a place", () => {
  const { ask, loadedBy } = warm();
  const kindsFor = (tool) => new Set(loadedBy(() => ask(tool, {}))[1].map((name) => name.split('-hook-')[0]));
  expect(['mcp__a__b', 'mcp__c__d', 'a/../../b'].map(kindsFor)).toEqual(
    ['PreToolUse-mcp', 'PreToolUse-mcp', 'PreToolUse-a'].map((kind) => new Set([kind])),
  );
});

test("the launcher's code cache is for the Node that built it, and may be missing", () => {
  const { top, spawn } = guarded();
  const dist = join(top, 'copy/dist');
  for (const folder of ['dist', 'vocab']) cpSync(join(PROJECT, folder), join(top, 'copy', folder), { recursive: true });
  const help = (...options) => spawn(process.execPath, [...options, join(dist, 'umwelt.cjs'), '--help']).stdout;
  // V8 accepts a cache for any text of the same length, so this one shows whether it was used.
  const { length } = readFileSync(join(dist, 'launcher.js'), 'utf8');
  const stranger = new Script('process.stdout.write("cached"); () => {}'.padEnd(length));
  writeFileSync(join(dist, 'launcher.cache'), stranger.createCachedData());
  expect(help()).toBe('cached');
  writeFileSync(join(top, 'other.cjs'), 'Object.defineProperty(process, "version", { value: "v20.99.0" });');
  expect(help('--require', join(top, 'other.cjs'))).toContain('Usage');
  rmSync(join(dist, 'launcher.cache'));
  expect(help()).toContain('Usage');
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
