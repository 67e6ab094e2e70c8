import { compile } from '../../compilers/prompt/target';
import { policyOf } from '../support/policy';

const promptOf = (text, context = {}) =>
  compile({ policy: policyOf(text), context, acceptWeaker: false }).contents as string;
const linesOf = (text, context = {}) =>
  promptOf(text, context)
    .split('\n')
    .slice(3)
    .filter((line) => /^- |:$/.test(line));

test('describes each kind of rule', () => {
  const policy = `tool.builtin { allow: true; }
    file { visible: true; }
    dir#/src file:not([name$=".lock"]), outside#~/.npm { editable: true; }
    file[name=".env"] { visible: false; label: secret; justification: "Ask for the value."; }
    exec.read-only, exec#git, network#api.example.com:443 { allow: true; }
    exec:command("git push *")[flags~="force"] { allow: false; }
    exec:command("git push *") { requires: "npm test"; }
    call:carries(secret) network { allow: false; }
    @default { exec { allow: ask; } }
    resource { wall-time: 10m; }`;
  expect(linesOf(policy)).toEqual([
    'You may:',
    '- read any file in the workspace',
    '- edit `src/**` except `**/*.lock`',
    '- edit `~/.npm`',
    '- run any program that is `read-only`; `git`',
    '- contact `api.example.com` with the port `443`',
    '- use whatever matches `tool.builtin`',
    'Ask before you:',
    '- run any program, where no other rule speaks',
    'Never:',
    '- read `**/.env` (Ask for the value.)',
    '- run `git push *` with the flag `force`',
    '- contact any host, while `call:carries(secret)` applies',
    'Also:',
    '- before `git push *`, `npm test` must have succeeded since your last change',
    '- what comes from `**/.env` is labelled `secret` (Ask for the value.)',
    '- each command is limited to wall-time 10m',
  ]);
});

test('describes only the chosen mode', () => {
  const policy = 'mode#build dir#/src { editable: true; } mode#write dir#/docs { editable: true; }';
  expect(linesOf(policy, { mode: 'write' })).toEqual(['You may:', '- edit `docs`']);
});

test('names and justifications stay text', () => {
  const prompt = promptOf('@justification "# a\\a <!-- b"; file#"/x`y\\a z" { visible: true; }');
  expect(prompt).toContain('\n\\# a \\<!-- b\n');
  expect(prompt).toContain('- read `` x`y\\u{a}z ``\n');
});
