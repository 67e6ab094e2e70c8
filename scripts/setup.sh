#!/bin/sh
# Installs what umwelt needs, and builds it. With --tests, also the programs that the tests drive.
set -eu
cd "$(dirname "$0")/.."

packages='bubblewrap git'
[ "${1-}" != --tests ] ||
  packages="$packages bsdutils chromium curl fish neovim openssl python3-pip python3-venv ripgrep socat sqlite3 util-linux zsh"

if command -v apt-get >/dev/null; then
  missing=
  for package in $packages; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
  fi
elif [ "$(uname)" = Linux ]; then
  echo "install these with your package manager, if you lack them: $packages" >&2
fi

npm ci
