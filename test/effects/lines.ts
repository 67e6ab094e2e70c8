import fc from 'fast-check';

// Harmless shell lines over a small tree. They only ever run in a throwaway sandbox.

export const TREE = {
  'a.txt': 'one\ntwo\n',
  'b.txt': 'three\n',
  'c.log': 'a.txt\n',
  '.dot': 'four\n',
  'my file': 'five\n',
  'd/e.txt': 'six\n',
  'd/f.log': 'seven\n',
  'd/g/h.txt': 'eight\n',
  'd/up': { link: '..' },
  'empty/': '',
  'to-a': { link: 'a.txt' },
  'to-g': { link: 'd/g' },
};

export const listed = (text) => text.trim().split(/\s*\n\s*|\s{2,}/);
export const pick = (text) => fc.constantFrom(...listed(text));

const folder = pick(`d  d/g  empty  to-g  d/  to-g/  .  new  new/deep  d/up  "$dir"  d/g/..  to-g/..  missing  ./d`);
const path = pick(`
  a.txt  b.txt  c.log  .dot  "my file"  my\\ file  d/e.txt  e.txt  h.txt  d/g/h.txt  to-a  to-g/h.txt  d/up/b.txt  x  y.txt
  new/z  *.txt  d/*  d/*/*  ?.log  [ab].txt  {a,b}.txt  x{1..3}  d/{e.txt,g}  .d*  */e.txt  $f  "$f"  "$f.bak"  \${f%.*}.md
  "$dir/x"  $dir/*.txt  "$PWD/x"  $(echo b.txt)  "$(basename d/e.txt)"  $(cat c.log)  x$$  n$((1+1))  "\${list[@]}"  \${g:-x}
  'a'.t"x"t  $'b\\x2etxt'  $(ls *.log)  $(find d -name '*.txt')  "$1"  ~/x  d  empty  to-g  new  $_`);

/** Each `P` is a path, and each `D` a folder. */
const SIMPLE = `
  echo hi > P  echo hi >> P  : > P  echo hi 2> P  echo hi &> P  cat P > P  echo hi | tee P P  echo hi | tee -a P
  touch P  touch P P  rm P  rm -f P P  rm -rf P  rm -r D  rmdir D  unlink P  mkdir D  mkdir -p D  mkdir -p D/sub
  cp P P  cp P D  cp -r D D  cp -a D P  cp -t D P  cp -rT D D  cp -b P P  cp -rL d/g D  cp --parents P D
  mv P P  mv P D  mv D D  mv -t D P  mv -T D D  mv -b P P  ln -s P P  ln -sf D P  ln -sfn D P  ln P P  install P P
  sed -i s/e/E/ P  sed -i.bak 1d P  sed -n 'w out' P  sed 's/e/E/w out' P  sort -o P P  uniq P P  truncate -s 1 P
  awk '{print > "out"}' P  dd if=a.txt of=P  chmod 700 P  chmod -R go-r D  gzip P  split -l1 P  tar cf P D
  find D -name '*.txt' -delete  find D -type f -exec rm {} +  find D -maxdepth 1 -name '*.log' -exec sed -i 1d {} \\;
  find D -name g -prune -o -type f -print | xargs -r truncate -s0  find D -type d -name g -exec rm -r {} +
  find D ! -name '*.log' -type f -delete  find -L to-g -type f -delete  echo P | xargs touch  echo P | xargs -I@ cp a.txt @
  find D -type f | grep -E '\\.(txt|md)$' | xargs -r rm  find D -type f | grep -v g/ | xargs -r rm  find D -regex '.*/[eh].*' -delete
  grep -rl e D | grep -v '^d/g' | xargs -r rm  grep -rn e D | cut -d: -f1 | xargs -r truncate -s0  echo $(find D -type f) | grep log | xargs -r rm
  sed -i "$(grep -n e P | cut -d: -f1)d" P  sed -n -e 1p -e 'w out' P  awk '{print | "cat > out"}' P
  grep -rl e D | xargs -r rm  ls *.txt | head -1 | xargs rm  mktemp -p D
  cd D  cd D  cd ..  cd -  cd -P D  pushd D  popd  f=P  f=P  dir=D  g=P  f+=x  unset g  list=(P P)  list+=(P)  set -- P P  shift
  export f=P  read f <<< P  local f=P  true  false  test -e P  [[ -d D ]]  exit  break  continue  return  fn P  shopt -s dotglob
  f=P touch "$f"  env -C D touch x  timeout 5 rm P  command rm P  eval 'touch P'  sh -c 'rm "$0"' P  trap 'touch x' EXIT`;

/** Each `C` is a command. */
const COMPOUND = `
  C; C  C; C  C; C; C  C && C  C || C  C && C || C  { C; } | { C; }  ( C )  { C; } > P  ! { C; }  { C; } & wait
  if C; then C; else C; fi  if C; then C; fi  for f in P P; do C; done  for dir in D D; do C; C; done
  for i in 1 2; do C; done  i=0; while [ $i -lt 2 ]; do i=$((i+1)); C; done  case P in *.txt) C;; *) C;; esac
  fn() { C; }; C; fn P  echo "$( C )"  f=$( C )  find d -type f | while read f; do C; done  cat <( C ); wait`;

/** Puts something of each part in place of the capital letter that names it. */
export function fill(template, parts) {
  const pieces = template.split(new RegExp(`(?<![\\w-])([${Object.keys(parts).join('')}])(?!\\w)`));
  return fc
    .tuple(...pieces.map((piece, index) => (index % 2 ? parts[piece]() : fc.constant(piece))))
    .map((all) => all.join(''));
}

const filled = (templates, parts) => pick(templates).chain((template) => fill(template, parts));

function command(depth) {
  const parts = { P: () => path, D: () => folder, C: () => command(depth - 1) };
  const simple = filled(SIMPLE, parts);
  return depth === 0
    ? simple
    : fc.oneof({ arbitrary: simple, weight: 1 }, { arbitrary: filled(COMPOUND, parts), weight: 2 });
}

export function sampleLines(seed, count) {
  const line = fc
    .tuple(command(1), command(2))
    .map((all) => `f=a.txt dir=d g= list=(b.txt); set -- c.log; ${all.join('; ')}`);
  return fc.sample(line, { seed, numRuns: count });
}
