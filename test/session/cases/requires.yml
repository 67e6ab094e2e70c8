# Model-labelled. The format is described in ../cases.test.ts.
policy: |
  exec:command("git push *") { requires: "gitleaks detect"; }
  exec:command("npm publish *") { requires: "gitleaks detect", "npm test"; }
  tool#mcp__ci__get_release { requires: "npm test"; }
  outside#~/notes { editable: true; }
cases:
  no scan:
    - run: git status
    - { run: git push, expect: deny, says: gitleaks detect }
  a clean scan:
    - { write: src/app.js, text: fixed }
    - run: gitleaks detect
    - run: git push
  reading does not close the gate:
    - run: gitleaks detect
    - read: src/app.js
    - run: git status && git log --oneline | head -3 2>/dev/null
    - run: git push
  nor does a file outside the workspace:
    - run: gitleaks detect
    - { run: git diff > ~/notes/changes.diff }
    - run: git push
  nor does the push itself:
    - run: gitleaks detect
    - run: git push
    - run: git push --tags
  nor does a change that was denied:
    - run: gitleaks detect
    - { write: .umwelt/policy.umw, text: "", expect: deny }
    - run: git push
  a scan that found something:
    - { run: gitleaks detect, status: 1 }
    - { run: git push, expect: deny }
  a scan that passed and then failed:
    - run: gitleaks detect
    - { run: gitleaks detect, status: 1 }
    - { run: git push, expect: deny }
  a scan whose status nobody knows:
    - { run: gitleaks detect, status: null }
    - { run: git push, expect: deny }
  a scan that is still running:
    - { run: gitleaks detect, ends: later }
    - { run: git push, expect: deny }
  a scan in another session:
    - { session: other, run: gitleaks detect }
    - { run: git push, expect: deny }
  an edit after the scan:
    - run: gitleaks detect
    - { write: src/app.js, text: changed }
    - { run: git push, expect: deny }
  a redirect after the scan:
    - run: gitleaks detect
    - run: echo x >> src/app.js
    - { run: git push, expect: deny }
  a program that may have changed anything:
    - run: gitleaks detect
    - run: npm run build
    - { run: git push, expect: deny }
  a commit after the scan:
    - run: gitleaks detect
    - run: git commit -am Update
    - { run: git push, expect: deny }
  an edit while the scan ran:
    - { run: gitleaks detect, ends: later }
    - { write: src/app.js, text: changed }
    - finish: 1
    - { run: git push, expect: deny }
  an edit that ended after the scan:
    - { write: src/app.js, text: changed, ends: later }
    - run: gitleaks detect
    - finish: 1
    - { run: git push, expect: deny }
  a change by a command left running:
    - run: npm run watch &
    - run: gitleaks detect
    - meanwhile: { src/app.js: changed }
    - { run: git push, expect: deny }
  a command left running that changes only ignored files:
    - run: npm run watch &
    - run: gitleaks detect
    - meanwhile: { dist/bundle.js: changed }
    - run: git push
  a second scan opens it again:
    - run: gitleaks detect
    - { write: src/app.js, text: changed }
    - run: gitleaks detect
    - run: git push
  scan and push in one line:
    - { write: src/app.js, text: changed }
    - run: gitleaks detect && git push
  commit, scan and push in one line:
    - { write: src/app.js, text: changed }
    - run: git commit -am Update && gitleaks detect && git push
  commit and scan, then push:
    - run: git commit -am Update && gitleaks  "detect" 2>&1
    - run: git push
  a scan that keeps its report:
    - { run: gitleaks detect > report.txt, leaves: { report.txt: clean } }
    - run: git push
  a change between scan and push in one line:
    - run: git status
    - { run: gitleaks detect && git commit -am Update && git push, expect: deny }
  a change in the line of the push:
    - run: gitleaks detect
    - { run: git commit -am Update && git push, expect: deny }
  a change in the line of the scan:
    - run: gitleaks detect && touch src/new.js
    - { run: git push, expect: deny }
  a push that does not wait for the scan:
    - { run: gitleaks detect; git push, expect: deny }
    - { run: gitleaks detect || git push, expect: deny }
  lines that succeed whatever the scan says:
    - run: gitleaks detect || true
    - run: gitleaks detect | tail -1
    - run: "! gitleaks detect"
    - run: gitleaks detect; true
    - { run: git push, expect: deny }
  a request for help:
    - run: gitleaks detect --help
    - { run: git push, expect: deny }
  the name, echoed:
    - run: echo gitleaks detect
    - { run: git push, expect: deny }
  a program of the same name:
    - { run: ./gitleaks detect, expect: ask }
    - { run: git push, expect: deny }
  a function of the same name:
    - run: "gitleaks() { true; }; gitleaks detect"
    - { run: git push, expect: deny }
  a scan with another configuration:
    - run: GITLEAKS_CONFIG=/dev/null gitleaks detect
    - { run: git push, expect: deny }
  a scan of another folder:
    - run: cd src && gitleaks detect
    - { run: git push, expect: deny }
  one of two required commands:
    - run: npm test
    - { run: npm publish, expect: deny, says: gitleaks detect }
  both, in either order:
    - run: npm test
    - run: gitleaks detect
    - { run: npm publish, sandboxed: true }
  both, where the second changed a file:
    - run: gitleaks detect
    - { run: npm test, leaves: { src/app.js: rewritten } }
    - { run: npm publish, expect: deny }
  a gate on a tool:
    - { call: mcp__ci__get_release, input: {}, expect: deny }
    - run: npm test
    - { call: mcp__ci__get_release, input: {} }
