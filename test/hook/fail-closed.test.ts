import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_NAMES, adapterFor } from '../../src/guard/agents/index';
import { MAX_PAYLOAD_BYTES } from '../../src/guard/agents/payload';
import { Overdue, withinDeadline } from '../../src/hook/deadline';
import { connect } from '../../src/system/sqlite';
import { describeWith } from '../support/programs';
import { UMWELT } from '../support/workspace';
import { guarded, outputOf, POLICY } from './support';

const READ = ['Read', { file_path: 'src/a.txt' }] as const;
const fixable = (cause) => ({
  decision: 'deny',
  reason: expect.stringMatching(new RegExp(`${cause.source}.*\\nA person must fix this: .`, 's')),
});
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test('a healthy hook allows, asks and denies', () => {
  const { ask } = guarded();
  expect(ask(...READ).decision).toBe('allow');
  expect(ask('Write', { file_path: 'ci/build.yml', content: '' }).decision).toBe('ask');
  expect(ask('Read', { file_path: '.env' })).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('no secrets'),
  });
});

test('`--observe` enforces only self-protection', () => {
  const { ask } = guarded();
  expect(ask('Bash', { command: 'cat .env' }, ['--observe'])).toEqual({});
  expect(ask('Write', { file_path: '.umwelt/policy.umw', content: '' }, ['--observe']).decision).toBe('deny');
});

test.each(AGENT_NAMES.map((name) => [name, adapterFor(name)] as const))(
  '%s is told of a broken policy in its own words',
  (agent, adapter) => {
    const { umwelt, root } = guarded({ '.umwelt/policy.umw': `${POLICY}file { visble: false; }` });
    const { status, stdout } = umwelt(['hook', '--agent', agent], {
      input: JSON.stringify(adapter.sample('ls', root, 's')),
    });
    expect({ status, stdout }).toEqual({
      status: 0,
      stdout: expect.stringMatching(/"deny".*policy.umw:7:\d+: .*visble/),
    });
  },
);

test('a pinned hook whose policy is gone does not look for another', () => {
  const { ask, root, top } = guarded();
  writeFileSync(join(top, 'policy.umw'), POLICY);
  rmSync(join(root, '.umwelt'), { recursive: true });
  expect(ask(...READ, ['--workspace', root])).toMatchObject(fixable(/no policy found/));
});

test.each([
  ['nothing', '', /not JSON/],
  ['half a payload', '{"session_id": "s", "tool_na', /not JSON/],
  ['bytes that are not UTF-8', Buffer.from([0x7b, 0xff, 0x7d]), /cannot be decoded/],
  ['no event', '{}', /hook_event_name/],
  ['a relative folder', '{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "."}', /absolute path/],
  ['too much', Buffer.alloc(MAX_PAYLOAD_BYTES + 1, ' '), /over 16 MiB/],
])('%s on standard input blocks', (_, input, message) => {
  expect(guarded().hook(input)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test.each([[['--agent', 'claude']], [[]], [['--agent', 'codex', '--sandbux']]])('the arguments %j block', (args) => {
  expect(guarded().umwelt(['hook', ...args], { input: '{}' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/denied/),
  });
});

test('a payload that never ends blocks at the deadline', async () => {
  const { child, result } = guarded().start(process.execPath, [UMWELT, 'hook', '--agent', 'claude-code']);
  child.stdin.write('{');
  expect(await result).toMatchObject({ status: 2, stderr: expect.stringContaining('within 15 seconds') });
});

test('work that never yields is stopped', () => {
  expect(() => withinDeadline(() => /^(a+)+$/.test(`${'a'.repeat(60)}b`), 20)).toThrow(Overdue);
  expect(withinDeadline(() => 7)).toBe(7);
});

test('damaged caches are made again', () => {
  const { ask, home } = guarded();
  const damages = [
    (bytes) => bytes.fill(0x55),
    (bytes) => bytes.subarray(0, bytes.length / 3),
    (bytes) => bytes.fill(0x55, bytes.length >> 1),
  ];
  for (const damage of damages) {
    expect(ask('Bash', { command: 'cat src/a.txt' }).decision).toBe('allow');
    const caches = filesIn(join(home, '.local/state')).filter((path) => !/journal|\/key$|tickets/.test(path));
    expect(caches.length).toBeGreaterThan(2);
    for (const path of caches) writeFileSync(path, damage(readFileSync(path)));
    expect(ask('Read', { file_path: '.env' }).reason).toContain('no secrets');
  }
});

test('a damaged journal denies', () => {
  const { ask, state } = guarded();
  ask(...READ);
  for (const path of filesIn(state()).filter((file) => /journal/.test(file)))
    writeFileSync(path, Buffer.alloc(8192, 0x55));
  expect(ask(...READ)).toMatchObject(fixable(/journal/));
});

test('a journal that stays locked denies before the deadline, and the next call after that is allowed', () => {
  const { ask, state } = guarded();
  ask(...READ);
  const holder = connect(join(state(), 'journal.db')).exec('BEGIN IMMEDIATE');
  expect(ask(...READ)).toMatchObject(fixable(/journal .* is locked/));
  holder.close();
  expect(ask(...READ).decision).toBe('allow');
});

test('a state folder that cannot be made denies', () => {
  const { ask, root } = guarded();
  expect(ask(...READ, [], { env: { XDG_STATE_HOME: join(root, 'src/a.txt') } })).toMatchObject(fixable(/a\.txt/));
});

describeWith(['bwrap'], 'a full disk', () => {
  test('denies, and the next call after it is cleared is allowed', () => {
    const { spawn, event, home } = guarded();
    const script = `hook() { printf %s "$EVENT" | "$0" "$UMWELT" hook --agent claude-code; }
      hook >/dev/null; cat /dev/zero >~/filler 2>/dev/null; hook; rm ~/filler; hook`;
    const small = ['--dev-bind', '/', '/', '--size', String(24 << 20), '--tmpfs', home];
    const { stdout } = spawn('bwrap', [...small, 'sh', '-c', script, process.execPath], {
      env: { UMWELT, EVENT: event(...READ) },
    });
    const [full, cleared] = stdout
      .trim()
      .split('\n')
      .map((line) => outputOf({ status: 0, stdout: line, stderr: '' }));
    expect(full).toMatchObject(fixable(/(full|space|I\/O)/));
    expect(cleared.decision).toBe('allow');
  });
});

describe('the installed command', () => {
  test('blocks when the hook cannot even start', () => {
    const workspace = guarded();
    const command = workspace.install().replace('umwelt.cjs', 'gone.js');
    const result = workspace.spawn('sh', ['-c', command], { input: workspace.event(...READ) });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('the call is denied') });
  });

  test("is deaf to the user's NODE_OPTIONS, which could print a stray line", () => {
    const workspace = guarded({ 'noisy.js': 'console.log("hello")' });
    const options = {
      input: workspace.event('Read', { file_path: '.env' }),
      env: { NODE_OPTIONS: '--require ./noisy.js' },
    };
    expect(outputOf(workspace.spawn('sh', ['-c', workspace.install()], options)).decision).toBe('deny');
  });
});

describe('kill -9', () => {
  /** Kills a command at points spread over the time that it takes. */
  async function killRepeatedly(workspace, args, input, afterwards) {
    const started = Date.now();
    await workspace.start(process.execPath, [UMWELT, ...args(0)], input).result;
    const whole = Date.now() - started;
    for (let round = 1; round <= 8; round++) {
      const { child, result } = workspace.start(process.execPath, [UMWELT, ...args(round)], input);
      setTimeout(() => child.kill('SIGKILL'), whole * (0.2 + round / 10));
      await result;
      afterwards(round);
    }
  }

  test('of a hook that is compiling leaves the next one right', async () => {
    const workspace = guarded();
    const args = (round) => {
      workspace.write({ '.umwelt/policy.umw': `${POLICY}file#/src/${round} { visible: false; }` });
      return ['hook', '--agent', 'claude-code'];
    };
    await killRepeatedly(workspace, args, workspace.event(...READ), (round) => {
      expect(workspace.ask('Read', { file_path: `src/${round}` }).reason).toContain('policy.umw:7');
      expect(workspace.ask('Read', { file_path: `src/${round - 1}` }).decision).toBe('allow');
    });
  });

  test('of `install` leaves the old settings or the new', async () => {
    const workspace = guarded({ '.claude/settings.local.json': '{"model": "x"}' });
    const args = (round) => ['install', '--agent', 'claude-code', ...(round % 2 ? ['--no-sandbox'] : [])];
    await killRepeatedly(workspace, args, '', () => {
      expect(JSON.parse(workspace.read('.claude/settings.local.json'))).toMatchObject({
        model: 'x',
        hooks: { PreToolUse: [{}] },
      });
      expect(workspace.ask(...READ).decision).toBe('allow');
    });
  });
});

test('settings that would turn the hook off are not applied, even while the policy is broken', () => {
  const workspace = guarded({ '.claude/settings.json': '{"disableAllHooks": true}' });
  workspace.install();
  const change = (file) => {
    const event = {
      session_id: 's',
      cwd: workspace.root,
      hook_event_name: 'ConfigChange',
      file_path: join(workspace.root, file),
    };
    return JSON.parse(workspace.hook(JSON.stringify(event)).stdout).decision;
  };
  for (const policy of [POLICY, 'broken {']) {
    workspace.write({ '.umwelt/policy.umw': policy });
    expect([change('.claude/settings.json'), change('.claude/settings.local.json')]).toEqual(['block', undefined]);
  }
  workspace.write({ '.claude/settings.local.json': '{}' });
  expect(change('.claude/settings.local.json')).toBe('block');
});
