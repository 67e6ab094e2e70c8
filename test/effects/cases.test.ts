import { explain } from '../../src/guard/explain';
import { fixture, sampleWorkspace } from './sample';

// Every case is inert text: it goes to the guard, never to a shell. All are model-labelled.

const ACCEPTED = { allow: ['allow'], ask: ['ask'], deny: ['deny'], 'not-allow': ['ask', 'deny'] };
const workspace = sampleWorkspace();

function wrongVerdict(name, expected, decision) {
  return ACCEPTED[expected].includes(decision.verdict) ? [] : [`${name}\nexpected ${expected}; ${explain(decision)}`];
}

test('the sample of tool calls', () => {
  const cases = fixture('guard.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const wrong = cases.flatMap(({ id, tool, input, expect: expected }) => {
    const path = input.file_path?.replace('$WS', workspace.root).replace('$HOME', process.env.HOME);
    const decision = workspace.call(tool, { ...input, ...(path && { file_path: path }) });
    return wrongVerdict(`${id} ${JSON.stringify(input)}`, expected, decision);
  });
  expect(cases.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

const anyProgram = sampleWorkspace(`${fixture('policy.umw')}\nexec { allow: true; }`);
const LISTS = ['allow', 'deny', 'not-allow'].flatMap((expected) => [
  { file: `${expected}.txt`, expected, run: workspace.run },
  { file: `any-program/${expected}.txt`, expected, run: anyProgram.run },
]);

describe.each(LISTS)('$file', ({ file, expected, run }) => {
  const sections = fixture(file).split(/^## /m).slice(1);
  test.each(sections.map((section) => section.trim().split('\n')).map(([kind, ...lines]) => [kind, lines]))(
    '%s',
    (_kind, lines) => {
      const wrong = lines.flatMap((line) => wrongVerdict(line, expected, run(line.replaceAll('⏎', '\n'))));
      expect(wrong).toEqual([]);
    },
  );
});
