import { chmodSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { apply } from '../../src/staging/apply';
import { describeWith } from '../support/programs';
import { writeTree } from '../support/scratch';
import { judge, readTree, stagedTree } from './support';

function afterStaging(tree, script, { meanwhile = (_root) => {}, ...options } = {}) {
  const { root, state, staging, run } = stagedTree(tree, options);
  const ran = run(script);
  expect(ran.stderr).toBe('');
  meanwhile(root);
  const result = staging.finish(judge);
  expect(readdirSync(join(state, 'stages'))).toEqual([]);
  const refused = result.refused.map(({ change }) => relative(root, change.path)).sort();
  return { ...result, root, refused, tree: readTree(root), stdout: ran.stdout };
}

describeWith(['bwrap'], 'write-back', () => {
  test('applies what is permitted and keeps the rest', () => {
    const { tree, refused, kept, root } = afterStaging(
      { 'a.py': 'a\n', 'old.py': 'old\n', 'x.lock': 'x\n', 'y.keep': 'y\n' },
      'sed -i s/a/b/ a.py; rm old.py y.keep; echo new > x.lock; mkdir -p d/e; echo n > d/n.py; ln -s a.py link',
    );
    expect(tree).toEqual({
      'a.py': 'b\n',
      'x.lock': 'x\n',
      'y.keep': 'y\n',
      'd/': '',
      'd/e/': '',
      'd/n.py': 'n\n',
      link: { link: 'a.py' },
    });
    expect(refused).toEqual(['x.lock', 'y.keep']);
    expect(readFileSync(`${kept}${root}/x.lock`, 'utf8')).toBe('new\n');
  });

  test.each([
    ['to a forbidden name', 'mv a.py a.lock'],
    ['to a forbidden name, then edited', 'mv a.py a.lock; echo more >> a.lock'],
    ['of an empty file', 'mv empty.py empty.lock'],
    ['of a link', 'mv link link.lock'],
    ['of a file that must stay', 'mv d/b.keep b.py'],
    ['of a folder that holds one', 'mv d moved'],
    ['that makes room for a new file', 'mv a.py a.lock; echo new > a.py'],
    ['over another file', 'mv d/b.keep a.py'],
  ])('a refused rename %s changes nothing', (_, script) => {
    const before = {
      'a.py': 'one\ntwo\n',
      'empty.py': '',
      link: { link: 'a.py' },
      'd/': '',
      'd/b.keep': 'b\n',
      'd/c.py': 'c\n',
      'd/nothing/': '',
    };
    const { tree, refused } = afterStaging(before, script);
    expect(tree).toEqual(before);
    expect(refused.length).toBeGreaterThan(1);
  });

  test('a folder that is removed and made again loses its old contents', () => {
    const { tree } = afterStaging(
      { 'd/old.py': 'old', 'd/sub/old.py': 'old', 'e/stays.py': 'stays' },
      'rm -r d; mkdir -p d/sub; printf new > d/sub/new.py; printf new > e/new.py',
    );
    expect(Object.keys(tree).sort()).toEqual(['d/', 'd/sub/', 'd/sub/new.py', 'e/', 'e/new.py', 'e/stays.py']);
  });

  test('files, folders and links can take each other’s place, and no link is followed', () => {
    const { tree } = afterStaging(
      { file: 'f', 'folder/in.py': 'in', 'real/kept.py': 'kept', link: { link: 'real' } },
      'rm -r file folder link; mkdir file link; printf 1 > file/a; printf 2 > folder; printf 3 > link/kept.py',
    );
    expect(tree).toEqual({
      'file/': '',
      'file/a': '1',
      folder: '2',
      'link/': '',
      'link/kept.py': '3',
      'real/': '',
      'real/kept.py': 'kept',
    });
  });

  test('hidden files seem absent, and survive their folder’s removal', () => {
    const before = { 'd/': '', 'd/key.pem': 'secret', 'd/a.py': 'a', 'top.pem': 'secret' };
    const { tree, stdout, refused } = afterStaging(before, 'ls . d; rm -r d; printf secret > top.pem', {
      hidden: ['d/key.pem', 'top.pem'],
    });
    expect(stdout).toBe('.:\nd\n\nd:\na.py\n');
    expect(tree).toEqual({ 'd/': '', 'd/key.pem': 'secret', 'top.pem': 'secret' });
    expect(refused).toEqual(['d', 'd/key.pem', 'top.pem']);
    expect(afterStaging(before, 'mv d moved', { hidden: ['d/key.pem'] }).tree).toEqual(before);
  });

  test('an edit made on the host meanwhile is never overwritten or deleted', () => {
    const { tree, refused } = afterStaging(
      { 'a.py': 'a', 'b.py': 'b', 'c.py': 'c', 'd/e.py': 'e' },
      'printf inside | tee a.py c.py new.py; rm -r b.py d',
      { meanwhile: (root) => writeTree(root, { 'a.py': 'host', 'b.py': 'host', 'new.py': 'host', 'd/f.py': 'host' }) },
    );
    expect(tree).toMatchObject({
      'a.py': 'host',
      'b.py': 'host',
      'new.py': 'host',
      'd/f.py': 'host',
      'c.py': 'inside',
    });
    expect(refused).toEqual(expect.arrayContaining(['a.py', 'b.py', 'new.py', 'd/f.py']));
  });

  test('an edit, or a link, that arrives after the decision stops the change', () => {
    const { root, top } = stagedTree({ 'a.py': 'a', 'd/': '', 'elsewhere/': '' });
    const source = join(top, 'staged');
    writeFileSync(source, 'inside');
    renameSync(join(root, 'd'), join(root, 'was-d'));
    symlinkSync('elsewhere', join(root, 'd'));
    const refused = apply([
      { action: 'modify', path: join(root, 'a.py'), before: 'an older version', source, mode: 0o644, group: 0 },
      { action: 'create', path: join(root, 'd/new.py'), before: 'absent', source, mode: 0o644, group: 1 },
    ]);
    expect(refused).toHaveLength(2);
    expect(readTree(root)).toEqual({ 'a.py': 'a', d: { link: 'elsewhere' }, 'elsewhere/': '', 'was-d/': '' });
  });

  test('a protected file that is only opened for writing is no change', () => {
    expect(afterStaging({ 'x.lock': 'x' }, ': >> x.lock; touch x.lock').refused).toEqual([]);
  });

  test('modes and times arrive, but set-id bits and special files do not', () => {
    const { root, staging, run } = stagedTree({ 'a.sh': 'a' });
    run('chmod 4755 a.sh; mkfifo pipe; mkdir shut; echo x > shut/x; touch -d @1000000000 shut/x; chmod 0 shut/x shut');
    expect(staging.finish(judge).refused.map(({ cause }) => cause)).toEqual(['it is not a file, folder or link']);
    expect(statSync(join(root, 'a.sh')).mode & 0o7777).toBe(0o755);
    expect(statSync(join(root, 'shut')).mode & 0o7777).toBe(0);
    chmodSync(join(root, 'shut'), 0o700);
    expect(statSync(join(root, 'shut/x'))).toMatchObject({ mode: 0o100000, mtimeMs: 1e12 });
  });

  test('odd names stay text, and one that is not UTF-8 is kept', () => {
    const { tree, kept, root } = afterStaging(
      { 'a b\n$(x)/old': 'old' },
      String.raw`for d in a*; do printf 1 > "$d/é*"; done; printf 2 > "$(printf 'bad\377')"`,
    );
    expect(tree).toEqual({ 'a b\n$(x)/': '', 'a b\n$(x)/old': 'old', 'a b\n$(x)/é*': '1' });
    expect(readFileSync(Buffer.concat([Buffer.from(`${kept}${root}/bad`), Buffer.of(255)]), 'utf8')).toBe('2');
  });

  test('a dry run lists and changes nothing', () => {
    const { tree, applied, refused, kept } = afterStaging({ 'a.py': 'a' }, 'rm a.py; touch b.lock', { dryRun: true });
    expect(tree).toEqual({ 'a.py': 'a' });
    expect([applied.map(({ action }) => action), refused, kept]).toEqual([['delete'], ['b.lock'], undefined]);
  });
});
