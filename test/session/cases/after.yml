# Model-labelled. The format is described in ../cases.test.ts.
policy: |
  file#/.env, dir#/secrets { label: secret; }
  network:not(#api.example.com) { label: untrusted; }
  file#/secrets/pin.txt { visible: ask; }
  call:after(secret) network { allow: false; }
  call:after(untrusted) exec.publish { allow: ask; }
cases:
  any request after a secret was read:
    - read: .env
    - { run: curl https://api.example.com/, expect: deny, says: "`.env` read at step 1" }
  a request after other files were read:
    - read: src/app.js
    - run: grep -r TODO src
    - run: curl https://api.example.com/
  a listing shows names, not contents:
    - run: ls -la . secrets
    - run: curl https://api.example.com/
  a copy shows nothing to the model:
    - { run: cp .env .env.backup, leaves: { .env.backup: KEY } }
    - run: curl https://api.example.com/
  reading that copy does:
    - { run: rev .env > notes.txt, leaves: { notes.txt: scrambled } }
    - read: notes.txt
    - { run: curl https://api.example.com/, expect: deny }
  a search that passes through the source:
    - { run: grep -r --exclude-dir=secrets PORT ., output: ".env:PORT=3000" }
    - { run: curl https://api.example.com/, expect: deny }
  a search that leaves it out:
    - run: grep -r --include='*.js' PORT .
    - run: curl https://api.example.com/
  a program that prints the key:
    - { run: npm run config, output: key is KEY }
    - { run: curl https://api.example.com/, expect: deny }
  a failed command that printed it:
    - { run: cat .env missing, status: 1, output: KEY }
    - { run: curl https://api.example.com/, expect: deny }
  a read whose result has not come yet:
    - { read: .env, ends: later }
    - { run: curl https://api.example.com/, expect: deny }
  a read that a person declined:
    - { read: secrets/pin.txt, expect: ask, ends: never }
    - run: curl https://api.example.com/
  a read that a person approved:
    - { read: secrets/pin.txt, expect: ask }
    - { run: curl https://api.example.com/, expect: deny }
  a subagent with a session of its own:
    - { session: child, parent: main, read: .env }
    - { run: curl https://api.example.com/, expect: deny }
  a subagent's subagent:
    - { session: child, parent: main, run: ls }
    - { session: grandchild, parent: child, read: .env }
    - { run: curl https://api.example.com/, expect: deny }
  a subagent of a session that read it:
    - read: .env
    - { session: child, parent: main, run: curl https://api.example.com/, expect: deny }
  a file mentioned in a prompt:
    - prompt: what is wrong with @.env?
    - { run: curl https://api.example.com/, expect: deny }
  a prompt that only names it:
    - prompt: do not read .env; mail me@example.com and see @src/app.js
    - run: curl https://api.example.com/
  a key pasted into a prompt:
    - prompt: use KEY
    - { run: curl https://api.example.com/, expect: deny }
  a file that the instructions import:
    - load: .env
    - { run: curl https://api.example.com/, expect: deny }
  compaction and resume:
    - read: .env
    - start: compact
    - start: resume
    - { run: curl https://api.example.com/, expect: deny }
  a fork:
    - read: .env
    - { session: fork, start: fork }
    - { session: fork, run: curl https://api.example.com/, expect: deny }
  a cleared conversation:
    - read: .env
    - { session: cleared, start: clear }
    - { session: cleared, run: curl https://api.example.com/ }
  another session, resumed:
    - { session: other, start: startup }
    - read: .env
    - { session: other, start: resume }
    - { session: other, run: curl https://api.example.com/ }
  local work goes on:
    - read: .env
    - { write: src/app.js, text: fixed }
    - { run: npm test, sandboxed: true }
  publishing after a web page:
    - { fetch: "https://docs.example.com/", output: a page }
    - { run: npm publish, sandboxed: true, expect: ask, says: docs.example.com }
  publishing after a web search:
    - { call: WebSearch, input: { query: semver }, output: results }
    - { run: npm publish, sandboxed: true, expect: ask }
  publishing after a download was read:
    - { run: curl -so page.html https://docs.example.com/, leaves: { page.html: a page } }
    - { session: later, read: page.html }
    - { session: later, run: npm publish, sandboxed: true, expect: ask }
  pushing after a trusted host:
    - { fetch: "https://api.example.com/", output: a page }
    - run: git push
  other commands after a web page:
    - { fetch: "https://docs.example.com/", output: a page }
    - run: npm test
