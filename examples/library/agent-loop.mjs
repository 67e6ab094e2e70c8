// A guard inside an agent's loop. A fixed list of calls stands in for the model.
import { readFileSync } from 'node:fs';
import { loadPolicy } from 'umwelt';

const text = `
  tool.builtin, exec:is(#git, #curl) { allow: true; }
  file                               { visible: true; }
  mode#fix dir#/src                  { editable: true; }
  network#api.example.com            { allow: true; }

  file#/package.json           { label: internal; }
  call:after(internal) network { allow: false; justification: "what was read here stays here"; }
`;
const policy = loadPolicy({ policy: { text, name: 'agent.umw' } }).under({ mode: 'fix' });

// A subagent can only ever have less.
const reviewer = policy.within({ text: 'tool.builtin { allow: true; } file { visible: true; }', name: 'reviewer.umw' });
const edit = { tool: 'Write', input: { file_path: 'src/app.js', content: '' } };
console.log(`editing: ${policy.decide(edit).verdict} for the agent, ${reviewer.decide(edit).verdict} for its reviewer`);

const tools = {
  Read: ({ file_path }) => readFileSync(file_path, 'utf8'),
  WebFetch: ({ url }) => `the page at ${url}`,
};
const fetchStatus = { tool: 'WebFetch', input: { url: 'https://api.example.com/status' } };
const calls = [fetchStatus, { tool: 'Read', input: { file_path: 'package.json' } }, fetchStatus];

const session = policy.session();
for (const call of calls) {
  const decision = session.decide(call);
  if (decision.verdict === 'allow') {
    session.report(call, { output: tools[call.tool](call.input) });
    console.log(`${call.tool}: done`);
  } else {
    // `decision.message` is written for the model. With `ask`, put it to a person first.
    const { verdict, rule, justification } = decision;
    console.log(`${call.tool}: ${verdict} by ${rule.file}:${rule.line}, ${justification}`);
  }
}
