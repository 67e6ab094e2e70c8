import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { sandboxContext } from '../../compilers/sandbox';
import { judgeOf, networkFor } from '../../src/sandbox/network';
import { sandboxWith, USERS } from '../sandbox/support';
import { policyOf } from '../support/policy';
import { describeWith } from '../support/programs';
import { workspaceWith } from '../support/workspace';
import { closeAll, closeLater, eventually, exchange, execute, freePort, started } from './servers';

afterEach(closeAll);

const scopeOf = (text) => policyOf(text).under(sandboxContext({}));

describe('the judge', () => {
  const scope = () =>
    scopeOf(`@justification "Stay home.";
      network[host$=".ok.test"], network[port=443] { allow: true; }
      network#bad.ok.test { allow: false; justification: "It is\\1b  bad."; }
      network#maybe.test { allow: ask; }
      network#forum.ok.test { label: untrusted; }`);

  test.each([
    ['a.ok.test', 80, undefined],
    ['bad.ok.test', 80, 'policy.umw:3 denies `bad.ok.test:80`: It is\\u{1b} bad.'],
    ['other.test', 80, 'no rule in policy.umw allows `other.test:80`: Stay home.'],
    ['localhost', 443, 'no rule in policy.umw allows `localhost:443`: Stay home.'],
    ['maybe.test', 80, expect.stringMatching(/^policy.umw:4 wants approval for `maybe.test:80`/)],
  ])('%s:%d', (host, port, reason) => {
    expect(judgeOf(scope())(host, port)).toEqual(reason);
  });

  test('an approval lifts `ask` and nothing else', () => {
    const judge = judgeOf(scope(), { approved: [{ host: 'maybe.test', port: 80 }, { host: 'bad.ok.test' }] });
    expect([judge('maybe.test', 80), judge('maybe.test', 81), judge('bad.ok.test', 80)].map(Boolean)).toEqual([
      false,
      true,
      true,
    ]);
  });

  test('a host with a withheld label is refused', () => {
    expect(judgeOf(scope(), { withheldLabels: ['untrusted'] })('forum.ok.test', 80)).toContain('labelled `untrusted`');
  });
});

test.each([
  ['', undefined],
  ['network { allow: true; }', undefined],
  ['network#a.test { allow: true; }', { others: false, exceptions: [] }],
  ['network#localhost:80, network#a.test:81 { allow: true; }', { others: false, exceptions: [80] }],
  [
    'network#localhost[port^="6552"] { allow: true; }',
    { others: false, exceptions: [6552, 65520, 65521, 65522, 65523, 65524, 65525, 65526, 65527, 65528, 65529] },
  ],
  ['network { allow: true; } network#localhost:22 { allow: false; }', { others: true, exceptions: [22] }],
])('the proxy starts only if it is needed: %s', async (text, localPorts) => {
  const network = await networkFor(scopeOf(text), { backend: () => ({ name: 'seatbelt' }), onRefusal: () => {} });
  network?.close();
  expect(network?.localPorts).toEqual(localPorts);
});

describeWith(['bwrap', 'nsenter', 'curl', 'openssl'], 'a site that the proxy itself reaches over TLS', () => {
  test('must show a certificate that the user trusts', async () => {
    const make =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=localhost';
    const keys = workspaceWith();
    keys.spawn('openssl', make.split(' '));
    const port = await started(
      createSecureServer({ key: keys.read('key'), cert: keys.read('cert') }, (_, response) => response.end('secured')),
    );
    const box = sandboxWith(`file { visible: true; } network#localhost:${port} { allow: true; }`, {});
    // Some clients send an https address to the proxy whole, and ask for no tunnel.
    const curl = [
      ...box.launcher,
      'curl',
      '-s',
      '--noproxy',
      '',
      '--request-target',
      `https://localhost:${port}/`,
      `http://localhost:${port}`,
    ];
    const answer = async (env) => (await execute(curl, { cwd: box.root, env: { ...box.env, ...env } })).stdout;
    expect(await answer({ NODE_EXTRA_CA_CERTS: join(keys.root, 'cert') })).toBe('secured');
    expect(await answer({})).toMatch(/^umwelt: the request failed: DEPTH_ZERO_SELF_SIGNED_CERT/);
  });
});

for (const backend of ['bwrap', 'nsjail']) {
  const body = () => {
    const options = { flags: ['--backend', backend], user: USERS.at(-1) };
    const sandbox = (rules) => sandboxWith(`file { visible: true; }\n${rules}`, {}, options);

    test('reaches allowed ports, and names the rule for the rest', async () => {
      const site = () => started(createServer((_, response) => response.end('hello ')));
      const [open, shut] = [await site(), await site()];
      const box = sandbox(`network#localhost:${open} { allow: true; }\nnetwork#localhost:${shut} { allow: false; }`);
      const line = `curl -s http://localhost:${open}; curl -s http://localhost:${shut} || echo no
        node -e 'fetch("http://proxied.localhost:${open}").then((r) => r.text()).then(console.log)'
        curl -s --noproxy '' --proxytunnel http://localhost:${shut}`;
      const { stdout, stderr } = await execute([...box.launcher, 'sh', '-c', line], {
        cwd: box.root,
        env: box.env,
        ...box.ids,
      });
      expect(stdout).toBe('hello no\nhello \n');
      expect(stderr).toContain(`umwelt: .umwelt/policy.umw:3 denies \`localhost:${shut}\``);
    });

    test('lets the host reach a dev server', async () => {
      const port = await freePort();
      const server = `http.createServer((_, r) => r.end("page")).listen(${port}, "localhost", () => console.log("up"))`;
      const { child, ended } = await sandbox(`network#localhost:${port} { allow: true; }`).start(
        `exec node -e '${server}'`,
      );
      closeLater(() => child.kill());
      expect(await eventually(() => exchange(port, 'GET / HTTP/1.0\r\n\r\n'))).toMatch(/page$/);
      child.kill();
      await ended;
    });
  };
  describeWith([backend, 'nsenter', 'curl'], `\`run --backend ${backend}\``, body, { optional: backend === 'nsjail' });
}
