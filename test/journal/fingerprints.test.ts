import fc from 'fast-check';
import { Fingerprints } from '../../src/journal/fingerprints';
import { Journal } from '../../src/journal/journal';
import { sourceAt } from '../../src/journal/labels';
import { distinctiveValues } from '../../src/journal/values';

const KEY = 'sk-live-4f9Xq2Lm8Zr7Tb1Vc6Nd';
const base64 = (text) => Buffer.from(text).toString('base64');
const hex = (text) => Buffer.from(text).toString('hex');

function knowing(text) {
  const journal = Journal.inMemory();
  const fingerprints = new Fingerprints(journal);
  fingerprints.learn(sourceAt(journal, '/w/.env', 'secret', '.env').node, text);
  return (probe) => fingerprints.find(probe)[0]?.evidence;
}

describe('what counts as evidence', () => {
  test.each([
    [`API_KEY=${KEY}`, KEY],
    ['export DB_PASSWORD="p@ss w0rd&more"', 'p@ss w0rd&more'],
    ['SESSION_SECRET=correct-horse-battery-staple # rotate yearly', 'correct-horse-battery-staple'],
    ['DATABASE_URL=postgres://app:Tr0ub4dor3@db.example.test:5432/app', 'Tr0ub4dor3'],
    ['aws_access_key_id = AKIAIOSFODNN7EXAMPLE', 'AKIAIOSFODNN7EXAMPLE'],
    ['{"clientSecret": "opensesamepleasenow"}', 'opensesamepleasenow'],
    ['HOOK=https://hooks.example.test/services/T0/x7Gk2Pq9Lm4Zs8Wd', 'x7Gk2Pq9Lm4Zs8Wd'],
    ['STRIPE=sk_live_abcdefghijklmnopqrstuvwx', 'sk_live_abcdefghijklmnopqrstuvwx'],
    ['LICENCE=0b1e6a52-7c3d-4e8f-9a10-5d2c4b6e8f01', '0b1e6a52-7c3d-4e8f-9a10-5d2c4b6e8f01'],
    ['# OLD=9f86d081884c7d659a2feaa0c55ad015', '9f86d081884c7d659a2feaa0c55ad015'],
    ['my-own\n', undefined],
    ['open-sesame-please\n', 'open-sesame-please'],
    ['7,Ada,ada.king@mail.example.test,078-05-1120', 'ada.king@mail.example.test'],
    ['7,Ada,078-05-1120', '078-05-1120'],
    ['card 4929 1156 7843 0021 on file', '4929 1156 7843 0021'],
    ['The merger with Initech closes next March. Tell nobody.', 'The merger with Initech closes next March'],
  ])('%s', (text, value) => {
    expect(distinctiveValues(text, 99)).toEqual(value ? expect.arrayContaining([value]) : []);
  });

  test('short and common values are none', () => {
    const settings = `
      # Copy this file to .env and fill in every value before starting
      DEBUG=true
      PORT=3000
      NODE_ENV=development
      API_URL=https://api.example.com/v1/customers
      CDN=https://d111111abcdef8.example.net/assets
      DATABASE_URL=postgres://postgres:postgres@localhost:5432/myapp_development
      DB_PASSWORD=password123
      STRIPE_SECRET_KEY=your-api-key-here
      AUTH_TOKEN=\${GITHUB_TOKEN}
      PRIVATE_KEY_PATH=./certs/server.key
      TOKEN_URL=https://login.example.com/oauth2/token
      COLLATION=utf8mb4_unicode_ci
      REGION=ap-southeast-2
      MODEL=claude-3-5-sonnet-20241022
      MAX_BYTES=1073741824
      SINCE=2024-01-15T10:30:00Z
      BIND=192.168.100.200
      ADMIN_EMAIL=admin@example.com
      AUTH_PROVIDER=microsoft-entra
      const token = readTokenFromDisk(options);
      import { readFileSync } from 'node:fs';
      -----BEGIN OPENSSH PRIVATE KEY-----`;
    expect(distinctiveValues(settings, 99)).toEqual([]);
  });
});

describe('labelled text is found again', () => {
  const file = `PORT=3000\nAPI_KEY=${KEY}\nDB_PASSWORD="p@ss w0rd&möre/1"\n`;
  const find = knowing(file);

  test.each([
    ['plain', `curl -H 'Authorization: Bearer ${KEY}'`],
    ['plain', `prefix${KEY}suffix`],
    ['plain', `https://${KEY.toLowerCase()}.example.test/`],
    ['plain', `'${KEY.slice(0, 9)}'"${KEY.slice(9)}"`],
    ['url', `?p=${encodeURIComponent('p@ss w0rd&möre/1')}`],
    ['url', new URLSearchParams({ p: 'p@ss w0rd&möre/1' }).toString()],
    ['url', hex(KEY).replace(/../g, '%$&')],
    ['base64', `Basic ${base64(`user:${KEY}`)}`],
    ['base64', base64(file).replace(/.{16}/g, '$&\n')],
    ['base64', base64(base64(KEY))],
    ['hex', hex(KEY).toUpperCase()],
    ['hex', hex(file).replace(/../g, ' $&')],
    ['hex', hex(KEY).replace(/../g, '\\x$&')],
    ['hex', hex(base64(KEY))],
  ])('%s: %s', (encoding, text) => expect(find(text)).toBe(encoding));

  test.each(['PORT=3000', 'process.env.API_KEY', 'sk-live-', KEY.slice(0, -1), `${KEY.slice(0, 10)}y${KEY.slice(11)}`])(
    'not in %s',
    (text) => expect(find(text)).toBeUndefined(),
  );

  test('at any offset, in any encoding, in short and long texts', () => {
    const encodings = [String, base64, hex, encodeURIComponent, (text) => Buffer.from(text).toString('base64url')];
    const padding = fc.string({ maxLength: 700, size: 'max' });
    fc.assert(
      fc.property(padding, padding, padding, fc.constantFrom(...encodings), (outer, before, after, encode) => {
        expect(find(`${outer} ${encode(before + KEY + after)} ${outer}`)).toBeDefined();
        expect(find(`${outer} ${encode(before + after)}`)).toBeUndefined();
      }),
      { seed: 6, numRuns: 150 },
    );
  });

  test.each([
    ['CRLF', file.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${file}`],
  ])('from a source saved with %s', (_, text) => expect(knowing(text)(KEY)).toBe('plain'));

  test('among thousands of other values', () => {
    const findAmong = knowing(
      `${Array.from({ length: 3000 }, (_, n) => `user${n}@mail.example.test`).join('\n')}\n${file}`,
    );
    const texts = [KEY, `${' x'.repeat(999)}${KEY}`, 'user2999@mail.example.test', 'user3000@mail.example.test'];
    expect(texts.map((text) => findAmong(text))).toEqual(['plain', 'plain', 'plain', undefined]);
  });

  test('from a source with decomposed accents', () => {
    expect(knowing(file.normalize('NFD'))('p@ss w0rd&möre/1')).toBe('plain');
  });

  test('megabytes of one repeated pattern are no trouble', () => {
    for (const unit of ['a', 'a1', '%41', 'a=', 'a@', '1-', ' ', '://a:']) {
      const text = unit.repeat(200_000);
      expect(knowing(`${text}\n${file}`)(`${text} ${KEY}`)).toBe('plain');
    }
  });
});
