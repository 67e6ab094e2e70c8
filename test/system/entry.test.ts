import { lstatSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { unobservedEntryAt } from '../../src/system/entry';
import { scratchFolder, writeTree } from '../support/scratch';

const top = writeTree(scratchFolder(), { 'é/file': 'text', old: '', link: { link: 'é' }, dangling: { link: 'none' } });
utimesSync(join(top, 'old'), new Date(-1500), new Date(-1500));

const facts = (entry) => [
  ...['dev', 'mode', 'nlink', 'uid', 'ino', 'size', 'mtimeMs', 'ctimeMs'].map((field) => entry[field]),
  ...['isFile', 'isDirectory', 'isSymbolicLink'].map((method) => entry[method]()),
];

test('entries say what Node says, however many were read since', () => {
  const paths = [...['é', 'é/file', 'old', 'link', 'link/', 'dangling'].map((name) => join(top, name)), '/dev/null'];
  expect(paths.map(unobservedEntryAt).map(facts)).toEqual(paths.map((path) => facts(lstatSync(path))));
});

test.each(['none', 'é/file/below', 'dangling/', 'old\0more', 'x'.repeat(300)])('nothing is at %j', (name) => {
  expect(unobservedEntryAt(join(top, name))).toBeUndefined();
});
