import { outputOf } from '../../src/system/internals';

const LAUNCH = {
  cwd: '/',
  env: { PATH: '/usr/bin:/bin', WORD: 'é b', UNSET: undefined },
  timeout: 5000,
  maxBuffer: 1000,
};
const shell = (script, more = {}) => outputOf('sh', ['-c', script], { ...LAUNCH, ...more });

describe.each(['there', 'withdrawn'])("with Node's handle %s", (state) => {
  beforeEach(() => {
    const binding = jest.spyOn(process as unknown as { binding(): unknown }, 'binding');
    if (state === 'withdrawn')
      binding.mockImplementation(() => {
        throw new Error('no such module');
      });
  });
  afterEach(() => jest.restoreAllMocks());

  test('a program gets its folder and variables, and no others, and no input', () => {
    expect(shell('pwd; echo "$WORD,$UNSET,$HOME"; cat; echo noise >&2')).toBe('/\né b,,\n');
  });

  test('there is no output unless it is whole', () => {
    expect([
      shell('echo a; exit 1'),
      shell('echo a; exec sleep 5', { timeout: 100 }),
      shell('head -c 2000 /dev/zero'),
      shell('echo a', { cwd: '/missing' }),
      shell('echo a\0b'),
      outputOf('missing', [], LAUNCH),
    ]).toEqual(Array(6).fill(undefined));
  });
});
