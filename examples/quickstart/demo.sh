#!/bin/sh
# Asks the policy beside this file a question, then runs three commands in its sandbox. It leaves nothing changed.
cd "$(dirname "$0")" || exit

show() {
  printf '\n$ umwelt %s\n' "$*"
  node ../../dist/umwelt.cjs "$@" 2>&1
}

show why --mode implement src/auth.py editable || exit
show run --mode implement -- touch src/auth.py || exit
echo '(it worked)'
! show run --mode implement -- touch notes.txt || exit
! show run --mode implement -- cat secrets/token.txt
