import fc from 'fast-check';
import { compilePolicy } from '../../src/load/compile';
import { planOf } from '../../src/load/load';
import { Failure } from '../../src/system/failure';
import { errorsOf, policyOf } from '../support/policy';
import { scratchFolder } from '../support/scratch';

// «…» marks the range that the error must point at. The last column is part of its help.
test.each([
  ['«fiel» { visible: true }', 'unknown-type', '`file`'],
  ['file { «visble»: true }', 'unknown-property', '`visible`'],
  ['file { «allow»: true }', 'unknown-property', '`visible`'],
  ['mode#x { «allow»: true }', 'unknown-property', 'only context'],
  ['file { «*editable»: true }', 'unknown-property', '`editable`'],
  ['file { «_visible»: true }', 'unknown-property', '`visible`'],
  ['file { visible: «flase» }', 'invalid-value', '`false`'],
  ['file { visible: «true false» }', 'invalid-value', 'quotes'],
  ['file { «visible: true !important» }', 'important', ':not()'],
  ['file«[nmae="a"]» { visible: true }', 'unknown-attribute', '`name`'],
  ['file«[exists]» { visible: true }', 'unknown-attribute', '`path`'],
  ['file«[language="pyhton"]» { visible: true }', 'invalid-value', '`python`'],
  ['file«[name="*.pem"]» { visible: false }', 'invalid-value', ':glob("**/*.pem")'],
  ['file«[name="a/b"]» { visible: false }', 'invalid-value', '`path`'],
  ['file«[path="src/"]» { visible: false }', 'invalid-value', '^='],
  ['file«[path^=""]» { visible: true }', 'invalid-value', '[path]'],
  ['file«[n>=3]» { visible: true }', 'invalid-selector', 'operators'],
  ['file«[path|="a"]» { visible: true }', 'invalid-selector', 'operators'],
  ['exec«[flags~="--force"]» { allow: false }', 'invalid-value', '[flags~="force"]'],
  ['exec«[flags~="-f"]» { allow: false }', 'invalid-value', 'long name'],
  ['exec«#"/usr/bin/git"» { allow: false }', 'invalid-id', '#"git"'],
  ['file«#~ana/.ssh» { visible: false }', 'invalid-path', 'outside#~/.ssh'],
  ['dir«#$HOME/.ssh» { visible: false }', 'invalid-path', 'outside#~/.ssh'],
  ['network«#https»://a.example { allow: true }', 'invalid-id', 'scheme'],
  ['network:not(:not(«[host$="a.example"]»)) { allow: true }', 'open-host-suffix', '.a.example'],
  ['tool { «allow-pattern: "git *"» }', 'unknown-property', 'exec:command('],
  ['@entity table; table { «allow»: true }', 'unknown-property', 'properties: allow'],
  ['@entity ward; @entity bed; «ward» bed { }', 'invalid-context', 'contains: bed'],
  ['file«:hover» { visible: true }', 'unknown-pseudo-class', '`glob`'],
  ['file«:is»() { visible: true }', 'invalid-selector', 'at least one'],
  ['file:not(dir «file») { visible: true }', 'invalid-selector', 'outside it'],
  ['file:not(«mode»#x) { visible: true }', 'invalid-selector', 'same entity'],
  ['dir#/a «>» { visible: true }', 'invalid-selector', 'add one'],
  ['«*» { visible: true }', 'invalid-selector', 'type'],
  ['«#a» { visible: true }', 'invalid-selector', 'file#a'],
  ['«&» { visible: true }', 'invalid-selector', 'type'],
  ['mode#x > «file» { visible: true }', 'invalid-selector', 'space'],
  ['«network» file { visible: true }', 'invalid-context', '`mode`'],
  ['«file#/my» file { visible: true }', 'invalid-context', 'quote'],
  ['dir«#/secrets/*» { visible: false }\nfile { visible: true } /* */', 'invalid-id', ':glob("secrets/*")'],
  ['network«#*.example.com» { allow: true }', 'invalid-id', '[host$=".example.com"]'],
  ['file«#~/.ssh» { visible: false }', 'invalid-path', 'outside#~/.ssh'],
  ['file«[path^="/etc/"]» { visible: false }', 'invalid-path', '"etc/"; for one beyond it, `outside#/etc`'],
  ['file«:glob("/etc/*")» { visible: false }', 'invalid-path', 'outside#/etc'],
  ['file«#/../a» { visible: false }', 'invalid-path', 'outside'],
  ['outside«#opt» { visible: true }', 'invalid-path', '`~/`'],
  ['network«#"https://a.example/"» { allow: true }', 'invalid-id', 'scheme'],
  ['network«[host$="github.com"]» { allow: true }', 'open-host-suffix', '".github.com"'],
  ['exec«#python3.11» { allow: true }', 'unknown-class', 'exec#"python3.11"'],
  ['exec«.readonly» { allow: true }', 'unknown-class', '`read-only`'],
  ['harness«#codx» file { visible: false }', 'misspelled-id', '`codex`'],
  ['harness«#claude» file { visible: false }', 'misspelled-id', '`claude-code`'],
  ['tool«#Webfetch» { allow: false }', 'misspelled-id', '`WebFetch`'],
  ['tool«[name="bash"]» { allow: false }', 'misspelled-id', '`Bash`'],
  ['resource { memory: «512» }', 'invalid-value', '512MB'],
  ['resource { wall-time: «2GB» }', 'invalid-value', '10m'],
  ['resource { max-fds: «1.5» }', 'invalid-value', 'whole number'],
  ['@limit { file { «editable: true» } }', 'grant-in-limit', 'only lower'],
  ['file { label: a } call:after(a) file { «editable: true» }', 'grant-in-limit', 'only lower'],
  ['file { label: secret } call«:carries(secert)» network { allow: false }', 'unknown-label', '`secret`'],
  ['«@defualt» { }', 'unknown-at-rule', '`@default`'],
  ['@limit { «@default» { } }', 'syntax', 'top level'],
  ['«visible: true;»', 'syntax', 'selector {'],
  ['dir#/a {\n«editable: true»\nfile { visible: false } }', 'syntax', '`;`'],
  ['«# a comment»\nfile { visible: true }', 'syntax', '//'],
  ['file[name=«“».env”] { visible: false }', 'syntax', 'straight quotes'],
  ['file«\u00a0»{ visible: false }', 'syntax', 'plain space'],
  ['file[name=«"».env] { visible: false }', 'syntax', 'closing'],
  ['file { visible: true } «/* file { visible: false }»', 'syntax', '*/'],
  ['file:glob(src«/**/»a) { visible: false }', 'syntax', 'quotes'],
  ['«file[path^="src\\build"]» { visible: false }', 'syntax', '`/`'],
  ['@import «"missing.umw"»;', 'missing-import', 'relative'],
  ['@import «"policy.umw"»;', 'import-cycle', 'third file'],
  ['«use» { visible: true }', 'invalid-selector', 'of='],
  ['network { deny: «"a.example"» }', 'invalid-value', 'only "*"'],
  ['tool#Read { «allow-pattern: "ls *"» }', 'unknown-property', 'allow: true'],
  ['@entity «file» { }', 'redefinition', 'another name'],
  ['@property «visible» { }', 'redefinition', 'another name'],
  ['@examples { allow: «raed("a")» }', 'invalid-example', '`read`'],
])('%j is %s', (marked, code, help) => {
  const position = (text) => [text.split('\n').length, text.split('\n').at(-1).length + 1];
  const [before, inside] = marked.split(/[«»]/);
  const [[line, column], [endLine, endColumn]] = [position(before), position(before + inside)];
  const [first] = errorsOf(marked.replace(/[«»]/g, ''));
  expect(first).toMatchObject({
    code,
    file: 'policy.umw',
    line,
    column,
    endLine,
    endColumn,
    help: expect.stringContaining(help),
  });
});

test.each([
  'file,,dir { visible: true }',
  'file, { visible: true }',
  'file { visible: true',
  'file { visible: true editable: true }',
  'file { visible }',
  'file { visible: }',
  'file + file { visible: true }',
  'file#/a/[id]/b { visible: true }',
  'file::before { visible: true }',
  '{ visible: true }',
  'file { --x: { a: b } }',
])('%j is refused', (text) => {
  expect(errorsOf(text)).not.toEqual([]);
});

test('all errors come in one run, from every file', () => {
  const tree = { 'more.umw': 'exec { alow: true }', 'world.yml': 'modse: [a]' };
  const errors = errorsOf('@import "more.umw";\nfiel { visible: true }\nfile { visible: yes; editable: no }', tree);
  expect(errors.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'more.umw:1',
    'policy.umw:2',
    'policy.umw:3',
    'policy.umw:3',
    'world.yml:1',
  ]);
});

test('a cycle of imports is shown whole', () => {
  const [error] = errorsOf('@import "a.umw";', { 'a.umw': '@import "b.umw";', 'b.umw': '@import "./a.umw";' });
  expect(error.message).toContain('a.umw → b.umw → a.umw');
});

test('a source map comment reads no file', () => {
  expect(errorsOf('/*# sourceMappingURL=broken.map */', { 'broken.map': 'not JSON' })).toEqual([]);
});

test('UTF-16 and Latin-1 are named as the cause', () => {
  for (const bytes of [
    Buffer.from('\ufefffile { visible: true }', 'utf16le'),
    Buffer.from('file#/é { visible: false }', 'latin1'),
  ]) {
    expect(() => policyOf(bytes)).toThrow('is not UTF-8');
  }
});

describe('damaged input loads or is refused with a reason', () => {
  const workspace = scratchFolder();
  const plan = planOf({ workspace, policy: `${workspace}/policy.umw` });
  const policy = `@justification "a"; @entity room { contains: file; @attribute size { source: given; } }
    @property heat { applies-to: exec; syntax: "<integer>"; restrictive-direction: max; }
    mode#a { dir[name^="s" i] > file:not(#/a.py, :glob("**/{a,b}?")) { editable: ask; &.x { label: a, b } } } // c
    use[of="network#a.example:80"], exec:command("git *") { allow: true } tool#Bash { deny-pattern: "rm *" }
    @default { resource { memory: 2GB } } @facts { exec#a { classes: b; c: d } }`;
  const world =
    'modes: [a, {id: b, parent: a}]\nprincipal: &p {id: x, attributes: {t: 1}}\noverrides:\n  "file#/a": {classes: [x]}\ndiscover:\n  - {root: a, include: ["*.py"]}\n';
  const piece = fc.constantFrom(
    ...'{}()[]:;,#.&>*"\'\\/@!=-| \n\t\0é',
    '',
    'file',
    ':not(',
    '/*',
    'constructor',
    '__proto__',
    '*p',
    '- ',
  );
  const damaged = (text) =>
    fc
      .array(fc.tuple(fc.nat(text.length), fc.nat(6), piece), { minLength: 1, maxLength: 3 })
      .map((edits) => edits.reduce((each, [at, cut, added]) => each.slice(0, at) + added + each.slice(at + cut), text));

  test.each([
    ['policy', fc.tuple(damaged(policy), fc.constant(world))],
    ['world file', fc.tuple(fc.constant(policy), damaged(world))],
  ])('%s', (_, texts) => {
    const property = fc.property(texts, ([policyText, worldText]) => {
      try {
        compilePolicy(
          plan,
          (path) => ({ [plan.location.policy]: policyText, [plan.location.world]: worldText })[path],
        ).policy.close();
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    });
    fc.assert(property, { seed: 11, numRuns: 200 * Number(process.env.EFFORT ?? 1) });
  });
});
