import fc from 'fast-check';
import { quote } from '../../src/patterns/quoting';

// Few names, so that rules and trees meet often. Each odd one would break some quoting.
export const FOLDERS = ['src', 'lib', 'a b', '[id]', 'dönér', '$(touch x)', 'q"\'', 'n\nl'];
const FILES = ['a.ts', 'b.md', '.env', 'k.pem', 'c d.ts', '`e`;\\.md', '日本.pem', 'f\n(deny).ts'];
const ENDINGS = ['.ts', '.md', '.pem'];

const skewed = (names) => fc.oneof(fc.constantFrom(...names.slice(0, 3)), fc.constantFrom(...names));
const [folderName, fileName] = [skewed(FOLDERS), skewed(FILES)];
const ending = fc.constantFrom(...ENDINGS);
const folder = fc.array(folderName, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
const file = fc.tuple(fc.array(folderName, { maxLength: 3 }), fileName).map((parts) => parts.flat().join('/'));
const inGlob = (text) => text.replaceAll('\\', '\\\\');

/** Prefers what the tree holds, but also names what it lacks. */
function selectorsFor(files) {
  const existingFile = fc.constantFrom(...files);
  const existingFolder = fc
    .tuple(existingFile, fc.integer({ min: 1, max: 2 }))
    .map(([path, depth]) => path.split('/').slice(0, -1).slice(0, depth).join('/') || 'src');
  const someFolder = fc.oneof({ arbitrary: existingFolder, weight: 4 }, folder);
  const someFile = fc.oneof({ arbitrary: existingFile, weight: 4 }, file);
  const literal = fc.oneof(
    { arbitrary: someFolder.map((path) => `dir#${quote(`/${path}`)}`), weight: 2 },
    someFile.map((path) => `file#${quote(`/${path}`)}`),
  );
  const pattern = fc.oneof(
    fileName.map((name) => `file[name=${quote(name)}]`),
    ending.map((end) => `file[name$=${quote(end)}]`),
    folderName.map((name) => `dir[name=${quote(name)}]`),
    someFolder.map((path) => `file[path^=${quote(`${path}/`)}]`),
    fc
      .tuple(someFolder, fc.constantFrom('*', '**/*', '*/*', '?'), fc.constantFrom('', ...ENDINGS))
      .map(([path, middle, end]) => `file:glob(${quote(`${inGlob(path)}/${middle}${end}`)})`),
    fc.tuple(folderName, fileName).map(([above, name]) => `file:glob(${quote(inGlob(`**/${above}/${name}`))})`),
    fc.tuple(someFolder, ending).map(([path, end]) => `dir#${quote(`/${path}`)} file[name$=${quote(end)}]`),
    someFolder.map((path) => `dir#${quote(`/${path}`)} > file`),
  );
  const simple = fc.oneof({ arbitrary: literal, weight: 3 }, { arbitrary: pattern, weight: 2 });
  const excepting = fc
    .tuple(fc.oneof(fc.constant('file'), literal), fc.oneof(someFolder, someFile), fc.option(ending, { freq: 2 }))
    .map(
      ([outer, path, end]) =>
        `${outer}${outer.startsWith('dir') ? ' file' : ''}:not(${end ? `[name$=${quote(end)}]` : `#${quote(`/${path}`)}`})`,
    );
  const outside = fc.constantFrom('outside#~/shared', 'outside#~/shared/inner', 'outside#~/shared/inner/k.pem');
  return { inside: fc.oneof({ arbitrary: simple, weight: 5 }, excepting), outside };
}

function policiesFor(files) {
  const { inside, outside } = selectorsFor(files);
  const values = [
    'visible: false',
    'visible: true',
    'editable: true',
    'editable: true',
    'editable: false',
    'editable: ask',
  ];
  const rule = fc
    .tuple(
      fc.oneof(
        { arbitrary: fc.tuple(inside, fc.constantFrom(...values, 'deletable: false')), weight: 5 },
        fc.tuple(outside, fc.constantFrom(...values)),
      ),
      fc.constantFrom('', '', '', '', '@default', '@limit', 'exec#git'),
    )
    .map(([[selector, value], wrapper]) => {
      if (wrapper === 'exec#git') return `${wrapper} ${selector} { ${value}; }`;
      const text = `${selector} { ${value}; }`;
      return wrapper === '' || (wrapper === '@limit' && value.endsWith('true')) ? text : `${wrapper} { ${text} }`;
    });
  const opening = fc.constantFrom(
    '',
    'file { visible: true; }',
    'file { editable: true; }',
    'file { visible: true; } dir:is(#/src, #/lib, #"/a b") { editable: true; }',
    'dir:is(#/src, #/lib) { editable: true; } outside#~/shared { editable: true; }',
    '@default { file { editable: true; } }',
  );
  return fc.tuple(opening, fc.array(rule, { minLength: 1, maxLength: 4 })).map((parts) => parts.flat().join('\n'));
}

/** A tree of files and links, a policy about it, and now and then a second policy around that one. */
export const worlds = fc.uniqueArray(file, { minLength: 3, maxLength: 9, size: 'max' }).chain((files) =>
  fc.record({
    files: fc.constant(files),
    link: fc.option(fc.tuple(file, fc.constantFrom(...files)), { freq: 2, nil: undefined }),
    policy: policiesFor(files),
    within: fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, policiesFor(files)),
  }),
);

/** Worlds that chance seldom makes, in which only a moved folder would get round a rule. */
export const EXAMPLES = [
  'file#"/src/a b/[id]/k.pem" { visible: false; }',
  'file[name=".env"] { visible: false; } file[name$=".md"] { deletable: false; }',
  'file#/src/lib/a.ts, file:glob("src/*/[id]/*.ts") { editable: false; }',
  'file:glob("**/lib/a.ts") { editable: false; }',
  'file[name="k.pem"] { editable: false; } outside#~/shared { editable: true; }',
].map((rules) => [
  {
    files: ['src/a b/[id]/k.pem', 'src/a b/[id]/n\nl/.env', 'src/dönér/a.ts', 'src/q"\'/b.md', 'lib/c d.ts'],
    policy: `dir#/src, dir#/lib { editable: true; } ${rules}`,
  },
]);

/** What a command might try to make in a folder. */
export const NEW_NAMES = ['new', 'z.ts', 'z.pem', ...FILES.slice(0, 3), ...FOLDERS.slice(0, 2)];
