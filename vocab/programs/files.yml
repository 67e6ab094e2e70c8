# Programs that list, copy, change and pack files. docs/catalogue.md explains the keys.

# Names and sizes are never hidden.
ls:
  classes: read-only
  flags: -r --reverse, -d --directory, -R --recursive, -a --all, -A --almost-all
  prints: listing
stat, du, df, exa, eza, lsattr, namei: { classes: read-only }
tree:
  classes: read-only
  options:
    text: -L, -I, -P, -H, -T, --charset, --filelimit, --sort, --timefmt
    write: -o output
  flags: --fromfile
  when:
    fromfile: { operands: read... }
basename: { classes: read-only, prints: basename }
dirname: { classes: read-only, prints: dirname }
realpath: { classes: read-only, flags: "--relative-to, --relative-base, -s --strip --no-symlinks", prints: real-path }
readlink:
  classes: read-only
  flags: -f -e -m --canonicalize
  when:
    canonicalize: { prints: real-path }
find, gfind: { classes: read-only, style: none, operands: find... }
fd, fdfind:
  classes: read-only
  style: exact
  flags: -H --hidden, -I --no-ignore, -u --unrestricted, -L --follow, -g --glob, -F --fixed-strings, -i --ignore-case, -0 --print0
  options:
    text: -e --extension, -t --type, -c --color, -j --threads
    exclude-tree: -E --exclude
    max-depth: -d --max-depth
    chdir: --base-directory
    on-found...: -x --exec, -X --exec-batch
  operands: fd...
  recursive: true
  skips: dotfiles ignored
  when:
    follow: { follows: true }
    hidden: { skips: ignored }
    no-ignore, unrestricted: { skips: [] }

mkdir:
  flags: -p --parents, -v --verbose
  options:
    text: -m --mode
  operands: folder...
touch:
  options:
    text: -d --date, -t, -r --reference
  operands: change...
mktemp:
  flags: -d --directory, -u --dry-run, -t
  options:
    into: -p tmpdir
    into?: --tmpdir
    suffix: --suffix
  prints: temporary
mkfifo:
  options:
    text: -m --mode
  operands: change...
truncate:
  options:
    text: -s --size, -r --reference
  operands: change...
tee:
  flags: -a --append
  operands: write...
  prints: input
  when:
    append: { operands: change... }
sponge: { like: tee }
dd:
  options:
    load: if=
    change: of=
    text: bs=, count=, skip=, seek=, conv=, status=
rm:
  flags: -r -R --recursive, -f --force, -d --dir, -i --interactive, -v --verbose, --no-preserve-root
  operands: delete...
  when:
    recursive: { recursive: true, classes: destructive }
rmdir: { flags: -p --parents, operands: empty-folder... }
unlink: { operands: delete... }
rimraf, trash, trash-put: { classes: destructive, local: true, recursive: true, operands: delete... }
shred:
  classes: destructive
  flags: -u --remove, -f --force, -z --zero
  options:
    text: -n --iterations, -s --size
  operands: change...
  when:
    remove: { operands: consume... }
cp:
  flags: >-
    -r -R --recursive, -a --archive, -L --dereference, -P --no-dereference, -f --force, -l --link, -s --symbolic-link,
    -T --no-target-directory, --parents, -b --backup, -n --no-clobber, --preserve, --reflink, --remove-destination
  options:
    into: -t --target-directory
    suffix: -S --suffix
  operands: copy...
  when:
    archive: { implies: recursive }
    recursive: { recursive: true }
    dereference: { follows: true }
mv:
  flags: -f --force, -n --no-clobber, -T --no-target-directory, -b --backup
  options:
    into: -t --target-directory
    suffix: -S --suffix
  operands: move...
ln, link:
  flags: -s --symbolic, -f --force, -r --relative, -n -h --no-dereference, -T --no-target-directory, -b --backup
  options:
    into: -t --target-directory
    suffix: -S --suffix
  implies: link
  operands: link...
install:
  flags: -d --directory, -T --no-target-directory, -b --backup
  options:
    text: -m --mode, -o --owner, -g --group
    into: -t --target-directory
    suffix: -S --suffix
    launcher: --strip-program
  operands: copy...
  when:
    directory: { operands: folder... }
chmod:
  flags: -R --recursive, -r -w -x -X -s -t mode, -f --silent, -v --verbose
  options:
    text: --reference
  operands: text change...
  when:
    recursive: { recursive: true }
    mode, reference: { operands: change... }
chown, chgrp:
  flags: -R --recursive, -L follow
  options:
    text: --reference, --from
  operands: text change...
  when:
    recursive: { recursive: true }
    follow: { follows: true }
    reference: { operands: change... }
split, csplit:
  options:
    text: -l --lines, -b --bytes, -n --number, -a --suffix-length, -C --line-bytes, -t --separator
    prefix: -f --prefix
    launcher: --filter
    hazard: --additional-suffix
  operands: split...
rename: { unknown: write code, operands: mention... }
patch:
  flags: --dry-run
  options:
    load: -i --input
    chdir: -d --directory
    write: -o --output, -r --reject-file
    text: -p --strip, -F --fuzz
  operands: edit read
  unknown: write
  when:
    dry-run: { operands: read..., unknown: read }
apply_patch, applypatch: { style: none, operands: patch, stdin: patch }

tar, gtar, bsdtar:
  style: tar
  classes: read-only
  flags: >-
    -c --create, -x --extract --get, -t --list, -r --append, -u --update, -A --concatenate --catenate, --delete,
    -d --diff --compare, -O --to-stdout, -h --dereference, --remove-files, --force-local, -z --gzip, -v --verbose,
    --checkpoint, --exclude-vcs, --anchored --no-wildcards --no-wildcards-match-slash reinclude
  options:
    archive: -f --file
    base: -C --directory
    exclude-member: --exclude
    list: -T --files-from, --add-file
    load: -X --exclude-from
    change: -g --listed-incremental, --index-file, --volno-file
    launcher: -I --use-compress-program, --to-command, -F --info-script --new-volume-script, --rsh-command, --rmt-command
    hazard: --checkpoint-action
    text: >-
      -b --blocking-factor, -H --format, -K --starting-file, -L --tape-length, -N --newer, -V --label, --mode, --mtime,
      --owner, --group, --sort, --strip-components, --transform --xform
  recursive: true
  operands: tar...
  when:
    dereference: { follows: true }
zip:
  flags: >-
    -r --recurse-paths, -R --recurse-patterns, -m --move, -y --symlinks, -@ --names-stdin,
    -nw --no-wild -ws --wild-stop-dirs reinclude
  options:
    exclude-path...: -x --exclude
    text...: -i --include
    text: -P --password, -n --suffixes, -t, -Z
    launcher: -TT --unzip-command
    write: -O --out --output-file
  operands: zip...
  follows: true
  when:
    recurse-paths: { recursive: true }
    symlinks: { follows: false }
    recurse-patterns, names-stdin: { unknown: read }
unzip:
  classes: read-only
  flags: -l -Z -v list, -t test, -p -c pipe
  options:
    into: -d
    text: -P
  operands: unzip...
gzip, pigz:
  classes: read-only
  flags: -c --stdout --to-stdout, -d --decompress --uncompress, -k --keep, -l --list, -t --test, -r --recursive, -f --force
  options:
    suffix: -S --suffix
  operands: gzip...
  when:
    recursive: { recursive: true }
    stdout, force: { follows: true }
gunzip: { like: gzip, implies: decompress }
zcat: { like: gzip, implies: decompress stdout }
bzip2: { like: gzip, operands: bzip2... }
bunzip2: { like: bzip2, implies: decompress }
bzcat: { like: bzip2, implies: decompress stdout }
xz:
  like: gzip
  flags: --files --files0
  operands: xz...
  when:
    files: { unknown: read write delete }
xzcat: { like: xz, implies: decompress stdout }
unxz: { like: xz, implies: decompress }
zstd:
  like: gzip
  operands: zstd...
  options:
    write: -o stdout
    list: --filelist
zstdcat: { like: zstd, implies: decompress stdout }
7z, 7za, cpio, ar, unrar: { operands: mention..., unknown: read write }
