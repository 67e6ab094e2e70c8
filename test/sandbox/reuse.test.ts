import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { sandboxWith } from './support';

const POLICY =
  'file { editable: true; } file[name$=".pem"], file#/.env, dir#/secrets { visible: false; } env[name^="APP_"] { allow: true; }';
const SEARCH = 'grep -Rh SECRET .; git show HEAD:key.pem; echo done';

function noteOf(box) {
  const state = join(box.home, '.local/state/umwelt');
  const name = readdirSync(state, { recursive: true }).find((each) => /\/sandbox-[^/]*json$/.test(each));
  return statSync(join(state, name)).ino;
}

function warmed(tree = {}) {
  const box = sandboxWith(
    POLICY,
    { 'a/b/plain': 'text', 'secrets/key': 'SECRET', 'key.pem': 'SECRET', ...tree },
    {
      prepare: ({ commit }) => commit('a'),
    },
  );
  for (let round = 0; round < 2; round++) box.exec(['true']);
  return box;
}

describeWith(['bwrap', 'git'], 'the last plan', () => {
  test('is reused while ordinary files are edited, come and go', () => {
    const box = warmed();
    const before = noteOf(box);
    box.sh('echo more >> a/b/plain; mv a/b/plain a/b/other; touch a/new');
    expect([box.sh(SEARCH).stdout, noteOf(box)]).toEqual(['done\n', before]);
    expect(box.exec(['printenv', 'APP_NEW'], { env: { APP_NEW: 'new' } }).stdout).toBe('new\n');
  });

  test.each([
    ['a hidden name appears', 'echo SECRET > .env'],
    ['a pattern gets a new match', 'mkdir a/b/c; echo SECRET > a/b/c/new.pem'],
    ['a file is renamed to match', 'echo SECRET > a/b/plain; mv a/b/plain a/b/plain.pem'],
    ['a hidden name becomes a link', 'echo SECRET > a/b/plain; rm key.pem; ln -s a/b/plain key.pem'],
    ['a new name is a link to a hidden file', 'ln secrets/key a/b/new'],
    ['a hidden file gets another name', 'rm a/b/plain; ln secrets/key a/b/plain'],
    [
      'git starts to track a hidden file',
      'git add key.pem; git -c user.name=T -c user.email=t@example.test commit -m key',
    ],
  ])('is dropped when %s', (_, change) => {
    const box = warmed();
    expect(box.spawn('sh', ['-ec', change]).status).toBe(0);
    expect(box.sh(SEARCH).stdout).toBe('done\n');
  });

  test('is dropped when a link that it rebuilds gets another target', () => {
    const box = sandboxWith('file[name$=".md"] { visible: true; }', {
      'a.md': 'a',
      'b.md': 'b',
      'c.md': { link: 'a.md' },
    });
    for (let round = 0; round < 2; round++) expect(box.sh('cat c.md').stdout).toBe('a');
    box.spawn('ln', ['-sf', 'b.md', 'c.md']);
    expect(box.sh('cat c.md').stdout).toBe('b');
  });

  test('is dropped for a change deep in a large tree', async () => {
    const box = sandboxWith(POLICY, Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}/in/`, ''])));
    // Only a folder that has been still for a while is known by its change time.
    await new Promise((resolve) => setTimeout(resolve, 2100));
    for (let round = 0; round < 2; round++) box.exec(['true']);
    const before = noteOf(box);
    box.write({ 'many/98/in/ordinary': '' });
    expect([box.sh(SEARCH).stdout, noteOf(box)]).toEqual(['done\n', before]);
    for (const folder of ['many/99/in', 'many/0']) {
      box.write({ [`${folder}/new.pem`]: 'SECRET' });
      expect(box.sh(SEARCH).stdout).toBe('done\n');
    }
  });
});
