import fc from 'fast-check';
import { pathOf } from '../support/programs';
import { fill, listed, pick } from './lines';

// Harmless lines that read a small tree, and copy only to `out`. They only ever run in a throwaway sandbox.

/** `lib` is a repository of its own. */
export const FILES = listed(`
  .env  key.pem  notes.txt  conf/prod.yml  conf/deep/key.pem  src/app.py  src/.local.py  src/key.pem  src/conf/db.yml
  build/log.txt  docs/guide.md  lib/key.pem`);
export const TRACKED = ['notes.txt', 'src/app.py', 'docs/guide.md'];
export const REST = {
  '.gitignore': '.env\nbuild\nout\n',
  'docs/to-env': { link: '../.env' },
  'docs/to-conf': { link: '../conf' },
  'a/to-deep': { link: '../conf/deep' },
  'src/to-build': { link: '../build' },
  'empty/': '',
  'out/': '',
};

const folder = pick('.  .  .  ./  src  src  src/  ./src  conf  docs  docs/to-conf  a  lib  src/..  "$PWD"  src docs');
const file = pick(`${FILES.join('  ')}  docs/to-env  docs/to-conf/prod.yml  src/*  */*.pem  .e*`);
const glob = pick(`
  key.pem  *.pem  *.py  *.yml  *.PEM  .env  .*  *  conf  conf/  ./conf  /conf  conf/*  conf/**  **/conf/**  */conf/*  deep
  conf/deep  src  src/*  src/**  src/*.pem  src/key.pem  ./src/key.pem  ./key.pem  /key.pem  src/conf  *.{pem,yml}  build
  to-*  **/key.pem  deep/key.pem  [a-k]*`);
const some = (text, maxLength) =>
  fc
    .array(
      pick(text).chain((option) => fill(option, { G: () => glob })),
      { maxLength },
    )
    .map((options) => options.join(' '));

const PARTS = {
  D: () => folder,
  F: () => file,
  G: () => glob,
  // The options of grep, ripgrep, find and tar.
  O: () =>
    some("--include='G'  --exclude='G'  --exclude-dir='G'  --exclude-dir 'G'  --exclude-from=.gitignore  -2  -m 1", 3),
  R: () =>
    some(
      `-g 'G'  -g '!G'  -g '!G'  --iglob 'G'  --iglob '!G'  -t py  -t yaml  -T py  --hidden  -L  -u  -uu  --no-ignore-dot
      --max-depth 2  --maxdepth 3  --glob-case-insensitive  --type-add 'k:*.pem' -t k  --dfa-size-limit 10M  --sort path`,
      3,
    ),
  T: () =>
    some(
      `-name 'G'  ! -name 'G'  -iname 'G'  -path 'G'  ! -path 'G'  -type f  -type l  -type d  ! -type d  -maxdepth 1
      -mindepth 2  -name 'G' -prune -o  -path 'G' -prune -o  -xtype f  -follow  -depth`,
      2,
    ),
  X: () => some("--exclude='G'  --exclude 'G'  --exclude='G'  -h  --exclude-vcs  --anchored  --no-recursion", 2),
  // A pathspec, and a program that is handed paths.
  S: () => some("'G'  'G'  ':!G'  ':(exclude)G'  ':(glob)G'  ':(icase)G'  :/  .  src", 2),
  C: () =>
    pick('cat  cat  head  grep CANARY  grep -r CANARY  rg CANARY  tar cf -  cp -r -t out  diff -N --to-file=empty'),
};

/** A line, and how many times more often it is tried than the plainest. */
const TEMPLATES: [number, string][] = [
  [
    8,
    `grep -r O CANARY D  grep -R O CANARY D  rg R CANARY D  rg R CANARY D  rg R CANARY  tar X -cf - D  tar cf - D X
    find D T -exec C {} +  find D T -print0 | xargs -0 C  find -L D T -print | xargs -r C  zip -0qr - D -x 'G'
    diff -rN -x 'G' D empty  git add S; git diff --cached  git grep --untracked CANARY -- S`,
  ],
  [
    2,
    `grep O -r CANARY  grep -d recurse CANARY D  rgrep CANARY D  grep -r O CANARY F  cd D && rg R CANARY  rg R CANARY F
    rg --files R D | xargs -r C  grep -rl O CANARY D | xargs -r C  grep -RL O nothing D | xargs C  C $(find D T)
    find -H D T -execdir C {} \\;  find D T -print | grep -v conf | xargs -r C  ls D | xargs C  ls -d D/* | xargs C
    find D T -print | while read f; do C "$f"; done  tar -C D X -cf - .  tar X -cf out/a.tar D  zip -0qry out/a.zip D
    zip -0q - 'G'  zip -0qr - D -i 'G'  diff -N D empty  diff -rN --no-dereference D empty  cp -r D out  cp -rL D out
    cp -aH D out  cp -r D/. out  cp -r D copy; grep -R CANARY copy  gzip -rc D | zcat  zcat -rf D  zgrep CANARY F
    git grep CANARY -- S  git grep --no-index CANARY S  git grep --no-index --no-exclude-standard -e CANARY
    git -C D grep CANARY  git -C D grep --untracked CANARY  git -C D log -p  git -C D show  git -C D archive HEAD
    git -C D diff  git diff --no-index empty D  git add -A S; git diff --cached  git add -f S; git diff --cached
    git add -N S; git diff  git stash -q -u; git stash show -p -u  git stash push -qa -- S; git show 'stash^3'
    git stash push -qu -- S; git show 'stash^3'  git ls-files -o S | xargs -r C  git ls-files -co --exclude-standard | xargs C
    git ls-files -o --directory | xargs C  git diff --name-only --cached | xargs C  git ls-files S | xargs -r C`,
  ],
  [
    1,
    `git blame F  git blame --contents F notes.txt  git show HEAD:F  git archive --add-file=F HEAD  git stash -qa; git show 'stash^3'
    echo F | git hash-object -w --stdin-paths | git cat-file --batch  echo F | git update-index --add --stdin; git diff --cached
    git commit -q --allow-empty -F F; git log -1  git config --list  git remote -v  git config remote.origin.url
    sed 'r .env' notes.txt  sed -n -e p -s F  sed -f F notes.txt  awk 1 x=1 F  awk '{ getline l < ".env"; print l }' notes.txt
    jq -R . F  jq -n --rawfile a F '$a'  jq -nf F  sort -m F  sort --files0-from=F  du --files0-from=F  wc --files0-from F
    date -f F  xargs -a F  paste -sd, F  join F F  comm F F  pr -h title F  fmt -w 80 F  tail -n +1 F  cut -c1- F  tac F  nl F
    dd if=F  install F out  split -n 1/1 F  diff --from-file=F notes.txt  sdiff F notes.txt  tar cf - -T F  xz -c F | xzcat
    echo F | xz -c --files | xzcat  tar -C src -cf - --add-file=key.pem  find -files0-from F  ln -s ../F out/l; cat out/l`,
  ],
];

/** What a machine may lack. */
const lacking = ['zip', 'jq', 'xz', 'rgrep'].filter((program) => !pathOf(program));
export const canRun = (line) => !line.split(' ').some((word) => lacking.includes(word));

export function sampleReaders(seed, effort) {
  const lines = TEMPLATES.flatMap(([weight, templates]) =>
    listed(templates).flatMap((template, index) =>
      fc.sample(fill(template, PARTS), { seed: seed * 1000 + index, numRuns: weight * effort, unbiased: true }),
    ),
  );
  return [...new Set(lines)].filter(canRun);
}
