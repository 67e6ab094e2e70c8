import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import fc from 'fast-check';
import { openLoopbackProxy } from '../../src/network/access';
import { allowing, closeAll, closeLater, describeRequest, exchange, madeUpInternet, started } from './servers';

afterEach(closeAll);

const PUBLIC = '203.0.113.7';

/** Answers only once the client has stopped sending. */
function shouter() {
  return createTcpServer({ allowHalfOpen: true }, (socket) => {
    const chunks = [];
    socket.on('data', (chunk) => chunks.push(chunk)).on('end', () => socket.end(`${chunks.join('')}`.toUpperCase()));
  });
}

async function proxyWith({ judge = allowing('api.test'), ports = {}, records = {}, ...more } = {}) {
  const internet = madeUpInternet({
    records: { 'api.test': [PUBLIC], 'other.test': [PUBLIC], ...records },
    ports: { 80: await started(createServer(describeRequest)), 443: await started(shouter()), ...ports },
    ...more,
  });
  const refusals = [];
  const proxy = await openLoopbackProxy({ judge, surroundings: internet, onRefusal: (text) => refusals.push(text) });
  closeLater(proxy.close);
  const send = (bytes, options?) => exchange(proxy.proxyPort, bytes, options);
  return {
    internet,
    refusals,
    proxy,
    send,
    get: (url, headers = '') => send(`GET ${url} HTTP/1.1\r\nConnection: close\r\n${headers}\r\n`),
    tunnel: (authority, data = 'hello') => send(`CONNECT ${authority} HTTP/1.1\r\n\r\n${data}`, { end: true }),
  };
}

const bodyOf = (response) => JSON.parse(response.slice(response.indexOf('{'), response.lastIndexOf('}') + 1));

describe('plain HTTP', () => {
  test('reaches the judged site, whatever `Host` says, with the path untouched', async () => {
    const { get } = await proxyWith();
    const seen = bodyOf(
      await get('http://API.test./a/../%2e?q=1', 'Host: other.test\r\nProxy-Authorization: x\r\nA: b\r\n'),
    );
    expect(seen.url).toBe('/a/../%2e?q=1');
    expect(seen.headers).toEqual({ host: 'api.test', connection: 'close', a: 'b' });
  });

  test.each([
    ['Content-Length: 5\r\n\r\nhello'],
    ['Expect: 100-continue\r\nContent-Length: 5\r\n\r\nhello'],
    ['Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n'],
  ])('carries a body: %j', async (rest) => {
    const { send } = await proxyWith();
    for (const method of ['POST', 'DELETE']) {
      const seen = bodyOf(await send(`${method} http://api.test/ HTTP/1.1\r\nConnection: close\r\n${rest}`));
      expect(seen).toMatchObject({ method, body: 'hello' });
    }
  });

  test('each request on one connection is judged', async () => {
    const { send, internet } = await proxyWith();
    const answers = await send('GET http://api.test/ HTTP/1.1\r\n\r\nGET http://other.test/ HTTP/1.1\r\n\r\n');
    expect(answers.match(/HTTP\/1.1 \d+/g)).toEqual(['HTTP/1.1 200', 'HTTP/1.1 403']);
    expect(internet.dialled).toHaveLength(1);
  });

  test('a download that breaks off does not look complete', async () => {
    const broken = createTcpServer((socket) =>
      socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n')),
    );
    const { get } = await proxyWith({ ports: { 80: await started(broken) } });
    expect(await get('http://api.test/')).not.toMatch(/0\r\n\r\n$/);
  });

  test.each([
    '',
    'nonsense\r\n\r\n',
    'HTTP/1.1 099 Odd\r\n\r\n',
    'HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n',
  ])('a server that answers %j gives 502', async (answer) => {
    const odd = createTcpServer((socket) => socket.once('data', () => socket.end(answer)));
    const { get } = await proxyWith({ ports: { 80: await started(odd) } });
    expect(await get('http://api.test/')).toMatch(/^HTTP\/1.1 502 /);
  });
});

describe('tunnels', () => {
  test('carry early data, and the answer after the client has stopped sending', async () => {
    const { tunnel } = await proxyWith();
    expect(await tunnel('api.test:443')).toBe('HTTP/1.1 200 Connection established\r\n\r\nHELLO');
  });

  test('carry more than fits in any buffer, whole', async () => {
    const { tunnel } = await proxyWith();
    const answer = await tunnel('api.test:443', 'abcdefg'.repeat(2_000_000));
    expect(answer.endsWith(`\r\n${'ABCDEFG'.repeat(2_000_000)}`)).toBe(true);
  });

  test('end when the proxy is closed', async () => {
    const { proxy } = await proxyWith();
    const client = connect(proxy.proxyPort, '127.0.0.1');
    client.once('data', proxy.close).write('CONNECT api.test:443 HTTP/1.1\r\n\r\n');
    await new Promise((resolve) => client.on('close', resolve));
    expect(client.bytesRead).toBeGreaterThan(0);
  });
});

describe('refusals', () => {
  test('give the reason to the client, and once to the user, and look nothing up', async () => {
    const { tunnel, refusals, internet } = await proxyWith({ judge: () => 'no: règle\r\nX: y (policy.umw:3)' });
    await tunnel('other.test:443');
    const answer = await tunnel('other.test:443');
    expect(answer).toMatch(/^HTTP\/1.1 403 umwelt: no: r\?gle\?\?X: y \(policy.umw:3\)\r\nContent-Type/);
    expect(answer).toContain('\r\n\r\numwelt: no: règle');
    expect(refusals).toHaveLength(1);
    expect([internet.lookups, internet.dialled]).toEqual([[], []]);
  });

  test('the port counts', async () => {
    const { tunnel, get } = await proxyWith({ judge: allowing('api.test:80') });
    expect(await get('http://api.test/')).toMatch(/^HTTP\/1.1 200/);
    expect(await tunnel('api.test:443')).toMatch(/^HTTP\/1.1 403/);
  });

  test('a host that cannot be reached is not blamed on the policy', async () => {
    const { tunnel, refusals } = await proxyWith({ judge: allowing('api.test', 'gone.test') });
    expect(await tunnel('gone.test:443')).toMatch(/^HTTP\/1.1 502 umwelt: cannot reach `gone.test:443`: ENOTFOUND/);
    expect(await tunnel('api.test:444')).toMatch(/^HTTP\/1.1 502 .*ECONNREFUSED/);
    expect(refusals).toEqual([]);
  });

  test.each([
    '/',
    '*',
    'ftp://api.test/',
    'http://api.test:0/',
    'http://api.test:65536/',
    'http:///',
    `http://${'a'.repeat(300)}/`,
  ])('%s is a bad request', async (url) => {
    expect(await (await proxyWith()).get(url)).toMatch(/^HTTP\/1.1 400/);
  });

  test('connections past the limit are dropped', async () => {
    const { proxy, get } = await proxyWith();
    for (let count = 0; count < 1000; count++) await once(connect(proxy.proxyPort, '127.0.0.1'), 'connect');
    expect(await get('http://api.test/')).toBe('');
  });

  test('oversized headers are refused', async () => {
    const { get } = await proxyWith();
    expect(await get('http://api.test/', `A: ${'a'.repeat(20_000)}\r\n`)).toMatch(/^HTTP\/1.1 431/);
  });
});

describe('addresses', () => {
  const local = ['127.0.0.1', '127.8.9.1', '0.0.0.0', '::1', '::', '::ffff:127.0.0.1', '169.254.7.7', 'fe80::1%eth0'];

  test.each([...local, 'fd00:ec2::254', '192.168.7.7'])(
    'an allowed name that resolves to %s is refused',
    async (address) => {
      const { tunnel, internet } = await proxyWith({ records: { 'api.test': [address] }, own: ['192.168.7.7'] });
      expect(await tunnel('api.test:443')).toMatch(/^HTTP\/1.1 403 umwelt: `api.test` resolves to the local address/);
      expect(internet.dialled).toEqual([]);
    },
  );

  test('unless the policy names that address and port', async () => {
    const judge = allowing('api.test', 'localhost:443');
    const { tunnel } = await proxyWith({ judge, records: { 'api.test': ['127.0.0.1'] } });
    expect(await tunnel('api.test:443')).toMatch(/HELLO$/);
    expect(await tunnel('api.test:80')).toMatch(/^HTTP\/1.1 403/);
  });

  test('a name is resolved once, and only the addresses that passed are dialled', async () => {
    const answers = [['127.0.0.1', PUBLIC, '10.1.2.3'], ['127.0.0.1']];
    const { tunnel, internet } = await proxyWith({ records: { 'api.test': () => answers.shift() } });
    expect(await tunnel('api.test:443')).toMatch(/HELLO$/);
    expect(internet.lookups).toEqual(['api.test']);
    expect(internet.dialled).toEqual([{ addresses: [PUBLIC, '10.1.2.3'], port: 443 }]);
  });

  test.each(['127.1', '2130706433', '0x7f.0.0.1', '[::ffff:7f00:1]', 'LOCALHOST.', 'a.localhost'])(
    '%s is judged as localhost',
    async (host) => {
      expect(await (await proxyWith()).tunnel(`${host}:443`)).toContain('`localhost:443` is not allowed');
    },
  );
});

describe("the user's own proxy", () => {
  async function chained(env, more = {}) {
    const tunnels = [];
    const upstream = createServer(describeRequest).on('connect', ({ url, headers }, socket) => {
      tunnels.push({ url, login: headers['proxy-authorization'] });
      socket.end(url.endsWith(':443') ? 'HTTP/1.1 200 OK\r\n\r\nfrom upstream' : 'HTTP/1.1 407 No\r\n\r\n');
    });
    const records = { 'proxy.test': ['10.0.0.1'], 'rebound.test': ['127.0.0.1'] };
    return { tunnels, ...(await proxyWith({ env, records, ports: { 3128: await started(upstream) }, ...more })) };
  }
  const login = `Basic ${btoa('ana:p@ss')}`;

  test('carries tunnels and requests, with its password', async () => {
    const proxy = 'http://ana:p%40ss@proxy.test:3128';
    const { tunnel, tunnels, get } = await chained({ HTTPS_PROXY: proxy, http_proxy: proxy });
    expect(await tunnel('api.test:443')).toMatch(/200 Connection established\r\n\r\nfrom upstream$/);
    expect(tunnels).toEqual([{ url: 'api.test:443', login }]);
    const seen = bodyOf(await get('http://api.test/a'));
    expect(seen).toMatchObject({ url: 'http://api.test/a', headers: { 'proxy-authorization': login } });
    expect(await tunnel('api.test:22')).toMatch(/^HTTP\/1.1 502 umwelt: your proxy `proxy.test:3128` answered 407/);
  });

  test('gets only what the policy allows, names that only it can resolve included', async () => {
    const judge = allowing('rebound.test', 'intranet.test');
    const { tunnel, tunnels } = await chained({ all_proxy: 'proxy.test:3128' }, { judge });
    for (const host of ['other.test', 'rebound.test', 'intranet.test']) await tunnel(`${host}:443`);
    expect(tunnels.map(({ url }) => url)).toEqual(['intranet.test:443']);
  });

  test.each([
    ['api.test', 'api.test', true],
    ['x, .test', 'api.test', true],
    ['*.test:443', 'api.test', true],
    ['*', 'api.test', true],
    ['203.0.113.0/24', PUBLIC, true],
    ['', 'localhost', true],
    ['pi.test', 'api.test', false],
    ['api.test:80', 'api.test', false],
    ['10.0.0.0/8, 1.2.3.4/99, ::/0', PUBLIC, false],
  ])('no_proxy=%s for %s: direct is %s', async (no_proxy, host, direct) => {
    const { tunnel } = await chained({ https_proxy: 'proxy.test:3128', no_proxy }, { judge: allowing(host) });
    expect(await tunnel(`${host}:443`)).toMatch(direct ? /HELLO$/ : /from upstream$/);
  });

  test('one that cannot be used is not bypassed, and its password is not shown', async () => {
    const { tunnel, internet } = await chained({ https_proxy: 'socks5://ana:secret@proxy.test' });
    const answer = await tunnel('api.test:443');
    expect(answer).toMatch(/^HTTP\/1.1 502 umwelt: `https_proxy`/);
    expect(answer).not.toContain('secret');
    expect(internet.dialled).toEqual([]);
  });
});

test('fuzzed requests never crash it, hang it or reach anything but the allowed host', async () => {
  const sites = [];
  const site = createServer((request, response) => {
    sites.push(request.headers.host);
    request.resume().on('end', () => response.end());
  });
  const { send, get, internet } = await proxyWith({
    judge: allowing('api.test:80', 'api.test:443'),
    ports: { 80: await started(site) },
  });
  const pieces = ['api.test', 'other.test', '127.0.0.1', '[::1]', ':443', ':80', '%2e', '%00', 'ａ', 'xn--', '0x'];
  const noise = fc.oneof(
    fc.constantFrom(...pieces, ...'@#?/\\.:[] \t\r\n\0'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const junk = fc.array(noise, { maxLength: 2 }).map((parts) => parts.join(''));
  const mostly = (...usual) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 6 }, junk);
  const header = fc.constantFrom(
    ...['Host: other.test', 'Content-Length: 4', 'Content-Length: -1', 'Transfer-Encoding: chunked', 'Expect: x'],
    ...['Connection: upgrade, content-length', 'Upgrade: websocket', 'Trailer: x', 'A: \x7f\xff', ' folded'],
  );
  const request = fc
    .tuple(
      mostly('GET http://', 'POST http://', 'HEAD HTTP://', 'CONNECT '),
      mostly(''),
      mostly('api.test', 'api.test:443', 'api.test:80', 'other.test'),
      mostly('', '/'),
      mostly(' HTTP/1.1\r\n', ' HTTP/1.0\r\n'),
      fc.array(header, { maxLength: 3 }).map((lines) => lines.map((line) => `${line}\r\n`).join('')),
      mostly('\r\n', '\r\n0\r\n\r\n'),
    )
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(request, { minLength: 1, maxLength: 3 }), async (requests) => {
      expect(await send(requests.join(''), { linger: true })).toMatch(/^(HTTP\/1\.1 \d{3} |$)/);
    }),
    { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 600) },
  );
  expect(await get('http://api.test/')).toMatch(/^HTTP\/1.1 200/);
  expect(new Set(internet.lookups)).toEqual(new Set(['api.test']));
  expect(new Set(internet.dialled.map(({ addresses, port }) => `${addresses}:${port}`))).toEqual(
    new Set([`${PUBLIC}:80`, `${PUBLIC}:443`]),
  );
  expect(sites.length).toBeGreaterThan(10);
  expect(sites.filter((name) => name !== 'api.test')).toEqual([]);
});
