import { chmodSync, lstatSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_NAMES, adapterFor } from '../../src/guard/agents/index';
import { withHooks, withoutHooks } from '../../src/install/settings';
import { guarded } from '../hook/support';

const claude = adapterFor('claude-code');
const entriesOf = ({ name, wiring }) => ({ [wiring.events.before[0]]: wiring.entry(`umwelt hook --agent ${name}`, 9) });
const THEIRS = {
  model: 'x',
  permissions: { deny: ['Bash(rm *)'] },
  hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] }] },
};

describe('editing the text', () => {
  test.each([
    ['two spaces', `${JSON.stringify(THEIRS, null, 2)}\n`],
    ['tabs and no final newline', JSON.stringify(THEIRS, null, '\t')],
    ['CRLF', JSON.stringify(THEIRS, null, 4).replaceAll('\n', '\r\n')],
    ['one line', JSON.stringify(THEIRS)],
    ['laid out by hand', '{\n  "permissions": { "deny": ["a",   "b"] }\n}'],
    ['what JSON.parse would change', '{\n  "b": 12345678901234567890,\n  "1": "\\u00e9"\n}\n'],
  ])('uninstalling gives back the same bytes: %s', (_, text) => {
    const installed = withHooks(text, claude, entriesOf(claude));
    expect(JSON.parse(installed).hooks.PreToolUse.at(-1)).toEqual(entriesOf(claude).PreToolUse);
    expect(withHooks(installed, claude, entriesOf(claude))).toBe(installed);
    expect(withoutHooks(installed, claude)).toBe(text);
  });

  test('comments stay where the client allows them, and are an error where it does not', () => {
    const text = '{\n  // mine\n  "theme": "dark" /* too */\n}\n';
    const gemini = adapterFor('gemini');
    const installed = withHooks(text, gemini, entriesOf(gemini));
    for (const result of [installed, withoutHooks(installed, gemini)])
      expect(result).toMatch(/\/\/ mine[\s\S]*\/\* too \*\//);
    expect(() => withHooks(text, claude, entriesOf(claude))).toThrow(/not valid JSON: invalid comment token on line 2/);
  });

  test('a hook that the user put beside ours stays', () => {
    const hooks = [{ command: 'umwelt hook --agent claude-code' }, { command: 'lint' }];
    const rest = withoutHooks(JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }), claude);
    expect(JSON.parse(rest)).toEqual({ hooks: { PreToolUse: [{ hooks: [{ command: 'lint' }] }] } });
  });

  test.each([
    ['{"a": 1,}', /not valid JSON/],
    ['[]', /does not hold a JSON object/],
    ['null', /does not hold a JSON object/],
    ['{"hooks": []}', /`hooks` .* is not an object/],
    ['{"hooks": {"PreToolUse": {}}}', /is not a list/],
    ['{"hooks": {}, "hooks": {}}', /same key twice/],
  ])('%s is refused', (text, message) => expect(() => withHooks(text, claude, entriesOf(claude))).toThrow(message));
});

describe('the commands', () => {
  test.each(AGENT_NAMES)('%s: install, doctor and uninstall', (agent) => {
    const workspace = guarded();
    workspace.commit('src');
    const status = () => workspace.git('status', '--porcelain').stdout;
    const before = [status(), readdirSync(workspace.root), workspace.read('.git/info/exclude')];
    workspace.install(agent);
    expect(status()).toBe(before[0]);
    expect(workspace.umwelt(['install', '--agent', agent]).stdout).toMatch(/^already installed/);
    expect(workspace.umwelt(['doctor']).stdout).toMatch(new RegExp(`^ok +${agent}: .* denies`, 'm'));
    expect(workspace.umwelt(['uninstall', '--agent', agent]).stdout).toMatch(/^removed/);
    expect([status(), readdirSync(workspace.root), workspace.read('.git/info/exclude')]).toEqual(before);
    expect(workspace.umwelt(['uninstall'])).toMatchObject({ status: 0, stdout: 'not installed\n' });
    expect(workspace.umwelt(['doctor']).status).toBe(1);
  });

  test('a linked settings file keeps its link and permissions, and loses its byte order mark', () => {
    const workspace = guarded({
      'dot/settings.json': '\ufeff{"model": "x"}',
      [claude.wiring.file]: { link: '../dot/settings.json' },
    });
    const real = join(workspace.root, 'dot/settings.json');
    chmodSync(real, 0o600);
    workspace.install();
    expect(lstatSync(join(workspace.root, claude.wiring.file)).isSymbolicLink()).toBe(true);
    expect(statSync(real).mode & 0o777).toBe(0o600);
    expect(JSON.parse(workspace.read('dot/settings.json')).model).toBe('x');
  });

  test('installing with other options replaces the hook', () => {
    const workspace = guarded();
    workspace.install();
    expect(workspace.install('claude-code', '--no-sandbox')).toContain('--no-sandbox');
    expect(JSON.parse(workspace.read(claude.wiring.file)).hooks.PreToolUse).toHaveLength(1);
  });

  test('a policy that does not load is not installed, but can be uninstalled', () => {
    const workspace = guarded();
    workspace.install('codex');
    workspace.write({ '.umwelt/policy.umw': 'fiel { visible: true; }' });
    expect(workspace.umwelt(['install', '--agent', 'gemini']).status).toBe(2);
    expect(workspace.has('.gemini')).toBe(false);
    expect(workspace.umwelt(['doctor']).stdout).toMatch(/failed codex: the hook denies every call: .*fiel/);
    expect(workspace.umwelt(['uninstall']).stdout).toMatch(/^removed the hook for Codex/);
  });

  test.each([
    [
      'turned off',
      (text) => text.replace('{', '{"disableAllHooks": true,'),
      /`disableAllHooks` .* turns every hook off/,
    ],
    [
      'narrowed',
      (text) => text.replace('"hooks": [', '"matcher": "Edit", "hooks": ['),
      /no umwelt hook for every `PreToolUse`/,
    ],
    ['missing its program', (text) => text.replaceAll('dist/umwelt.cjs', 'gone/umwelt.cjs'), /the hook fails/],
    ['silenced', (text) => text.replaceAll(' || {', ' >/dev/null || {'), /did not deny/],
    ['copied from elsewhere', (text) => text.replaceAll('/work ', '/other '), /pinned to another workspace/],
    ['cut short', (text) => text.slice(0, -9), /not valid JSON/],
  ])('doctor notices a hook that is %s', (_, damage, message) => {
    const workspace = guarded();
    workspace.install();
    workspace.write({ [claude.wiring.file]: damage(workspace.read(claude.wiring.file)) });
    expect(workspace.umwelt(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringMatching(message) });
  });

  test('`mode` switches what the hook enforces', () => {
    const workspace = guarded({
      '.umwelt/policy.umw': 'tool { allow: true; } mode#implement file { editable: true; }',
    });
    const edit = () => workspace.ask('Write', { file_path: 'src/b.txt', content: '' }).decision;
    expect(edit()).toBe('deny');
    expect(workspace.umwelt(['mode', 'implemnt'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('`implement`'),
    });
    expect(workspace.umwelt(['mode', 'implement']).status).toBe(0);
    expect(workspace.umwelt(['mode']).stdout).toBe('* implement\n');
    expect(edit()).toBe('allow');
    workspace.umwelt(['mode', '--reset']);
    expect(edit()).toBe('deny');
    rmSync(join(workspace.root, '.umwelt'), { recursive: true });
    expect(workspace.umwelt(['mode']).status).toBe(2);
  });
});
