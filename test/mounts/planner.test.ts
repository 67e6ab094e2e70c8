import { mkdirSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { planSandbox } from '../../compilers/mounts/planner';
import { Disk } from '../../src/survey/disk';
import { policyOf } from '../support/policy';

const OPEN = 'file { editable: true }';
const HIDING = `${OPEN} file[name=".env"] { visible: false }`;

/** The plan's mounts in the workspace, by relative path. */
function planned(text, tree, options = {}, prepare = (_disk) => {}) {
  const disk = Disk.open(policyOf(text, tree));
  prepare(disk);
  const plan = planSandbox(disk, options);
  const inside = (path) => relative(plan.workspace, path) || '.';
  const mounts = Object.fromEntries(plan.mounts.map(({ path, kind }) => [inside(path), kind]));
  return { mounts, pins: plan.pins.map(inside), placeholders: plan.placeholders.map(({ path }) => inside(path)) };
}

test('a uniform tree takes one mount, and the folders above a hidden file are pinned', () => {
  const { mounts, pins, placeholders } = planned(HIDING, { 'a/b/.env': '', 'c/d/e': '' });
  expect(mounts).toMatchObject({ '.': 'writable', 'a/b/.env': 'masked' });
  expect(Object.keys(mounts).filter((path) => path.startsWith('c'))).toEqual([]);
  expect(pins).toEqual(expect.arrayContaining(['a', 'a/b']));
  expect(placeholders).toContain('.umwelt');
});

test('a workspace that is wholly hidden is still mounted, so that a private /tmp takes no writes for it', () => {
  expect(planned('', {}).mounts['.']).toBe('empty');
});

test('a pattern below one folder closes that folder alone', () => {
  const { mounts } = planned(`${OPEN} dir#/a file[name$=".lock"] { editable: false }`, { 'a/b': '' });
  expect(mounts).toMatchObject({ '.': 'writable', a: 'read-only', 'a/b': 'writable' });
});

test('a file cannot be swapped for a folder that holds protected paths', () => {
  expect(planned(OPEN, { '.claude': '' }).mounts['.claude']).toBe('writable');
});

test('every link on the way to a restricted file stays in place', () => {
  const tree = { 'a/.env': { link: '../b/step' }, 'b/step': { link: '../c/real' }, 'c/real': '' };
  expect(planned(HIDING, tree).mounts).toMatchObject({
    '.': 'writable',
    a: 'read-only',
    b: 'read-only',
    'c/real': 'masked',
  });
});

test('a folder that cannot be listed is hidden', () => {
  const unreadable = (disk) => {
    const list = disk.outlines.of.bind(disk.outlines);
    disk.outlines.of = (folder, cursor) => (folder.endsWith('/locked') ? undefined : list(folder, cursor));
  };
  expect(planned(HIDING, { 'locked/.env': '' }, {}, unreadable).mounts.locked).toBe('empty');
});

(process.platform === 'linux' ? test : test.skip)('a hidden file under a name that is not UTF-8 is left out', () => {
  const addFile = ({ names }) => {
    const folder = Buffer.concat([Buffer.from(`${names.workspace}/a/`), Buffer.from([0xff])]);
    mkdirSync(folder);
    writeFileSync(Buffer.concat([folder, Buffer.from('/.env')]), '');
  };
  const policy = policyOf(HIDING, { 'a/b': '' });
  addFile(Disk.open(policy));
  const { mounts } = planSandbox(Disk.open(policy));
  expect(mounts.filter(({ path }) => path.startsWith(`${policy.workspace}/a`)).map(({ kind }) => kind)).toEqual([
    'empty',
    'writable',
  ]);
});

describe('more hidden files than mounts', () => {
  const tree = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`many/${n}/.env`, '']));

  test('are refused, with the rule and the ways out', () => {
    expect(() => planned(HIDING, tree, { maxMounts: 100 })).toThrow('policy.umw:1');
  });

  test('go unprotected only with `--accept-weaker`, and self-protection still holds', () => {
    const { mounts } = planned(HIDING, tree, { maxMounts: 100, acceptWeaker: true });
    expect([mounts['many/0/.env'], mounts['policy.umw']]).toEqual([undefined, 'read-only']);
  });
});
