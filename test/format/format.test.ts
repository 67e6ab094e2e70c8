import { chmodSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { formatSheet } from '../../src/format/format';
import { policyOf } from '../support/policy';
import { PROJECT, workspaceWith } from '../support/workspace';

const format = (text) => formatSheet({ path: '', name: 'policy.umw', text });

describe('the layout', () => {
  test.each([
    ['spaces', 'file{visible:true}', 'file { visible: true; }\n'],
    ['an empty file', '\n\n', ''],
    ['an empty block', 'file {\n\n}', 'file {}\n'],
    ['a block over several lines', 'file\n{\n\t\tvisible :true;;\n\n\n}', 'file {\n  visible: true;\n}\n'],
    ['lists', 'exec:is( #a ,#b ),tool{allow:ask}', 'exec:is(#a, #b), tool { allow: ask; }\n'],
    ['combinators', 'mode#a   dir#/b>file{}', 'mode#a dir#/b > file {}\n'],
    ['attributes', `file[ name $= '.PEM'I ][path=a]{}`, 'file[name$=".PEM" i][path=a] {}\n'],
    [
      'quotes',
      `@import'a.umw';file#'a b'{justification:'a "b"'}`,
      `@import "a.umw";\nfile#"a b" { justification: 'a "b"'; }\n`,
    ],
    ['ids', 'network#localhost:80,file#/a\\ b//c{}', 'network#localhost:80, file#/a\\ b//c {}\n'],
    ['neighbours', 'file{}\nnetwork#a{}\n\n\n\ntool{}', 'file      {}\nnetwork#a {}\n\ntool {}\n'],
    ['nesting', 'mode#a{\nfile{&#/b{editable:true}}}', 'mode#a {\n  file { &#/b { editable: true; } }\n}\n'],
    ['broken lists', 'exec:is(\n#a,#b,\n      #c\n    ),\n  tool{}', 'exec:is(\n  #a, #b,\n  #c\n),\ntool {}\n'],
    ['broken values', '@examples{\ndeny:run("a"),\nrun( "b" )}', '@examples {\n  deny: run("a"),\n    run("b");\n}\n'],
    ['Windows line endings', 'file{\r\nvisible:true}\r\n', 'file {\r\n  visible: true;\r\n}\r\n'],
    [
      'comments',
      '// a\n\nfile, // b\ndir { // c\nvisible:true // d\n/* e */}/* f */',
      '// a\n\nfile, // b\ndir { // c\n  visible: true; // d\n  /* e */\n} /* f */\n',
    ],
    [
      'a line that is too long',
      `file{visible:true;justification:"${'x'.repeat(90)}"}`,
      `file {\n  visible: true;\n  justification: "${'x'.repeat(90)}";\n}\n`,
    ],
  ])('%s', (_, text, expected) => {
    expect(format(text)).toBe(expected);
    expect(format(expected)).toBe(expected);
  });

  test.each(readdirSync(join(PROJECT, 'vocab')).filter((name) => name.endsWith('.umw')))('settles on %s', (name) => {
    const once = format(readFileSync(join(PROJECT, 'vocab', name), 'utf8'));
    expect(format(once)).toBe(once);
  });
});

describe('however a policy is spaced and commented', () => {
  // `_` is optional white space, and `^` is required.
  const RULES = [
    '@import^"umwelt-part.umw"_;',
    'file_{_visible_:_true_;_}',
    `mode#a^dir#/src_>_file[_name_$=_'.py'^i_]_{_editable_:_true_;_justification_:_'a // b /* c */'_}`,
    'exec:is(_#git_,_#"a.b"_):not(_:command("git push *")_)_,_tool#Bash_{_allow_:_ask_}',
    '@default_{_network#localhost:80^,_network[host$=".a.test"]_{_allow_:_true_;_}_}',
    'dir#/a^{_label_:_a_,_b_;_&:not(_#/a/b^)_{_visible_:_false_}_file_{_deletable_:_false_}_}',
  ];
  const COMMENTS = [' /* one */ ', ' /* two\n lines */', ' // rest; {\n', '\n/* a */ /* b */\n'];
  const gap = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom('', ' ', '\t', '\n', '\n\n\n') },
    fc.constantFrom(...COMMENTS),
  );
  const sheets = fc
    .tuple(fc.shuffledSubarray(RULES, { minLength: 1 }), fc.infiniteStream(gap))
    .map(([rules, gaps]) => rules.join('_').replace(/[_^]/g, (mark) => gaps.next().value || (mark === '^' ? ' ' : '')));
  const commentsOf = (text) => text.match(/one|two|rest|\* a|\* b/g);

  test('formatting is idempotent and keeps the comments in order', () => {
    const property = fc.property(sheets, (text) => {
      const once = format(text);
      expect(format(once)).toBe(once);
      expect(commentsOf(once)).toEqual(commentsOf(text));
    });
    fc.assert(property, { seed: 8, numRuns: 1000 });
  });

  test('the compiled claims stay the same', () => {
    const claimsOf = (text) => {
      const policy = policyOf(text, { 'umwelt-part.umw': '' });
      const formulas = new Map(
        ['file', 'exec', 'tool', 'network'].flatMap((type) =>
          policy.compounds(type).map((each) => [each.id, each.formula]),
        ),
      );
      const claims = policy.allClaims().filter(({ rule }) => rule.file === 'policy.umw');
      return claims.map((each) => [
        formulas.get(each.compound),
        each.property,
        each.value,
        each.tier,
        each.justification,
      ]);
    };
    const property = fc.property(sheets, (text) => expect(claimsOf(format(text))).toEqual(claimsOf(text)));
    fc.assert(property, { seed: 8, numRuns: 15 });
  });
});

describe('umwelt fmt', () => {
  test('formats the policy and its imports, through links and with their permissions', () => {
    const workspace = workspaceWith({
      'policy.umw': { link: 'real.umw' },
      'real.umw': '\ufeff@import "part.umw";file{visible:true}',
      'part.umw': 'tool{allow:ask}',
    });
    chmodSync(join(workspace.root, 'part.umw'), 0o600);
    expect(workspace.umwelt(['fmt', '--check'])).toMatchObject({
      status: 1,
      stdout: 'would format part.umw\nwould format policy.umw\n',
    });
    expect(workspace.read('part.umw')).toBe('tool{allow:ask}');
    expect(workspace.umwelt(['fmt']).status).toBe(0);
    expect(workspace.read('real.umw')).toBe('\ufeff@import "part.umw";\nfile { visible: true; }\n');
    expect(lstatSync(join(workspace.root, 'policy.umw')).isSymbolicLink()).toBe(true);
    expect(statSync(join(workspace.root, 'part.umw')).mode & 0o777).toBe(0o600);
    expect(workspace.umwelt(['fmt', '--check'])).toMatchObject({ status: 0, stdout: '' });
  });

  test('changes no file if one does not parse', () => {
    const workspace = workspaceWith({ 'a.umw': 'file{}', 'b.umw': 'file { visible: true' });
    const { status, stderr } = workspace.umwelt(['fmt', 'a.umw', 'b.umw']);
    expect([status, workspace.read('a.umw')]).toEqual([2, 'file{}']);
    expect(stderr).toContain('b.umw:1:1: error[syntax]: unclosed block');
  });

  test('filters standard input', () => {
    expect(workspaceWith().umwelt(['fmt', '-'], { input: 'file{}' })).toMatchObject({ status: 0, stdout: 'file {}\n' });
  });
});
