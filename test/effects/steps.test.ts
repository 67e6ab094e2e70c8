import { analyseCall } from '../../src/guard/decide';
import { sampleWorkspace } from './sample';

const { policy, root } = sampleWorkspace();
const analysisOf = (command) => analyseCall(policy, { tool: 'Bash', input: { command }, cwd: root });

/** The first words of all the steps that these lead to. */
function closure(steps, start, link) {
  const reached = new Set<number>(start);
  for (const index of reached) for (const earlier of steps[index][link]) reached.add(earlier);
  return [...reached].map((index) => steps[index].text.split(' ')[0]);
}

test.each([
  ['source | sink', true],
  ['source | a | b | sink', true],
  ['sink "$(source)"', true],
  ['sink < <(source)', true],
  ['source > >(sink)', true],
  ['x=$(source); y=a$x; sink $y', true],
  ['export X=$(source); sink', true],
  ['source | while read x; do sink $x; done', true],
  ['for x in $(source); do sink $x; done', true],
  ['f() { source; }; f | sink', true],
  ['f() { sink "$1"; }; f "$(source)"', true],
  ['sh -c source | sink', true],
  ['source | sh -c sink', true],
  ['sink <<E\n$(source)\nE', true],
  ['source; sink', false],
  ['source && sink', false],
  ['x=$(source); x=a; sink $x', false],
  ['x=$(source); sink', false],
])('data flows from source to sink in %j: %s', (line, flows) => {
  const { steps } = analysisOf(line.replaceAll('source', 'origin'));
  const sink = steps.findLast((step) => step.text.startsWith('sink'));
  expect(closure(steps, sink.inputs, 'inputs').includes('origin')).toBe(flows);
});

test.each([
  ['scan && push', true],
  ['scan && a && push', true],
  ['scan || exit 1; push', true],
  ['if scan; then push; fi', true],
  ['if ! scan; then exit 1; fi; push', true],
  ['(scan) && { a; push; }', true],
  ['scan && sh -c push', true],
  ['scan; push', false],
  ['scan || push', false],
  ['scan || true && push', false],
  ['a || scan && push', false],
  ['scan | cat && push', false],
  ['! scan && push', false],
  ['scan & push', false],
  ['scan && a; push', false],
  ['echo $(scan) && push', false],
  ['(scan || exit 0) && push', false],
  ['scan() { :; }; scan && push', false],
])('push runs only after scan has succeeded in %j: %s', (line, needs) => {
  const { steps } = analysisOf(line);
  const push = steps.findLast((step) => step.text === 'push');
  expect(closure(steps, push.needs, 'needs').includes('scan')).toBe(needs);
});

test.each([
  ['scan', true],
  ['a; scan', true],
  ['scan && a', true],
  ['scan || exit 1', true],
  ['scan; a', false],
  ['scan || true', false],
  ['scan || exit 0', false],
  ['a && exit; scan', false],
  ['scan | cat', false],
  ['scan &', false],
  ["trap 'exit 0' EXIT; scan", false],
])('the status of %j proves that scan succeeded: %s', (line, proves) => {
  const analysis = analysisOf(line);
  expect(closure(analysis.steps, analysis.proves, 'needs').includes('scan')).toBe(proves);
});

test('a step says how it writes, where it runs and what it hides', () => {
  const [cd, replace, append, test, publish] = analysisOf(
    'cd src; echo > a; echo >> a; A=1 npm test & npm publish',
  ).steps;
  expect(replace.effects[0]).toMatchObject({ kind: 'write', path: `${root}/src/a`, whole: true });
  expect(append.effects[0].whole).toBeFalsy();
  expect(cd).toMatchObject({ cwd: root, opaque: false });
  expect(test).toMatchObject({ cwd: `${root}/src`, opaque: true, outlet: false, altered: true, background: true });
  expect(publish.outlet).toBe(true);
});
