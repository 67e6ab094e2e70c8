import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { dirname, join } from 'node:path';
import { ISOLATING_ARGUMENTS, openNetwork } from '../../src/network/namespace';
import { describeWith, pathOf } from '../support/programs';
import { scratchFolder, writeTree } from '../support/scratch';
import {
  allowing,
  closeAll,
  closeLater,
  eventually,
  exchange,
  execute,
  freePort,
  madeUpInternet,
  started,
} from './servers';

afterEach(closeAll);

const ECHO = 'net.createServer((s) => s.pipe(s)).listen(+process.argv[1], process.argv[2])';
const GREETED =
  'net.connect(+process.argv[1], "localhost").on("error", (e) => console.log(e.code)).pipe(process.stdout)';

async function sandboxWith({ maker = 'bwrap', folder = scratchFolder(), ...options }) {
  const network = await openNetwork({
    judge: allowing(),
    localPorts: false,
    isolate: [pathOf(maker), ...ISOLATING_ARGUMENTS[maker]],
    nsenter: pathOf('nsenter'),
    surroundings: madeUpInternet({}),
    ...options,
  });
  closeLater(network.close);
  const box = [
    ...network.enter,
    ...'bwrap --unshare-user --unshare-pid --cap-drop ALL --die-with-parent --ro-bind / / --dev /dev'.split(' '),
    ...['--tmpfs', '/tmp', '--bind', folder, folder],
    ...network.files.flatMap(({ source, target }) => ['--ro-bind', source, target]),
  ];
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: folder, ...network.env };
  return {
    run: (command, more = {}) => execute([...box, ...command], { cwd: folder, env: { ...env, ...more } }),
    start: (command) => {
      const child = spawn(box[0], [...box.slice(1), ...command], { env, stdio: 'ignore' });
      closeLater(() => child.kill());
      return child;
    },
  };
}

describeWith(['bwrap', 'nsenter', 'openssl', 'curl', 'git', 'npm', 'python3'], 'real clients', () => {
  const folder = scratchFolder();
  const certificate = join(folder, 'cert.pem');
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: folder, stdio: 'pipe' });

  beforeAll(() => {
    writeTree(folder, {
      'site/hello': 'hello',
      'site/tiny': JSON.stringify({
        name: 'tiny',
        'dist-tags': { latest: '1.2.3' },
        versions: { '1.2.3': { name: 'tiny', version: '1.2.3' } },
      }),
      'site/simple/tiny/index.html': '<!DOCTYPE html><a href="/tiny-1.2.3-py3-none-any.whl">tiny</a>',
      'tiny-1.2.3.dist-info/METADATA': 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.2.3\n',
      'tiny-1.2.3.dist-info/WHEEL': 'Wheel-Version: 1.0\nTag: py3-none-any\n',
    });
    sh(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
          -subj /CN=api.test -addext subjectAltName=DNS:api.test,DNS:proxy.test
        python3 -m zipfile -c site/tiny-1.2.3-py3-none-any.whl tiny-1.2.3.dist-info
        git init -q site/repo && cd site/repo
        git -c user.name=Test -c user.email=test@example.test commit -q --allow-empty -m Start && git update-server-info`);
  });

  function serveSite(request, response) {
    const path = join(folder, 'site', request.url.split('?')[0].replace(/\/$/, '/index.html'));
    try {
      const type = path.endsWith('.html') ? 'text/html' : 'application/octet-stream';
      const body = readFileSync(path);
      response.writeHead(200, { 'Content-Type': type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  }

  async function siteSandbox() {
    const keys = { key: readFileSync(join(folder, 'key.pem')), cert: readFileSync(certificate) };
    const ports = {
      80: await started(createServer(serveSite)),
      443: await started(createSecureServer(keys, serveSite)),
    };
    const surroundings = madeUpInternet({
      records: { 'api.test': ['203.0.113.7'], 'misnamed.test': ['203.0.113.7'] },
      ports,
    });
    return sandboxWith({ folder, surroundings, judge: allowing('api.test', 'misnamed.test') });
  }

  const trust = {
    CURL_CA_BUNDLE: certificate,
    GIT_SSL_CAINFO: certificate,
    NODE_EXTRA_CA_CERTS: certificate,
    PIP_CERT: certificate,
    PIP_CONFIG_FILE: '/dev/null',
  };
  const fetching = (url) => [
    'node',
    '-e',
    'fetch(process.argv[1]).then((r) => r.text()).then(console.log, (e) => console.log(e.cause.message))',
    url,
  ];

  test.each([
    ['curl', ['curl', '-sS', 'http://api.test/hello', 'https://api.test/hello'], 'hellohello'],
    ['git', ['sh', '-c', 'git clone -q https://api.test/repo/.git /tmp/r && git -C /tmp/r log --format=%s'], 'Start'],
    [
      'npm',
      [
        'npm',
        'view',
        'tiny',
        'version',
        '--registry=https://api.test',
        '--no-update-notifier',
        '--fetch-retries=0',
        '--globalconfig=/dev/null',
      ],
      '1.2.3',
    ],
    [
      'pip',
      'python3 -m pip download tiny -d /tmp -i https://api.test/simple --disable-pip-version-check'.split(' '),
      'Successfully downloaded tiny',
    ],
    ['fetch', fetching('https://api.test/hello'), 'hello'],
    ['fetch without TLS', fetching('http://api.test/hello'), 'hello'],
  ])('%s works through the proxy', async (_name, command, output) => {
    const result = await (await siteSandbox()).run(command, trust);
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining(output) });
  });

  test('fetch still checks certificates, fails on a refusal, and reaches servers in the sandbox', async () => {
    const { run } = await siteSandbox();
    expect((await run(fetching('https://misnamed.test/'), trust)).stdout).toMatch(/does not match certificate/);
    expect((await run(fetching('https://other.test/'))).stdout).toMatch(/not allowed|cancelled|403/);
    const script = `const server = http.createServer((_, r) => r.end('own')).listen(0, async () => {
      console.log(await (await fetch('http://localhost:' + server.address().port)).text()); process.exit(); })`;
    expect((await run(['node', '-e', script])).stdout).toBe('own\n');
  });
});

for (const maker of ['bwrap', 'nsjail']) {
  const body = () => {
    const greeter = () => createTcpServer((socket) => socket.end('greetings'));

    test('has only a loopback, and it is not the host’s', async () => {
      const port = await started(greeter());
      const { run } = await sandboxWith({ maker, localPorts: true });
      expect((await run(['node', '-p', 'Object.keys(os.networkInterfaces()).join()'])).stdout).toBe('lo\n');
      expect((await run(['node', '-e', GREETED, `${port}`])).stdout).toBe('ECONNREFUSED\n');
    });

    test('an allowed port reaches a service on the host, even one that speaks first or starts late', async () => {
      const [early, late] = [await started(greeter()), await freePort()];
      const judge = allowing(`localhost:${early}`, `localhost:${late}`);
      const { run } = await sandboxWith({ maker, localPorts: true, judge });
      expect((await run(['node', '-e', GREETED, `${early}`])).stdout).toBe('greetings');
      await started(greeter(), late);
      await eventually(async () => (await run(['node', '-e', GREETED, `${late}`])).stdout === 'greetings');
    });

    test('the host reaches a server in the sandbox on an allowed port only, and gets the port back', async () => {
      const [allowed, other] = [await freePort(), await freePort()];
      const { start, run } = await sandboxWith({ maker, localPorts: true, judge: allowing(`localhost:${allowed}`) });
      start(['node', '-e', ECHO, `${other}`, '127.0.0.1']);
      await eventually(async () => (await run(['bash', '-c', `: </dev/tcp/127.0.0.1/${other}`])).status === 0);
      const server = start(['node', '-e', ECHO, `${allowed}`, '0.0.0.0']);
      expect(await eventually(() => exchange(allowed, 'ping', { end: true }))).toBe('ping');
      expect(await exchange(other, 'ping', { end: true })).toBe('');
      server.kill();
      await eventually(() => started(greeter(), allowed).catch(() => false));
    });
  };
  describeWith([maker, 'bwrap', 'nsenter'], `a namespace made by ${maker}`, body, { optional: maker === 'nsjail' });
}

test('a namespace that cannot be made is a failure with its cause', async () => {
  const options = { judge: allowing(), localPorts: false, nsenter: 'nsenter' };
  const isolate = ['/bin/sh', '-c', 'echo no namespaces here >&2'];
  await expect(openNetwork({ ...options, isolate })).rejects.toThrow(
    /cannot set up the sandbox's network: no namespaces/,
  );
  await expect(openNetwork({ ...options, isolate: ['/missing'] })).rejects.toThrow(/ENOENT/);
});
