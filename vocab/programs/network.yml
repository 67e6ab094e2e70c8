# Network clients, and the tools of services. docs/catalogue.md explains the keys.

curl:
  flags: >-
    -O --remote-name, --remote-name-all, -J --remote-header-name, -g --globoff, -L --location, -s --silent, -S --show-error,
    -f --fail, -k --insecure, -I --head, -i --include, -v --verbose, -G --get, -n --netrc, -V --version, --compressed,
    --create-dirs, --ssl, --tlsv1, --http2, --path-as-is, -: --next
  options:
    curl: --url
    download: -o --output
    into: --output-dir
    write: -D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr, --libcurl, --etag-save, --hsts, --alt-svc
    upload: -T --upload-file
    data: -d --data, --data-ascii, --data-binary, --json, -H --header, --proxy-header
    named-data: --data-urlencode, --url-query, --variable
    form: -F --form
    cookies: -b --cookie
    write-out: -w --write-out
    certificate: -E --cert, --proxy-cert
    load: --key, --cacert, --netrc-file, --etag-compare, --proxy-key, --crlfile, --pubkey
    url: -x --proxy, --preproxy, --socks4, --socks4a, --socks5, --socks5-hostname, --proxy1.0, --doh-url, --dns-servers
    reroute: --resolve, --connect-to, --unix-socket, --abstract-unix-socket
    config: -K --config
    hazard: --expand-url, --expand-data, --expand-output, --engine
    text: >-
      -X --request, -A --user-agent, -e --referer, -u --user, -U --proxy-user, -m --max-time, -r --range, -C --continue-at,
      -z --time-cond, -Y --speed-limit, -y --speed-time, -Q --quote, -P --ftp-port, -t --telnet-option, --data-raw,
      --form-string, --connect-timeout, --retry, --retry-delay, --retry-max-time, --max-redirs, --max-filesize,
      --limit-rate, --noproxy, --proto, --proto-redir, --proto-default, --oauth2-bearer, --aws-sigv4, --interface, --capath,
      --ciphers, --cert-type, --key-type, --pass, --tls-max, --keepalive-time, --request-target, --parallel-max, --rate
  operands: curl...
  when:
    remote-header-name: { unknown: write }
    netrc: { always: { load: ~/.netrc } }
wget:
  flags: >-
    -r --recursive, -m --mirror, -p --page-requisites, -H --span-hosts, -x --force-directories, --content-disposition,
    --trust-server-names, --spider, -q --quiet, -V --version
  options:
    write: -O --output-document, -o --output-file, --save-cookies, --warc-file
    change: -a --append-output
    into: -P --directory-prefix
    load: --post-file, --body-file, --load-cookies, --certificate, --private-key, --ca-certificate
    config: -i --input-file, --config
    hazard: -e --execute
    launcher: --use-askpass
    text: >-
      -t --tries, -T --timeout, -w --wait, -U --user-agent, -l --level, -A --accept, -R --reject, -n, --header, --method,
      --post-data, --body-data, --user, --password, --referer
  operands: wget...
  when:
    recursive, mirror, page-requisites, force-directories, content-disposition, trust-server-names: { unknown: write }
    span-hosts: { unknown: write connect }
http, https, xh, aria2c, lynx, w3m, ftp, sftp, socat, nmap: { operands: mention..., unknown: connect, opaque: true }
nc, ncat, netcat, telnet:
  flags: -l --listen
  options:
    text: -w --wait, -p --source-port, -s --source, -q, -i
    launcher: -e --exec, -c --sh-exec
    write: -o --output
    url: -x --proxy
    reroute: -U --unixsock
  operands: socket...
ping, ping6, traceroute, host, nslookup, whois:
  options:
    text: -c, -i, -W, -w, -t, -s, -m, -p
  operands: host...
dig: { operands: mention..., unknown: connect }
ssh:
  ordered: true
  options:
    port: -p
    load: -i
    host: -J
    hazard: -F, -o
    write: -E
    reroute: -L, -R, -D, -W
    text: -l, -b, -c, -m, -S, -O, -B, -e, -I, -Q, -w
  operands: host text...
scp:
  flags: -r recursive
  options:
    load: -i
    host: -J
    hazard: -F, -o
    launcher: -S, -D
    text: -P, -l, -c
  operands: sync...
  follows: true
  when:
    recursive: { recursive: true }
rsync:
  style: exact
  flags: >-
    -a --archive, -r --recursive, -L --copy-links --copy-unsafe-links, -k --copy-dirlinks, -R --relative, -b --backup,
    --delete --del --delete-before --delete-during --delete-after --delete-delay --delete-excluded, --remove-source-files
  options:
    exclude-tree: --exclude
    load: --exclude-from, --password-file
    list: --files-from
    launcher: -e --rsh
    write: --log-file, --write-batch, --only-write-batch
    hazard: --backup-dir, --link-dest, --copy-dest, --read-batch, -T --temp-dir, --partial-dir
    suffix: --suffix
    text:
      - --include --include-from -f --filter reinclude
      - --chmod, --chown, --port, --timeout, --bwlimit, --max-size, --min-size, --rsync-path, --info
  operands: sync...
  when:
    archive, recursive: { recursive: true }
    copy-links, copy-dirlinks: { follows: true }
    delete: { classes: destructive }
ssh-keygen:
  options:
    edit: -f
    text: -t, -b, -C, -N, -P
  opaque: true
openssl:
  style: words
  options:
    load: -in, -key, -inkey, -signkey, -CA, -CAkey, -CAfile, -cert, -config, -kfile
    write: -out, -keyout
    host: -connect, -proxy
    hazard: -engine, -provider
  operands: mention...
gpg, age, sops:
  options:
    write: -o --output
  operands: mention...
  opaque: true

gh:
  style: exact
  always: { url: "https://api.github.com" }
  options:
    github-repo: -R --repo
    host: --hostname
    load: -F --body-file --notes-file
    text: >-
      -t --title, -b --body, -B --base, -H --head, -l --label, -L --limit, -q --jq, -S --search, -A --author, --json,
      --template, --state, --assignee, --reviewer, --milestone, --notes, --branch, --workflow
  operands: mention...
  commands:
    status, search, browse, help, version: { classes: read-only }
    api:
      options:
        named-field: -F --field
        text: -f --raw-field, -X --method, -H --header, -p --preview
        load: --input
      operands: endpoint
      when:
        field, raw-field, method, input: { classes: publish }
    pr:
      operands: mention...
      classes: publish
      commands:
        list ls, view, status, diff, checks: { classes: read-only }
        checkout co: { unknown: write, always: { url: "https://api.github.com", git-write: index } }
        create new: { classes: publish, always: { url: "https://api.github.com", git-history: HEAD } }
        merge, close, reopen, comment, edit, review, ready: { classes: publish }
    issue, label, workflow, project, cache, variable, secret, ssh-key, gpg-key, ruleset:
      operands: mention...
      classes: publish
      options:
        load: --env-file
      commands:
        list ls, view, status: { classes: read-only }
        delete: { classes: publish destructive }
    run, release, gist, repo:
      operands: mention...
      classes: publish
      commands:
        list ls, view, watch: { classes: read-only }
        delete: { classes: publish destructive }
        download, clone, fork, sync: { unknown: write }
    auth:
      unknown: operation
      commands:
        status: { classes: read-only }
    alias, extension ext, config, codespace: { unknown: program }

docker, podman, nerdctl:
  style: exact
  own-options: true
  options:
    text: -c --context, -l --log-level, --config
    reroute: -H --host
  classes: privileged
  opaque: true
  operands: mention...
  commands:
    ps, images, logs, inspect, version, info, top, stats, history, port: { classes: read-only, opaque: false }
    push, login: { classes: publish, outlet: true, unknown: connect }
    pull: { classes: install, unknown: connect }
    rm, rmi, kill: { classes: destructive, flags: -f --force }
    # A container reaches whatever is mounted in it, and the network.
    run, create, exec, cp, build, buildx:
      { classes: privileged, flags: "-v --volume, --privileged", operands: mention..., unknown: operation }
    system, volume, image, container, network, builder:
      classes: privileged
      operands: mention...
      commands:
        ls list, inspect, df: { classes: read-only, opaque: false }
        prune, rm remove: { classes: destructive, flags: "-f --force, -a --all" }
        push: { classes: publish, outlet: true, unknown: connect }
        run, create, exec, cp, build: { classes: privileged, operands: mention..., unknown: operation }
    compose: &compose
      classes: privileged
      opaque: true
      options:
        load: -f --file, --env-file
        text: -p --project-name, --profile, --project-directory
      operands: mention...
      commands:
        ps, ls, version: { classes: read-only, opaque: false }
        logs: { classes: read-only, opaque: false, flags: -f --follow }
        down, rm: { classes: destructive, flags: "-v --volumes, -f --force" }
        push: { classes: publish, outlet: true, unknown: connect }
docker-compose: *compose
kubectl, oc, helm:
  style: exact
  options:
    text: -n --namespace, --context, --kube-context, --cluster, --user, -o --output, -l --selector, -c --container
    load: --kubeconfig
    mention: -f --filename --values
    url: -s --server
  operands: mention...
  opaque: true
  unknown: connect
  commands:
    get, describe, logs, top, explain, version, list, status, diff: { operands: mention..., unknown: connect }
    delete, drain, uninstall: { classes: destructive, operands: mention..., unknown: connect }
    apply, create, replace, patch, edit, scale, rollout, set, install, upgrade, rollback, push:
      { classes: publish, operands: mention..., unknown: connect }
    template, lint: { operands: mention... }
terraform, tofu, pulumi, cdk:
  style: words
  options:
    chdir: -chdir -C --cwd
  operands: mention...
  opaque: true
  unknown: connect
  commands:
    fmt, validate, version: { operands: mention... }
    apply, up, deploy, import: { classes: publish, operands: mention..., unknown: connect }
    destroy: { classes: publish destructive, unknown: connect }
aws, gcloud, gsutil, az, glab, rclone, heroku, doctl:
  { style: exact, operands: mention..., opaque: true, outlet: true, unknown: connect }
vercel, netlify, wrangler, fly, flyctl, firebase, serverless:
  { style: exact, classes: publish, operands: mention..., opaque: true, outlet: true, unknown: connect }
psql, mysql, mariadb, mongosh, redis-cli, pg_dump:
  { classes: interpreter, style: exact, operands: mention..., unknown: code connect }
sqlite3, duckdb: { classes: interpreter, style: words, operands: mention..., unknown: code }
open, xdg-open: { operands: mention..., unknown: operation }
