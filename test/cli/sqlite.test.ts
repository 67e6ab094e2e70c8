import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { workspaceWith } from '../support/workspace';

const POLICY = `file { visible: true; }
mode#implement file:glob("src/*.py") { editable: true; label: code; }
file[name=".env"] { visible: false; }
exec:command("git *"), network#a.example:443, tool#Read { allow: true; }
resource { memory: 1GB; }`;

const TREE = {
  'policy.umw': POLICY,
  'src/auth.py': '',
  'src/deep/a.py': '',
  "it's; --\n.txt": '',
  '.env': '',
  link: { link: '.env' },
};

describeWith(['sqlite3'], 'an exported database, in stock sqlite3', () => {
  const exported = (more = {}) => {
    const workspace = workspaceWith({ ...TREE, ...more });
    const compile = (name) =>
      workspace.umwelt(['compile', '--target', 'sqlite', '--mode', 'implement', '-o', `../${name}`]);
    expect(compile('out.db').status).toBe(0);
    const query = (sql) =>
      JSON.parse(workspace.spawn('sqlite3', ['-json', '../out.db', sql]).stdout || '[]').map((row) =>
        Object.values(row).join(' '),
      );
    return { ...workspace, compile, query };
  };

  test('gives effective properties, with their rules', () => {
    const { query } = exported();
    expect(
      query(
        "select entity, type, value, file, line from effective_properties join rules on rules.id = rule_id where property = 'editable' and value = 'true'",
      ),
    ).toEqual(['file#/src/auth.py file true policy.umw 2']);
    expect(
      query(
        "select entity from effective_properties where property = 'visible' and value = 'false' and type = 'file' order by 1",
      ),
    ).toEqual(['file#/.env', 'file#/link']);
    expect(
      query("select value from effective_properties where entity = 'file#/src/auth.py' and property = 'label'"),
    ).toEqual(['["code"]']);
    expect(
      query(
        "select entity from effective_properties where property = 'allow' and value = 'true' and type != 'env' order by 1",
      ),
    ).toEqual(['exec#git', 'network#a.example:443', 'tool#Read']);
    expect(query("select value, amount from effective_properties where property = 'memory'")).toEqual([
      '1GB 1073741824',
    ]);
  });

  test('gives the candidates', () => {
    expect(
      exported().query(
        "select value, line from cascade_candidates join rules on rules.id = rule_id where entity = 'file#/.env' order by line",
      ),
    ).toEqual(['true 1', 'false 3']);
  });

  test('lists the files that `discover` picks, with names as text', () => {
    const files = "select id from entities where type = 'file' order by 1";
    expect(exported().query(files)).toContain("/it's; --\n.txt");
    expect(exported({ 'world.yml': 'discover: { root: src, include: "*.py", exclude: deep }' }).query(files)).toEqual([
      '/src/auth.py',
    ]);
  });

  test('lists a declared entity once, under its canonical id', () => {
    const world = `entities:
  - { type: file, id: ./src/auth.py, classes: [own] }
  - { type: network, id: "A.example.:443", classes: [own] }`;
    expect(
      exported({ 'world.yml': world }).query("select entity from entities where classes like '%own%' order by 1"),
    ).toEqual(['file#/src/auth.py', 'network#a.example:443']);
  });

  test('is the same bytes each time', () => {
    const { compile, top } = exported();
    compile('again.db');
    expect(readFileSync(join(top, 'again.db')).equals(readFileSync(join(top, 'out.db')))).toBe(true);
  });
});

test('a policy that does not load compiles to nothing', () => {
  const { umwelt, has } = workspaceWith({ 'policy.umw': 'file { visible: yes }' });
  expect(umwelt(['compile', '--target', 'sqlite', '-o', 'out.db'])).toMatchObject({ status: 2, stdout: '' });
  expect(has('out.db')).toBe(false);
});
