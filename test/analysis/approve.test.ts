import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeWith } from '../support/programs';
import { UMWELT, workspaceWith } from '../support/workspace';

const SRC = 'dir#/src { editable: true; }\n';
const DOCS = 'dir#/docs { editable: true; }\n';

function approved(tree = { 'policy.umw': SRC }) {
  const place = workspaceWith(tree);
  expect(place.umwelt(['approve', '--yes']).status).toBe(0);
  const state = join(place.home, '.local/state/umwelt');
  const record = join(
    state,
    readdirSync(state).find((name) => name.startsWith('work-')),
    'approved.json',
  );
  const value = (entity, property = 'editable') =>
    JSON.parse(place.umwelt(['why', entity, property, '--format', 'json']).stdout).properties[property].value;
  return { ...place, record, value };
}

test('narrowing holds at once, and widening only once approved', () => {
  const { umwelt, write, value } = approved();
  write({ 'policy.umw': DOCS });
  expect([value('src/a'), value('docs/a')]).toEqual(['false', 'false']);
  expect(umwelt(['approve'], { input: 'y\n' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('editable: docs/x'),
  });
  expect(value('docs/a')).toBe('false');
  expect(JSON.parse(umwelt(['approve', '--yes', '--format', 'json']).stdout)).toMatchObject({
    approved: true,
    verdict: 'wider',
  });
  expect([value('src/a'), value('docs/a')]).toEqual(['false', 'true']);
  expect(umwelt(['approve']).stdout).toBe('the policy is already approved\n');
});

test('a narrowing needs no confirmation, and cannot then be taken back without one', () => {
  const { umwelt, write, value } = approved({ 'policy.umw': SRC + DOCS });
  write({ 'policy.umw': SRC });
  expect(umwelt(['approve']).status).toBe(0);
  write({ 'policy.umw': SRC + DOCS });
  expect(value('docs/a')).toBe('false');
});

test('a policy that does not load is not approved', () => {
  const { umwelt, write, record } = approved();
  const before = readFileSync(record, 'utf8');
  write({ 'policy.umw': 'dir#/src { editible: true; }' });
  expect(umwelt(['approve', '--yes']).status).toBe(2);
  expect(readFileSync(record, 'utf8')).toBe(before);
});

test('a damaged record is replaced, but only with confirmation', () => {
  const { umwelt, record, value } = approved();
  writeFileSync(record, '{"format":1,"pol');
  expect(umwelt(['approve'])).toMatchObject({ status: 1, stderr: expect.stringContaining('damaged') });
  expect(umwelt(['approve', '--yes']).status).toBe(0);
  expect(value('src/a')).toBe('true');
});

test.each(readdirSync(join(__dirname, 'fixtures')).filter((name) => name.startsWith('approved-')))(
  '%s still opens',
  (name) => {
    const { umwelt, root, record, write, value } = approved();
    writeFileSync(record, readFileSync(join(__dirname, 'fixtures', name), 'utf8').replaceAll('$WORKSPACE', root));
    write({ 'policy.umw': `${SRC}${DOCS}env#CI { allow: true; }`, 'world.yml': 'modes: [build]' });
    expect([value('src/a'), value('docs/a'), value('env#CI', 'allow')]).toEqual(['true', 'false', 'true']);
    expect(umwelt(['approve'])).toMatchObject({
      stdout: expect.stringContaining('docs/x'),
      stderr: expect.not.stringContaining('cannot be used'),
    });
  },
);

test('after kill -9 at any point the record is the old one or the new, and the next command works', async () => {
  const { umwelt, root, env, write, record } = approved();
  // A long policy makes the write long enough to be hit.
  const policyOf = (round) => `dir#/round${round} { editable: true; }\n// ${'x'.repeat(1_000_000)}\n`;
  const recorded = () => JSON.parse(readFileSync(record, 'utf8')).files[join(root, 'policy.umw')];
  for (let round = 0; round < 10; round++) {
    const before = recorded();
    write({ 'policy.umw': policyOf(round) });
    const child = spawn(process.execPath, [UMWELT, 'approve', '--yes'], { cwd: root, env, stdio: 'ignore' });
    const kill = () => child.kill('SIGKILL');
    const watcher = watch(dirname(record), (_, name) => name.startsWith('approved') && kill());
    const timer = round % 2 ? setTimeout(kill, round * 25) : undefined;
    await once(child, 'exit');
    watcher.close();
    clearTimeout(timer);
    expect([before, policyOf(round)].includes(recorded())).toBe(true);
  }
  expect(umwelt(['approve', '--yes']).status).toBe(0);
  expect(recorded() === policyOf(9)).toBe(true);
}, 60_000);

describeWith(['script'], 'in a terminal', () => {
  test.each([
    ['y', 0, 'true'],
    ['', 1, 'false'],
  ])('the answer %j exits %i', (answer, status, granted) => {
    const { spawn, write, value } = approved();
    write({ 'policy.umw': DOCS });
    const result = spawn('script', ['-qec', `node ${UMWELT} approve`, '/dev/null'], { input: `${answer}\n` });
    expect(result).toMatchObject({ status, stdout: expect.stringContaining('Approve this?') });
    expect(value('docs/a')).toBe(granted);
  });
});
