import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, bigTree, peer, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

/** Enough folders that the hook watches as many as it ever does. */
const FILES = {
  ...Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`src/part${n % 8}/unit${n % 75}/item${n}.js`, 'item\n']),
  ),
  'src/app.js': 'app\n',
  '.gitignore': '.env\n',
  '.env': 'KEY=1\n',
};
const EDIT = { file_path: 'src/app.js', old_string: 'app', new_string: 'new' };
const CALLS = {
  'a shell line': ['Bash', { command: 'git status --short && grep -n app src/app.js | head -5' }],
  'a denied shell line': ['Bash', { command: 'git reset --hard HEAD~1' }],
  'a read': ['Read', { file_path: 'src/app.js' }],
  'an edit': ['Edit', EDIT],
  // Only git can tell which files this changes, so the hook starts a second process.
  'a line that git is asked about': ['Bash', { command: 'git checkout main' }],
};
/** Node's own start varies by 3 ms from run to run. */
const ROUNDS = 61;
const BASE = `tool.builtin, exec { allow: true; }
file { visible: true; editable: true; }
exec:command("git reset *")[flags~="hard"] { allow: false; }
file[name=".env"] { visible: false; }
file[name$=".pem"] { visible: false; }
`;

function policyOf(count) {
  const kinds = [
    (n) => `dir#/vendor/lib${n} { editable: false; }`,
    (n) => `network#host${n}.example.test { allow: true; }`,
    (n) => `exec:command("tool${n} deploy *") { allow: ask; }`,
    (n) => `file[name="secret${n}.txt"] { visible: false; }`,
  ];
  return BASE + Array.from({ length: count - 5 }, (_, n) => kinds[n % 4](n)).join('\n');
}

const eventOf = ({ root }, [tool_name, tool_input]) =>
  JSON.stringify({ session_id: 'bench', cwd: root, hook_event_name: 'PreToolUse', tool_name, tool_input });

function binOf(name) {
  const { bin } = JSON.parse(readFileSync(join(peer(name), 'package.json'), 'utf8'));
  return [process.execPath, join(peer(name), Object.values(bin)[0])];
}

const run = ({ root, env }, [program, ...args], input) =>
  spawnSync(program, args, { cwd: root, env, input, encoding: 'utf8' });
const hookOf = ({ root }) => [process.execPath, UMWELT, 'hook', '--agent', 'claude-code', '--workspace', root];
const peerHook = () => [...binOf('cc-safety-net'), 'hook', '--coding-cli'];

/** A hook that fails is quick too, and must not be timed. */
function answerOf(workspace, argv, input) {
  const output = JSON.parse(run(workspace, argv, input).stdout).hookSpecificOutput;
  if (output.permissionDecisionReason?.includes('cannot judge')) throw new Error(output.permissionDecisionReason);
  return output;
}

/** The work tree is one commit ahead of `main`. */
function commitTwice(workspace) {
  const git = (...args) =>
    run(workspace, ['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.test', ...args]);
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('commit', '-qm', 'Start');
  git('checkout', '-qb', 'topic');
  writeFiles(workspace.root, { 'src/app.js': 'app, changed\n' });
  git('commit', '-qam', 'Change');
}

/** Installs the hook, and gives the shell command that a client would run. */
function install(workspace, ...options) {
  run(workspace, [process.execPath, UMWELT, 'install', '--agent', 'claude-code', ...options]);
  const settings = JSON.parse(readFileSync(join(workspace.root, '.claude/settings.local.json'), 'utf8'));
  return settings.hooks.PreToolUse[0].hooks[0].command;
}

/** The hook's own process in such a command, with the options that it gives to Node. */
function processIn(workspace, command) {
  const options = command.match(/ --\S+(?=.* hook --agent)/g).map((option) => option.trim());
  return hookOf(workspace).toSpliced(1, 0, ...options);
}

/** These have no target: the first two start the hook in another way, and for the others it looks through folders. */
function variations(workspace, command, size) {
  const changeFolder = () => {
    writeFiles(workspace.root, { 'src/draft': '' });
    rmSync(join(workspace.root, 'src/draft'));
  };
  const [edit, search] = [CALLS['an edit'], ['Grep', { pattern: 'app' }]].map((call) => eventOf(workspace, call));
  const argv = processIn(workspace, command);
  const inShell = (words) => ['sh', '-c', '"$@"', 'sh', ...words];
  for (const [name, hook, peerArgv = peerHook()] of [
    ["an edit, without Node's options", { argv: hookOf(workspace), input: edit }],
    ['an edit, in its shell', { argv: ['sh', '-c', command], input: edit }, inShell(peerHook())],
    ['an edit after a folder changed', { argv, input: edit, before: changeFolder }],
    ['a search of all files', { argv, input: search }],
  ]) {
    answerOf(workspace, hook.argv, hook.input);
    const times = race(workspace, { node: BARE_NODE, hook, peer: { argv: peerArgv, input: hook.input } }, 31);
    report(`hook: ${name}, ${size}`, times.hook, '`node -e 0`', times.node);
    report(`hook: ${name}, ${size}`, times.hook, 'cc-safety-net', times.peer, { isPeer: true });
  }
}

async function hooks(rules) {
  const size = `${rules.toLocaleString('en')} rules`;
  const workspace = scratch({ ...FILES, '.umwelt/policy.umw': policyOf(rules) });
  commitTwice(workspace);
  const resident = ['sh', '-c', install(workspace, '--resident')];
  const command = install(workspace);
  const hook = processIn(workspace, command);
  const server = spawn(process.execPath, [UMWELT, 'serve'], { cwd: workspace.root, env: workspace.env });
  const socket = String(await once(server.stdout, 'data')).trim();
  try {
    for (const [name, call] of Object.entries(CALLS)) {
      const input = eventOf(workspace, call);
      for (const argv of [hook, resident]) answerOf(workspace, argv, input);
      const commands = {
        node: BARE_NODE,
        hook: { argv: hook, input },
        resident: { argv: resident, input },
        peer: { argv: peerHook(), input },
        curl: { argv: ['sh', '-c', 'curl -qs --noproxy "*" --unix-socket "$0" -d @- http://umwelt/', socket], input },
      };
      const times = race(workspace, commands, ROUNDS);
      const work = `${name}, ${size}`;
      report(`hook: ${work}`, times.hook, '`node -e 0`', times.node, { atMost: 1.7 });
      report(`hook: ${work}`, times.hook, 'cc-safety-net', times.peer, { atLeast: 1.5 });
      report(`resident hook: ${work}`, times.resident, 'cc-safety-net', times.peer, { atLeast: 5 });
      report(`resident hook: ${work}`, times.resident, '`curl` asking for nothing', times.curl);
    }
  } finally {
    server.kill();
  }
  variations(workspace, command, size);
}

function containedCall(name, workspace, rounds) {
  const filesystem = { allowWrite: ['.'], denyWrite: [], denyRead: ['**/.env', '**/*.pem'] };
  writeFiles(workspace.root, { '.umwelt/policy.umw': BASE });
  writeFiles(workspace.home, {
    'srt.json': JSON.stringify({ filesystem, network: { allowedDomains: [], deniedDomains: [] } }),
  });
  const input = eventOf(workspace, ['Bash', { command: 'true' }]);
  // A ticket is good for one run, so each round gets a new one.
  const sandbox = ['bash', '-c', ''];
  const before = () => sandbox.splice(2, 1, answerOf(workspace, hookOf(workspace), input).updatedInput.command);
  const srt = [...binOf('@anthropic-ai/sandbox-runtime'), '--settings', join(workspace.home, 'srt.json'), 'true'];
  const times = race(
    workspace,
    { hook: { argv: hookOf(workspace), input }, sandbox: { argv: sandbox, before }, srt },
    rounds,
  );
  report(`hook and sandbox for \`true\`, ${name}`, times.hook + times.sandbox, '`srt true`', times.srt, { atLeast: 2 });
}

export default async function hook() {
  for (const rules of [10, 10_000]) await hooks(rules);
  containedCall('a small repository', scratch(FILES), 9);
  containedCall('100,000 files', bigTree(), 5);
}
