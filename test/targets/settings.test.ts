import fc from 'fast-check';
import { compile as claudeSettings } from '../../compilers/claude-settings/target';
import { Losses } from '../../compilers/losses';
import { hostLists } from '../../compilers/srt/hosts';
import { compile as srt } from '../../compilers/srt/target';
import { policyOf } from '../support/policy';
import { scratchFolder, writeTree } from '../support/scratch';

// test/agents/targets.e2e.ts gives these to the real programs.

function compiled(compile, text, tree = {}, acceptWeaker = false) {
  const policy = policyOf(text, tree);
  const { contents, report } = compile({ policy, context: {}, acceptWeaker });
  const statuses = Object.fromEntries(
    report.map(({ selector, property, status }) => [`${selector} ${property}`, status]),
  );
  return { ...JSON.parse(contents.replaceAll(policy.workspace, '/W')), statuses };
}

describe('srt', () => {
  test('its host lists never admit what the cascade does not, and lose a grant only if they say so', () => {
    const hosts = ['a.x.test', 'b.x.test', 'c.b.x.test', 'cdn.x.test', 'x.test', 'y.test', 'localhost', 'intranet'];
    const selector = fc.tuple(
      fc.constantFrom(
        '',
        '[host$=".x.test"]',
        '[host$=".b.x.test"]',
        '[host$=".test"]',
        '[host^="cdn."]',
        ':not(#x.test)',
        ...hosts.map((host) => `#${host}`),
      ),
      fc.constantFrom('', '', '[port=443]', ':not([port=22])'),
    );
    const rule = fc
      .tuple(selector, fc.constantFrom('true', 'true', 'false', 'ask'), fc.boolean())
      .map(([parts, value, isDefault]) => [`network${parts.join('')} { allow: ${value}; }`, isDefault])
      .map(([text, isDefault]) => (isDefault ? `@default { ${text} }` : text));
    const covers = (entry, host, port) => {
      const [name, only = `${port}`] = entry.split(':');
      return only === `${port}` && (name.startsWith('*') ? host.endsWith(name.slice(1)) : name === host);
    };
    const check = (rules) => {
      const scope = policyOf(rules.join('\n')).under();
      const losses = new Losses();
      const { allowedDomains, deniedDomains } = hostLists(scope, losses);
      for (const [host, port] of [...hosts, 'd.x.test', 'cdn.b.x.test'].flatMap((each) =>
        [22, 80, 443].map((number) => [each, number]),
      )) {
        const answer = scope.ask({ type: 'network', id: `${host}:${port}` });
        const passes =
          allowedDomains.some((entry) => covers(entry, host, port)) &&
          !deniedDomains.some((entry) => covers(entry, host, port));
        const isReported = answer
          .candidates('allow')
          .some(({ claim }) => losses.outcomeOf(claim).status === 'stricter');
        if (passes || !isReported) expect([host, port, passes]).toEqual([host, port, answer.allows('allow')]);
      }
    };
    fc.assert(fc.property(fc.array(rule, { minLength: 1, maxLength: 4 }), check), {
      seed: 1,
      numRuns: Number(process.env.FUZZ_RUNS ?? 60),
    });
  });

  test('a name that would be taken for a glob restricts its folder, and grants nothing', () => {
    const policy =
      'file { visible: true; } file#"/app/[id]/key" { visible: false; } dir#"/pages/[slug]" { editable: true; }';
    const { filesystem, statuses } = compiled(srt, policy, { 'app/[id]/key': '', 'pages/[slug]/a': '' });
    expect(filesystem).toMatchObject({ denyRead: ['/', '/sys', '/W/app'], allowWrite: [] });
    expect(new Set(Object.values(statuses))).toEqual(new Set(['stricter']));
  });
});

describe.each([
  ['srt', srt],
  ['claude-settings', claudeSettings],
])('variables in %s', (_, compile) => {
  const deniedBy = ({ sandbox, credentials = sandbox.credentials }) => credentials.envVars.map(({ name }) => name);

  test('one that is denied by name is denied although it is not set', () => {
    const result = compiled(compile, 'env { allow: true; } env#LATER { allow: false; }');
    expect([deniedBy(result), result.statuses['env#LATER allow']]).toEqual([['LATER'], 'exact']);
  });

  test.each(['env[name$="_TOKEN"]', 'env:not(#PATH)', 'env#a-b'])(
    'a restriction on %s is refused, or weaker',
    (selector) => {
      const text = `env { allow: true; }\n${selector} { allow: false; }`;
      expect(() => compiled(compile, text)).toThrow(/^policy.umw:2: variables can only be denied/);
      expect(compiled(compile, text, {}, true).statuses[`${selector} allow`]).toBe('weaker');
    },
  );
});

test('srt withholds a labelled variable from a sandbox that could send it on', () => {
  const policy = (selector) => `env, network#a.example.test { allow: true; } ${selector} { label: secret; }
    call:carries(secret) network { allow: false; }`;
  expect(compiled(srt, policy('env#KEY')).credentials.envVars).toEqual([{ name: 'KEY', mode: 'deny' }]);
  expect(() => compiled(srt, policy('env[name$="_KEY"]'))).toThrow('variables can only be denied');
});

describe('claude-settings', () => {
  const settingsOf = (text, tree = {}, acceptWeaker = false) =>
    compiled(claudeSettings, `tool.builtin { allow: true; } ${text}`, tree, acceptWeaker);
  const only = (tool, list) => list.filter((rule) => rule === tool || rule.startsWith(`${tool}(`));

  test('an empty policy allows nothing, and denies every tool', () => {
    const { permissions, sandbox } = compiled(claudeSettings, '');
    expect(permissions.allow.filter((rule) => !/^Read\(\/\/(?!W)/.test(rule))).toEqual([]);
    expect(permissions.deny).toEqual(
      expect.arrayContaining(['Bash', 'Read', 'Edit', 'Agent', 'WebFetch', 'Read(//W)']),
    );
    expect(sandbox).toMatchObject({ enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false });
  });

  test('"all but these" narrows a grant, and git stays editable', () => {
    const { permissions } = settingsOf(
      'file { editable: true; } file:not(#/src, #/.git) { editable: false; }',
      {
        '.git/x': '',
      },
      true,
    );
    expect(only('Edit', permissions.allow)).toEqual(['Edit(//W/src)', 'Edit(//W/.git)']);
    expect(permissions.deny).toContain('Edit(//W/.git/hooks)');
    expect(permissions.deny).not.toContain('Edit(//W/.git)');
  });

  test('a name that differs from a granted one only in case is denied', () => {
    expect(
      settingsOf('file { visible: true; } dir#/src { editable: true; }', { 'SRC/a': '' }).permissions.deny,
    ).toContain('Edit(//W/SRC)');
  });

  test.each([
    ['exec { allow: true; } @default { exec { allow: ask; } }', ['Bash'], [], ['Bash(env *)', 'Bash(ls *)']],
    ['exec { allow: true; } exec#sudo { allow: false; }', ['Bash'], ['Bash(sudo *)', 'Bash(env *)'], ['Bash(ls *)']],
    ['exec { allow: true; } exec:not(#git) { allow: false; }', ['Bash(git *)'], ['Bash(ls *)'], ['Bash(git status *)']],
    ['exec { allow: true; } exec:not(.read-only) { allow: false; }', [], [], ['Bash(ls *)']],
    [
      'exec#npm { allow: true; } exec.install { allow: false; }',
      ['Bash(npm *)'],
      ['Bash(npm i *)', 'Bash(npm * install *)'],
      [],
    ],
    ['exec:command("npm run *"), exec:command("make t*") { allow: true; }', ['Bash(npm run *)'], [], []],
    [
      'exec#git { allow: true; } exec:command("git push *") { requires: "npm test"; }',
      ['Bash(git *)'],
      ['Bash(git push *)'],
      [],
    ],
    [
      'exec#npm { allow: true; } network { label: web; } call:after(web) exec.publish { allow: ask; }',
      ['Bash(npm *)'],
      ['Bash(npm publish *)'],
      [],
    ],
  ])('%s', (text, allowed, denied, notDenied) => {
    const { allow, deny } = settingsOf(text).permissions;
    expect(only('Bash', allow)).toEqual(allowed);
    expect([...denied, ...notDenied].filter((rule) => deny.includes(rule))).toEqual(denied);
  });

  test('its globs ignore case, so edits are granted only as something weaker', () => {
    const text = 'file { visible: true; } dir#/src { editable: true; }';
    const [strict, weak] = [false, true].map((acceptWeaker) => settingsOf(text, { 'src/a': '' }, acceptWeaker));
    expect([strict, weak].map(({ permissions }) => only('Edit', permissions.allow))).toEqual([[], ['Edit(//W/src)']]);
    expect([strict, weak].map(({ statuses }) => statuses['dir#/src editable'])).toEqual(['stricter', 'weaker']);
  });

  test('a folder outside is not granted to the file tools if a namesake in another case exists', () => {
    const top = writeTree(scratchFolder(), { 'sdk/a': '', 'SDK/a': '', 'lib/a': '' });
    const { allow } = settingsOf(`file, outside#${top}/sdk, outside#${top}/lib { visible: true; }`).permissions;
    expect(allow.filter((rule) => rule.includes(top))).toEqual([`Read(/${top}/lib/**)`]);
  });

  test.each([
    ['dir#/src { visible: true; }', 'dir#/src visible'],
    ['file { visible: true; } file:not(#/src) { visible: false; }', 'file:not(#/src) visible'],
  ])('where a new hidden file could be read, the reading tools are denied, or weaker: %s', (text, declaration) => {
    const [strict, weak] = [false, true].map((accepts) => settingsOf(text, { 'src/a': '', other: '' }, accepts));
    expect(strict.permissions.deny).toEqual(expect.arrayContaining(['Read', 'Grep', 'Glob']));
    expect(only('Read', weak.permissions.deny)).toContain('Read(//W/other)');
    expect(weak.permissions.deny).not.toContain('Read');
    expect([strict, weak].map(({ statuses }) => statuses[declaration])).toEqual(['stricter', 'weaker']);
  });

  test('a restriction with two tests holds for files that do not exist yet', () => {
    const { permissions } = settingsOf('file { visible: true; } dir#/src file[name$=".pem"] { visible: false; }');
    expect(permissions.deny).toContain('Read(//W/src/**/*.pem)');
    expect(permissions.deny).not.toContain('Read');
  });

  test("a restriction on a class reaches the world file's programs", () => {
    const world = { 'world.yml': 'programs:\n  shipit: { classes: publish }\n' };
    const { deny } = settingsOf('exec { allow: true; } exec.publish { allow: false; }', world).permissions;
    expect(deny).toContain('Bash(shipit *)');
  });

  test('MCP tools are allowed by name or by server', () => {
    const text =
      'tool[server="docs"], tool[server="git"], tool#mcp__db__query { allow: true; } tool#mcp__docs__erase, tool[name^="mcp__git__del"] { allow: false; }';
    const { permissions, statuses } = settingsOf(text);
    const mcp = (list) => list.filter((rule) => rule.startsWith('mcp')).sort();
    expect([mcp(permissions.allow), mcp(permissions.deny)]).toEqual([
      ['mcp__db__query', 'mcp__docs'],
      ['mcp__docs__erase'],
    ]);
    expect([statuses['tool[server="docs"] allow'], statuses['tool[server="git"] allow']]).toEqual([
      'exact',
      'stricter',
    ]);
  });

  test('WebFetch is held to a host list only as something weaker', () => {
    const text = 'network#a.example.test { allow: true; }';
    const [strict, weak] = [settingsOf(text), settingsOf(text, {}, true)];
    expect([only('WebFetch', strict.permissions.deny), strict.sandbox.network.allowedDomains]).toEqual([
      ['WebFetch'],
      ['a.example.test'],
    ]);
    expect(only('WebFetch', weak.permissions.allow)).toEqual(['WebFetch(domain:a.example.test)']);
    expect([strict, weak].map(({ statuses }) => statuses['network#a.example.test allow'])).toEqual([
      'stricter',
      'weaker',
    ]);
  });
});
