import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { adapterFor } from '../../../src/guard/agents/index';
import { decide } from '../../../src/guard/decide';
import { loadPolicy } from '../../../src/load/load';
import { describeWith } from '../../support/programs';
import { workspaceWith } from '../../support/workspace';

const POLICY = `tool.builtin, exec { allow: true; } file { visible: true; } dir#/src { editable: true; }
file#/app/private.txt, file#/lib/deep/a.key { visible: false; }`;

function project(tree = {}) {
  const workspace = workspaceWith({
    '.umwelt/policy.umw': POLICY,
    '.gitignore': 'private.txt\n',
    'app/private.txt': 'hunter2\n',
    'app/b.txt': '',
    'lib/deep/a.key': 'hunter2\n',
    'lib/b.md': '',
    'src/x/y/z.txt': '',
    ...tree,
  });
  const { root: cwd } = workspace;
  symlinkSync('src/x/y', join(cwd, 'down'));
  workspace.git('init', '-q');
  const policy = loadPolicy({ workspace: cwd });
  const exchange = (agent, tool_name, tool_input) => {
    const adapter = adapterFor(agent);
    const call = agent === 'copilot' ? { toolName: tool_name, toolArgs: tool_input } : { tool_name, tool_input };
    return adapter.read({ ...adapter.sample('', cwd, 's'), ...call }, cwd);
  };
  const verdictOf = (agent, tool, input) => decide(policy, exchange(agent, tool, input).event.call).verdict;
  return { ...workspace, exchange, verdictOf };
}

const geminiWith = (settings) => project({ '.gemini/settings.json': settings });
const patch = (path) => ({ command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n` });

describe('a call is judged by all that its client may make of it', () => {
  let verdictOf;
  beforeAll(() => ({ verdictOf } = project()));

  test.each([
    ['claude-code', 'Grep', { glob: '*.{md,txt} !app' }, 'allow'],
    ['claude-code', 'Grep', { glob: '*.{md}' }, 'allow'],
    ['claude-code', 'Grep', { glob: '!**/deep/**' }, 'allow'],
    ['claude-code', 'Grep', { glob: '*.{md,x},*.key' }, 'deny'],
    ['claude-code', 'Grep', { glob: '*.{key}' }, 'deny'],
    ['claude-code', 'Grep', { glob: '#x' }, 'deny'],
    ['claude-code', 'Grep', { glob: '!./lib' }, 'deny'],
    ['claude-code', 'Grep', { path: ' ' }, 'deny'],
    ['claude-code', 'Grep', { path: 'down/../lib' }, 'deny'],
    ['claude-code', 'Write', { file_path: 'src/x/../new.txt' }, 'allow'],
    ['claude-code', 'Artifact', { file_paths: ['lib/deep/a.key'] }, 'deny'],
    ['claude-code', 'Artifact', { out_dir: 'lib' }, 'deny'],
    ['claude-code', 'Agent', { isolation: 'worktree' }, 'allow'],
    ['claude-code', 'Agent', { isolation: 'remote' }, 'ask'],
    ['codex', 'apply_patch', patch('src/x/../new.txt'), 'allow'],
    ['codex', 'apply_patch', patch('down/../new.txt'), 'deny'],
    ['copilot', 'grep', { paths: 'lib', glob: '**/*.{md,txt}' }, 'allow'],
    ['copilot', 'grep', { paths: 'lib', glob: '!**/deep/**' }, 'allow'],
    ['copilot', 'grep', { glob: 'src/**' }, 'allow'],
    ['copilot', 'grep', { paths: 'lib', glob: 'lib/deep/*' }, 'deny'],
    ['copilot', 'grep', { paths: 'lib', glob: '!deep/**' }, 'deny'],
    ['copilot', 'grep', { glob: '!x,*.md' }, 'deny'],
    ['copilot', 'grep', { paths: 'src lib' }, 'deny'],
    ['copilot', 'create', { path: '-' }, 'deny'],
    ['gemini', 'grep_search', { pattern: 'x', dir_path: 'app', no_ignore: false }, 'allow'],
    ['gemini', 'grep_search', { pattern: 'x', dir_path: 'app', no_ignore: true }, 'deny'],
    ['gemini', 'grep_search', { pattern: 'x', dir_path: 'l%69b' }, 'deny'],
    ['gemini', 'read_file', { file_path: '@lib/deep/a.key' }, 'deny'],
    ['gemini', 'read_file', { file_path: '~/../lib/deep/a.key' }, 'deny'],
    ['gemini', 'write_file', { file_path: 'src/100%.txt' }, 'allow'],
    ['gemini', 'write_file', { file_path: 'src/%2e%2e/new.txt' }, 'deny'],
    ['gemini', 'write_file', { file_path: ' src/new.txt' }, 'deny'],
  ])('%s: %s %j', (agent, tool, input, verdict) => expect(verdictOf(agent, tool, input)).toBe(verdict));
});

describe('Gemini CLI', () => {
  test('may be set to heed no ignore file', () => {
    const search = (value) =>
      geminiWith(`// mine\n{"context": {"fileFiltering": {"respectGitIgnore": ${value}}}}`).verdictOf(
        'gemini',
        'grep_search',
        { pattern: 'x', dir_path: 'app' },
      );
    expect(['true', 'false', '"$HEED"'].map(search)).toEqual(['allow', 'deny', 'deny']);
  });

  test('without ripgrep, heeds ignore files only while git accepts the search', () => {
    const { verdictOf } = geminiWith('{"tools": {"useRipgrep": false}}');
    const search = (input) => verdictOf('gemini', 'grep_search', { pattern: 'x', dir_path: 'app', ...input });
    for (const pattern of ['TODO|FIXME', '^\\s*def \\w+\\(', '(get|set)[A-Z][a-z_-]{1,9}$', 'a, 1}'])
      expect([pattern, search({ pattern })]).toEqual([pattern, 'allow']);
    for (const pattern of ['(?:x)', '[^]', 'x{', '\\1', '[\\w-.]', '(x|)', '(x\n)', 'x{99999}'])
      expect([pattern, search({ pattern })]).toEqual([pattern, 'deny']);
    expect(search({ max_matches_per_file: 1 })).toBe('deny');
    expect(search({ include_pattern: ':(bad)' })).toBe('deny');
    expect(search({ dir_path: 'lib', include_pattern: 'deep' })).toBe('deny');
    expect(search({ dir_path: '.', include_pattern: 'lib/**/*.{md,ts}' })).toBe('allow');
    expect(() => search({ pattern: '-Oless' })).toThrow('for an option');
  });

  test('uses no ripgrep from outside the system folders', () => {
    const { exchange, root } = project({ '../bin/rg': '' });
    chmodSync(join(root, '../bin/rg'), 0o755);
    const replaced = jest.replaceProperty(process, 'env', { ...process.env, PATH: join(root, '../bin') });
    try {
      expect(() => exchange('gemini', 'grep_search', { pattern: '-x' })).toThrow('for an option');
    } finally {
      replaced.restore();
    }
  });

  test('is kept from looking elsewhere for a file to edit', () => {
    const { exchange, root } = project();
    const answer = (file_path, reply = {}) =>
      exchange('gemini', 'replace', { file_path, old_string: 'a' }).answer({ decision: 'allow', ...reply });
    expect(answer('src/x/y/z.txt')).toEqual({});
    expect(answer('src/a.txt', { observed: true })).toEqual({});
    expect(answer('src/a.txt')).toEqual({
      hookSpecificOutput: { tool_input: { file_path: join(root, 'src/a.txt'), old_string: 'a' } },
    });
  });

  test("fetches the prompt's addresses whatever `url` says, and ends them only at a space", () => {
    const input = { url: 'https://a.test', prompt: 'read https://b.test"@c.test/, then stop' };
    const { url } = project().exchange('gemini', 'web_fetch', input).event.call.input;
    expect(url.map((each) => new URL(each).host)).toEqual(['a.test', 'b.test', 'c.test']);
  });
});

describeWith(['rg'], 'against ripgrep', () => {
  test('no single glob reaches a hidden file in a search that is allowed', () => {
    const { verdictOf, spawn } = project();
    const pieces = '* ** / / lib deep a .key .md ? { } , ! # [a] [^x] \\ . {a,b} {deep,x/y}'.split(' ');
    const glob = fc.array(fc.constantFrom(...pieces, ' '), { minLength: 1, maxLength: 4 }).map((all) => all.join(''));
    const isSound = fc.property(fc.constantFrom('', '!'), glob, fc.constantFrom('.', 'lib'), (sign, body, paths) => {
      if (verdictOf('copilot', 'grep', { paths, glob: sign + body }) !== 'allow') return true;
      return !spawn('rg', ['--hidden', `--glob=${sign}${body}`, 'hunter2', paths]).stdout.includes('hunter2');
    });
    fc.assert(isSound, { seed: 1, numRuns: 200 });
  });
});
