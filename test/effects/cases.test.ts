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

describe.each(['allow', 'deny', 'not-allow'])('%s', (expected) => {
  const sections = fixture(`${expected}.txt`).split(/^## /m).slice(1);
  test.each(sections.map((section) => section.trim().split('\n')).map(([kind, ...lines]) => [kind, lines]))(
    '%s',
    (_kind, lines) => {
      const wrong = lines.flatMap((line) => wrongVerdict(line, expected, workspace.run(line.replaceAll('⏎', '\n'))));
      expect(wrong).toEqual([]);
    },
  );
});
