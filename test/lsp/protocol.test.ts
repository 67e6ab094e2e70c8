import { workspaceWith } from '../support/workspace';
import { editorIn } from './client';

const POLICY = '.umwelt/policy.umw';
let editor;

beforeAll(async () => {
  editor = await editorIn(
    workspaceWith({
      [POLICY]: '',
      '.umwelt/part.umw': 'tool#Read { allow: ask; }',
      '.umwelt/world.yml': 'modes: [review, fix]\ntools: [{ id: mcp__db__query, classes: sql }]',
      'src/auth.py': '',
      'src/lib/a.py': '',
      'src/my file.txt': '',
      'docs/a.md': '',
    }),
  );
});

afterAll(async () => expect(await editor.quit()).toBe(0));

describe('diagnostics', () => {
  test('follow the typing, with exact ranges even after wide characters', async () => {
    editor.type(POLICY, '\ufeff/* 🙂 é */ file { visble: true; }\r\n');
    expect(await editor.diagnostics(POLICY, 1)).toEqual([
      {
        range: { start: { line: 0, character: 19 }, end: { line: 0, character: 25 } },
        severity: 1,
        code: 'unknown-property',
        source: 'umwelt',
        message: 'unknown property `visble`\nhelp: did you mean `visible`?',
      },
    ]);
    editor.type(POLICY, 'file { visible: true; }');
    expect(await editor.diagnostics(POLICY, 0)).toEqual([]);
  });

  test('include false examples and the findings of `check`', async () => {
    editor.type(POLICY, '@examples { allow: read("a"); }');
    expect((await editor.diagnostics(POLICY, 1))[0].range.start.character).toBe(19);
    editor.type(POLICY, 'file { visible: false; }\ndir#/src { visible: true; }');
    expect(await editor.diagnostics(POLICY, 1)).toMatchObject([{ range: { start: { line: 1 } } }]);
  });

  test('see unsaved imports and world files, and the disk again once they are closed', async () => {
    editor.type(POLICY, '@import "part.umw"; tool.sql { allow: true; }');
    editor.type('.umwelt/part.umw', 'tool.sql { allow: maybe; }');
    expect(await editor.diagnostics('.umwelt/part.umw', 1)).toMatchObject([{ code: 'invalid-value' }]);
    editor.close('.umwelt/part.umw');
    await editor.diagnostics('.umwelt/part.umw', 0);
    editor.type('.umwelt/world.yml', 'tols: []');
    expect(await editor.diagnostics('.umwelt/world.yml', 1)).toMatchObject([{ code: 'invalid-world' }]);
    expect(await editor.diagnostics(POLICY, 1)).toMatchObject([{ code: 'unknown-class' }]);
    editor.close('.umwelt/world.yml');
    await editor.diagnostics(POLICY, 0);
  });

  test.each(['other.umw', 'untitled:Untitled-1', 'not/there/yet.umw'])(
    'treat %s as a policy of its own',
    async (name) => {
      editor.type(name, 'fiel {}');
      expect(await editor.diagnostics(name, 1)).toMatchObject([{ code: 'unknown-type' }]);
      editor.close(name);
    },
  );
});

describe('completion', () => {
  const complete = async (text) => {
    const place = editor.type(POLICY, text);
    const { items } = await editor.request('completion', place);
    return items.map(({ textEdit }) => editor.edited(place.textDocument, [textEdit]));
  };

  test.each([
    ['ne|', 'network'],
    ['@li|', '@limit '],
    ['@import "|"', '@import "umwelt:secrets"'],
    ['@import "p|', '@import "part.umw'],
    ['mode#fix dir#/a {\n  ed|', 'mode#fix dir#/a {\n  editable: '],
    ['tool#Bash { allow-|}', 'tool#Bash { allow-pattern: }'],
    ['file { visible: | }', 'file { visible: ask }'],
    ['file { visible:t|', 'file { visible:true'],
    ['resource { memory: 2|', 'resource { memory: 2GB'],
    ['file[|]', 'file[language]'],
    ['file[language="py|"]', 'file[language="python"]'],
    ['file[path^="src/|', 'file[path^="src/lib'],
    ['file:glob("src/a|")', 'file:glob("src/auth.py")'],
    ['file#|', 'file#/docs'],
    ['dir#/src { &:not(#/src/l|', 'dir#/src { &:not(#/src/lib'],
    ['file#/src/m|', 'file#"/src/my file.txt"'],
    ['mode#|', 'mode#review'],
    ['tool:is(#Bash, #Web|)', 'tool:is(#Bash, #WebFetch)'],
    ['tool#mcp|', 'tool#mcp__db__query'],
    ['tool.|', 'tool.sql'],
    ['exec#gi|', 'exec#git'],
    ['exec#git.|', 'exec#git.read-only'],
    ['@default { exec:|', '@default { exec:command('],
    ['exec:command("git pu|', 'exec:command("git push'],
    ['exec:command("git push *")[flags~="|"]', 'exec:command("git push *")[flags~="force"]'],
    ['@examples { de|', '@examples { deny: '],
    ['@examples { deny: run("a"), |', '@examples { deny: run("a"), fetch("'],
    ['@examples { deny: read("do|', '@examples { deny: read("docs'],
  ])('%j offers %j', async (text, expected) => expect(await complete(text)).toContain(expected));

  test.each(['// fi|', '/* a\n fi| */', 'file { justification: "a |', 'dir#/src/au|', 'resource#|'])(
    '%j offers nothing',
    async (text) => expect(await complete(text)).toEqual([]),
  );

  test("knows the policy's own vocabulary and labels while its text does not parse", async () => {
    const start = `@entity table {} env { label: private; }
      @property rows { applies-to: table; syntax: "<integer>"; restrictive-direction: min; }`;
    await complete(`${start}|`);
    expect(await complete(`${start} table { |`)).toContain(`${start} table { rows: `);
    expect(await complete(`${start} table { |`)).not.toContain(`${start} table { visible: `);
    expect(await complete(`${start} call:after(|`)).toEqual([`${start} call:after(private`]);
  });
});

describe('hover', () => {
  const hover = async (text) => (await editor.request('hover', editor.type(POLICY, text)))?.contents.value;

  test.each([
    ['file { edi|table: true; }', '`false` beats `ask` beats `true`'],
    ['net|work {', '**network**: A host'],
    ['file[na|me="a"] {}', '**name**: The last part'],
    ['exec:comm|and("a") {}', 'word by word'],
    ['@lim|it {}', 'only lower'],
    [
      'mode#fix file[name$=".p|y"] { editable: true; }',
      'while `mode#fix` is active\n\nMatches today: `src/auth.py`, `src/lib/a.py`',
    ],
    ['dir#/do|cs { editable: true; }', 'Matches today: `docs/`'],
    ['dir#/do|sc { editable: true; }', 'Matches today: nothing'],
    ['tool[name^="We|b"] { allow: true; }', 'Matches today: `WebFetch`, `WebSearch`'],
  ])('%j', async (text, expected) => expect(await hover(text)).toContain(expected));

  test('is silent in comments and strings', async () => {
    expect(await hover('// fi|le')).toBeUndefined();
    expect(await hover('@justification "a fi|le";')).toBeUndefined();
  });
});

test.each([
  ['fiel {}', 'file {}'],
  ['file { visible: ture; }', 'file { visible: true; }'],
  ['tool#Webfetch {}', 'tool#WebFetch {}'],
  ['exec.readonly {}', 'exec.read-only {}'],
  ['file:glb("a") {}', 'file:glob("a") {}'],
  ['@limt {}', '@limit {}'],
  ['file#*.pem {}', 'file:glob("*.pem") {}'],
  ['exec#python3.11 {}', 'exec#"python3.11" {}'],
  ['network[host$="a.test"] { allow: true; }', 'network:is(#a.test, [host$=".a.test"]) { allow: true; }'],
  ['file { visible: true !important; }', 'file { visible: true; }'],
  ['file[name=“a”] {}', 'file[name="a"] {}'],
  ['tool { allow: true; }\ntool#Read { allow: true; }\n', 'tool { allow: true; }\n'],
  ['# a note\nfile {}', '// a note\nfile {}'],
  ['file {\n  visible: true\n  editable: true;\n}', 'file {\n  visible: true;\n  editable: true;\n}'],
  ['file {\n  visible: true\n  &#/a { editable: true; }\n}', 'file {\n  visible: true;\n  &#/a { editable: true; }\n}'],
])('a quick fix turns %j into %j', async (text, expected) => {
  const { textDocument } = editor.type(POLICY, text);
  const [diagnostic] = await editor.diagnostics(POLICY, 1);
  const [fix] = await editor.request('codeAction', {
    textDocument,
    range: diagnostic.range,
    context: { diagnostics: [diagnostic] },
  });
  expect(editor.edited(textDocument, fix.edit.changes[textDocument.uri])).toBe(expected);
});

test('formatting replaces the text, unless it does not parse', async () => {
  const format = async (text) => {
    const { textDocument } = editor.type(POLICY, text);
    return editor.edited(textDocument, await editor.request('formatting', { textDocument, options: {} }));
  };
  expect(await format('file{visible:true}')).toBe('file { visible: true; }\n');
  expect(await format('file{visible:true')).toBe('file{visible:true');
});
