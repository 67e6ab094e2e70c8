# Programs that read, search and filter text. docs/catalogue.md explains the keys.

cat: { classes: read-only, operands: read..., prints: input }
rev, cksum, sum, tsort, zipinfo, readelf, nm, size, ldd, more, pdfinfo: { classes: read-only, operands: read... }
tac:
  classes: read-only
  options:
    text: -s --separator
  operands: read...
head, tail:
  classes: read-only
  flags: -f -F --follow, -q --quiet, -v --verbose, -z --zero-terminated
  options:
    text: -n --lines, -c --bytes, -s --sleep-interval, --pid
  operands: read...
  prints: lines
  when:
    bytes: { prints: unknown }
less:
  classes: read-only
  options:
    write: -o -O --log-file
    text: -p --pattern, -x --tabs
  operands: read...
bat, batcat:
  classes: read-only
  options:
    text: -l --language, -r --line-range, -H --highlight-line, --style, --theme, --color, --paging
    launcher: --pager
  operands: read...
wc:
  classes: read-only
  flags: -l --lines, -w --words, -c --bytes, -m --chars
  options:
    list: --files0-from
  operands: read...
  prints: totals
nl:
  classes: read-only
  options:
    text: -b --body-numbering, -n --number-format, -s --number-separator, -w --number-width, -v, -i, -d, -f, -h, -l
  operands: read...
cut:
  classes: read-only
  options:
    text: -b --bytes, -c --characters, -d --delimiter, -f --fields, --output-delimiter
  operands: read...
  prints: field
paste:
  classes: read-only
  options:
    text: -d --delimiters
  operands: read...
join:
  classes: read-only
  options:
    text: -1, -2, -j, -a, -v, -e, -o, -t
  operands: read...
fold, fmt, pr:
  classes: read-only
  options:
    text: -w --width
  operands: read...
expand, unexpand:
  classes: read-only
  options:
    text: -t --tabs
  operands: read...
column:
  classes: read-only
  options:
    text: -s --separator, -o --output-separator, -c --output-width, -N --table-columns
  operands: read...
comm, objdump: { classes: read-only, operands: read... }
strings:
  classes: read-only
  options:
    text: -n --bytes, -t --radix, -e --encoding
  operands: read...
od:
  classes: read-only
  options:
    text: -A --address-radix, -j --skip-bytes, -N --read-bytes, -t --format
  operands: read...
hexdump, hd:
  classes: read-only
  options:
    text: -n --length, -s --skip, -e --format
    load: -f --format-file
  operands: read...
xxd:
  classes: read-only
  style: words
  options:
    text: -l -len, -s -seek, -c -cols, -g -groupsize, -o -offset, -n -name
  operands: read write
base64, base32, basenc:
  classes: read-only
  options:
    text: -w --wrap
    write: -o --output
  operands: read...
md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum, shasum, md5:
  classes: read-only
  flags: -c --check
  options:
    text: -a --algorithm
  operands: read...
file:
  classes: read-only
  options:
    list: -f --files-from
    load: -m --magic-file
    text: -F --separator, -e --exclude
  operands: read...
iconv:
  classes: read-only
  options:
    text: -f --from-code, -t --to-code
    write: -o --output
  operands: read...
dos2unix, unix2dos: { operands: edit... }
sort:
  classes: read-only
  flags: -r --reverse, -n --numeric-sort, -u --unique, -c --check
  options:
    text: -k --key, -t --field-separator, -S --buffer-size, --parallel, --sort, --batch-size
    write: -o --output
    folder: -T --temporary-directory
    list: --files0-from
    load: --random-source
    launcher: --compress-program
  operands: read...
  prints: lines
uniq:
  classes: read-only
  flags: -c --count
  options:
    text: -f --skip-fields, -s --skip-chars, -w --check-chars
  operands: read write
  prints: lines
  when:
    count: { prints: unknown }
shuf:
  classes: read-only
  flags: -e --echo
  options:
    text: -n --head-count, -i --input-range
    write: -o --output
    load: --random-source
  operands: read...
  when:
    echo: { operands: text... }
tr: { classes: read-only, prints: digits }
cmp:
  classes: read-only
  options:
    text: -n --bytes, -i --ignore-initial
  operands: read read text...
diff, colordiff, sdiff, diff3:
  classes: read-only
  flags: -r --recursive, -q --brief, -u --unified, -N --new-file, --no-dereference, --color
  options:
    text: -U, -C, -W --width, -I --ignore-matching-lines, -F --show-function-line, -L --label, -D --ifdef
    exclude-name: -x --exclude
    load: -X --exclude-from
    compare: --from-file, --to-file
    write: -o --output
    launcher: --diff-program
  operands: compare...
  follows: true
  when:
    recursive: { recursive: true }
    no-dereference: { follows: false }

grep, zgrep, ggrep:
  classes: read-only
  flags: >-
    -r --recursive, -R --dereference-recursive, -l --files-with-matches, -L --files-without-match, -c --count,
    -i --ignore-case, -v --invert-match, -n --line-number, -o --only-matching, -H --with-filename, -b --byte-offset,
    -q --quiet, -E --extended-regexp, -F --fixed-strings, -P --perl-regexp, -w --word-regexp, -Z --null, --color --colour,
    --binary, -h --no-filename, -s --no-messages, -x --line-regexp, -a --text, -I, --line-buffered
  options:
    text: >-
      -e --regexp, -A --after-context, -B --before-context, -C --context, -m --max-count, -d --directories, -D --devices,
      --label, --binary-files, --group-separator
    load: -f --file
    exclude-list: --exclude-from
    include: --include
    exclude: --exclude
    exclude-folder: --exclude-dir
  operands: text read...
  prints: matches
  when:
    regexp, file: { operands: read... }
    dereference-recursive: { implies: recursive, follows: true }
    recursive, directories: { recursive: true, default: . }
    after-context, before-context, context, null, label: { prints: unknown }
    count: { prints: count }
    files-with-matches, files-without-match: { prints: paths }
egrep, zegrep: { like: grep, implies: extended-regexp }
fgrep, zfgrep: { like: grep, implies: fixed-strings }
rgrep: { like: grep, implies: recursive }
rg:
  classes: read-only
  style: exact
  flags: >-
    -L --follow, -. --hidden, -u --unrestricted, -l --files-with-matches, --files-without-match, --files, --type-list,
    --no-ignore --no-ignore-vcs --no-ignore-parent --no-ignore-global --no-ignore-exclude, --glob-case-insensitive,
    -c --count, -i --ignore-case, -n --line-number, -V --version, -H --with-filename, -I --no-filename, --no-heading,
    -v --invert-match, -o --only-matching, -F --fixed-strings, -w --word-regexp, -S --smart-case
  implies: extended-regexp
  options:
    text: >-
      -e --regexp, -A --after-context, -B --before-context, -C --context, -m --max-count, -M --max-columns, -r --replace,
      -T --type-not, -j --threads, -E --encoding, --max-filesize, --type-add, --type-clear, --color,
      --colors, --sort, --sortr, --engine, --pre-glob, --context-separator, --path-separator, --dfa-size-limit,
      --regex-size-limit, --field-context-separator, --field-match-separator, --hyperlink-format
    load: -f --file, --ignore-file
    glob: -g --glob
    glob-any-case: --iglob
    file-type: -t --type
    max-depth: -d --max-depth --maxdepth
    launcher: --pre, --hostname-bin
  operands: text search...
  recursive: true
  skips: dotfiles ignored
  prints: matches
  when:
    after-context, before-context, context, replace, max-columns, path-separator, field-match-separator, hyperlink-format:
      { prints: unknown }
    count: { prints: count }
    regexp, file: { operands: search... }
    follow: { follows: true }
    hidden: { skips: ignored }
    no-ignore, unrestricted, ignore-file: { skips: [] }
    files-with-matches, files-without-match: { prints: paths }
    files, type-list: { operands: names..., prints: paths }
ag, ack:
  classes: read-only
  style: exact
  flags: -f --follow
  options:
    text: -A, -B, -C, -m --max-count, -G --file-search-regex, --ignore, --ignore-dir, --depth
    launcher: --pager
  operands: text search...
  recursive: true
  when:
    follow: { follows: true }

sed, gsed:
  classes: read-only
  flags: -n --quiet --silent, -E -r --regexp-extended, -s --separate, -z --null-data, --sandbox, --follow-symlinks
  options:
    script: -f --file
    suffix?: -i -I --in-place
    text: -e --expression, -l --line-length
  operands: sed read...
  when:
    expression: { always: { sed-expressions: "-" } }
    expression, file: { operands: read... }
    in-place: { operands: sed-in-place... }
sd:
  flags: -p --preview
  options:
    text: -f --flags, -n --max-replacements
  operands: text text edit...
  when:
    preview: { operands: text text read... }
awk, gawk, mawk, nawk:
  classes: read-only
  ordered: true
  flags: -S --sandbox
  options:
    text: -F --field-separator, -v --assign
    awk: -e --source
    script: -f --file, -E --exec
    awk-library: -i --include
    hazard: -l --load, -W
    hazard?: -o --pretty-print, -p --profile, -d --dump-variables, -D --debug
  operands: awk awk-input...
  when:
    source, file, exec: { operands: awk-input... }
jq, gojq, jaq:
  classes: read-only
  style: exact
  flags: --args --jsonargs, -f --from-file, -r --raw-output, -n --null-input, -c --compact-output, -s --slurp
  options:
    text text: --arg, --argjson
    text load: --slurpfile, --rawfile, --argfile
    text: --indent, -L
  operands: jq read...
  when:
    from-file: { operands: read... }
    args: { operands: jq mention... }
yq:
  classes: read-only
  style: exact
  flags: -i --inplace --in-place
  options:
    text: -o --output-format, -p --input-format, -I --indent
    load: --from-file
    hazard: -s --split-exp
  operands: yq...
xmllint:
  classes: read-only
  style: words
  options:
    text: --xpath, --encode
    write: -o --output
    load: --schema
  operands: read...
vi, vim, nvim, ex, ed, nano, emacs: { operands: edit..., unknown: code }

date:
  classes: read-only
  options:
    text: -d --date, -r --reference, -s --set, -v
    text?: -I --iso-8601
    load: -f --file
  prints: date
  when:
    set: { classes: privileged }
seq:
  classes: read-only
  options:
    text: -f --format, -s --separator
  prints: numbers
  when:
    format, separator: { prints: unknown }
nproc: { classes: read-only, prints: number }
id, whoami, uname, arch, hostname: { classes: read-only, prints: word }
sleep: { classes: read-only, prints: nothing }
expr, bc, yes, cal, tput, clear, tty, locale, groups, uptime, free, ps, pgrep, top, lsof, ss, netstat, getconf, uuidgen:
  { classes: read-only }
man:
  classes: read-only
  options:
    launcher: -P --pager
    launcher?: -H --html
  operands: mention...
printenv: { classes: read-only, operands: variable..., default: "*" }
envsubst: { classes: read-only, always: { variable: "*" } }
kill: { style: none }
pkill, killall: { classes: destructive }
