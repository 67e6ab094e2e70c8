import { readJournal } from '../../src/guard/session/entry';
import { GRANTS, sessionWith } from './support';

const hooked = (declarations, more = '', options = {}) =>
  sessionWith(`${GRANTS} ${more} hook[event="after-change"] { ${declarations} }`, {}, options);
const EDIT = { write: 'src/app.js', text: 'changed' };

describe('after-change commands', () => {
  test('run in order after a change, and say nothing when they pass', async () => {
    const session = hooked('run: "echo one >> hooks.log", "echo two >> hooks.log";');
    expect((await session.play(EDIT)).feedback).toBeUndefined();
    expect(session.read('hooks.log')).toBe('one\ntwo\n');
    expect(readJournal(session.root).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
      'Write succeeded',
      'Bash succeeded',
      'Bash succeeded',
    ]);
  });

  test('send a failure back to the agent, as text', async () => {
    const { feedback } = await hooked(String.raw`run: "printf 'app.js:1 bad\\a\\n' >&2; exit 3";`).play(EDIT);
    expect(feedback).toMatch(/\(\.umwelt\/policy\.umw:\d\) failed with status 3:\napp\.js:1 bad\\u\{7\}$/);
  });

  test.each([
    ['a read', { read: 'src/app.js' }, false],
    ['a program that changed nothing', { run: 'npm test' }, false],
    ['a program that changed ignored files', { run: 'npm run build', leaves: { 'dist/a.js': '' } }, false],
    ['an edit that failed', { call: 'Edit', input: { file_path: 'src/app.js' }, status: 1 }, false],
    ['a program that changed a file', { run: 'npm run codegen', leaves: { 'src/api.js': '' } }, true],
    ['a program that deleted one', { run: 'npm run clean', leaves: { 'src/app.js': null } }, true],
    ['a redirect', { run: 'echo x >> src/app.js' }, true],
    ['a command that wrote and then failed', { run: 'ls > a; false', status: 1, leaves: { a: '' } }, true],
  ])('after %s', async (_, step, runs) => {
    expect((await hooked('run: "false";').play(step)).feedback !== undefined).toBe(runs);
  });

  test('are judged like the agent’s own', async () => {
    const session = hooked('run: "touch made";', 'exec#touch { allow: ask; }');
    expect((await session.play(EDIT)).feedback).toMatch(/did not run[\s\S]*exec#touch/);
    expect(session.has('made')).toBe(false);
  });

  test('are stopped at their timeout, with what they started', async () => {
    const { feedback } = await hooked('run: "sleep 60 | sleep 60"; timeout: 100ms;').play(EDIT);
    expect(feedback).toContain('stopped after 0.1 s');
  });

  test('go to the sandbox where there is one, with the labels that they carry', async () => {
    const runContained = jest.fn(async () => ({ status: 0, output: '' }));
    const session = hooked('run: "wc .env"; timeout: 5s;', 'file#/.env { label: secret; }', { runContained });
    await session.play(EDIT);
    const [line, { context }, where] = runContained.mock.calls[0];
    expect([line, context.call.facts.carries, where]).toEqual([
      'wc .env',
      ['secret'],
      { cwd: session.root, timeoutMs: 5000 },
    ]);
  });

  test('can open a gate', async () => {
    const session = hooked('run: "test -f package.json";', 'exec#git { requires: "test -f package.json"; }');
    await session.play(EDIT);
    expect((await session.play({ run: 'git push' })).decision).toBe('allow');
  });
});
