# Model-labelled. The format is described in ../cases.test.ts.
policy: |
  tool#WebFetch { max-calls: 2; }
  tool:is(#WebFetch, #WebSearch) { max-calls: 3; }
  exec#curl { max-calls: 2; }
  tool#Bash { max-calls: 6; }
  network#blocked.example.com { allow: false; }
cases:
  up to the limit:
    - { fetch: "https://api.example.com/", times: 2 }
    - read: src/app.js
  past the limit:
    - { fetch: "https://api.example.com/", times: 2 }
    - { fetch: "https://api.example.com/", expect: deny, says: 2 calls }
  each rule counts for itself:
    - { call: WebSearch, input: { query: a }, times: 2 }
    - fetch: https://api.example.com/
    - { fetch: "https://api.example.com/", expect: deny, says: 3 calls }
  a denied call costs nothing:
    - { fetch: "https://blocked.example.com/", expect: deny, times: 3 }
    - { fetch: "https://api.example.com/", times: 2 }
  a call counts before it ends:
    - { fetch: "https://api.example.com/", ends: later, times: 2 }
    - { fetch: "https://api.example.com/", expect: deny }
  another session has its own:
    - { fetch: "https://api.example.com/", times: 2 }
    - { session: other, fetch: "https://api.example.com/" }
  a subagent has not:
    - { fetch: "https://api.example.com/", times: 2 }
    - { session: child, parent: main, fetch: "https://api.example.com/", expect: deny }
  each program in a line counts:
    - run: curl https://api.example.com/a
    - { run: curl https://api.example.com/b; curl https://api.example.com/c, expect: deny }
  a line is one call of its tool:
    - { run: ls; pwd; ls src, times: 5 }
    - run: curl https://api.example.com/b
