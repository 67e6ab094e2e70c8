// The shell command that a client runs for each event.
import { DEADLINE_SECONDS } from '../hook/deadline';
import { NODE_VARIABLES, PROGRAM } from '../hook/launcher';
import { type HookOptions, hookArguments, sourceArguments } from '../hook/options';
import { SOCKET } from '../hook/resident';
import { systemProgram } from '../sandbox/programs';
import { Failure } from '../system/failure';
import { workspaceState } from '../system/folders';
import { shellWord } from '../system/text';
import type { Entries } from './settings';

export type Installation = HookOptions & { readonly source: { readonly workspace: string } };

/** After a tool, the hook may be running `after-change` commands. */
const SECONDS = { before: DEADLINE_SECONDS + 5, after: 600 };

/** Most clients run the call when a hook crashes, but all of them stop at status 2 with a reason. */
const OR_BLOCK = `|| { echo 'umwelt: the hook gave no answer, so the call is denied; run "umwelt doctor"' >&2; exit 2; }`;

/** Setting up TLS and the locale is a tenth of curl's time, and this request needs neither. */
const QUICK_CURL = 'LC_ALL=C GNUTLS_NO_IMPLICIT_INIT=1 OPENSSL_CONF=/dev/null';

/** The hook needs no spare threads, link lookups, WebAssembly or warnings, and Node starts sooner without them. */
const NODE_OPTIONS = ['--v8-pool-size=1', '--preserve-symlinks-main', '--disable-wasm-trap-handler', '--no-warnings'];

const line = (...words: string[]): string => words.map(shellWord).join(' ');

function processCommand(installation: Installation, seconds: number): string {
  // The hook's own deadline cannot end a system call that never returns.
  const timeout = systemProgram('timeout');
  const limit = timeout ? [timeout, '-s', 'KILL', String(seconds)] : [];
  const cleared = NODE_VARIABLES.map((name) => `${name}=`).join(' ');
  const options = NODE_OPTIONS.filter((option) => process.allowedNodeEnvironmentFlags.has(option));
  return `${cleared} ${line(...limit, process.execPath, ...options, PROGRAM, 'hook', ...hookArguments(installation))}`;
}

function requestCommand({ adapter, source, sandbox, observe }: Installation, seconds: number): string {
  const curl = systemProgram('curl');
  if (!curl) throw new Failure('`--resident` needs `curl`', 'install it, or leave the option out');
  const query = new URLSearchParams({
    agent: adapter.name,
    ...(!sandbox && { 'no-sandbox': '' }),
    ...(observe && { observe: '' }),
  });
  const words = sourceArguments(source);
  for (let index = 0; index < words.length; index += 2) query.append(`${words[index]}`.slice(2), `${words[index + 1]}`);
  const options = ['-qsf', '-m', String(seconds), '--noproxy', '*', '-H', 'Expect:', '--unix-socket', SOCKET];
  return `${QUICK_CURL} ${line(curl, ...options, '--data-binary', '@-', `http://umwelt/hook?${query}`)}`;
}

function hookCommand(installation: Installation, seconds: number): string {
  const ordinary = processCommand(installation, seconds);
  if (!installation.resident) return `${ordinary} ${OR_BLOCK}`;
  // The server's answer is printed only once it is whole. In every other case the ordinary hook gets the payload.
  const folder = line('cd', workspaceState(installation.source.workspace));
  const request = `${folder} 2>/dev/null && printf %s "$umwelt_in" | ${requestCommand(installation, seconds)}`;
  return `umwelt_in=$(cat); umwelt_out=$(${request}) && printf %s "$umwelt_out" || printf %s "$umwelt_in" | ${ordinary} ${OR_BLOCK}`;
}

/** The client waits for longer than the server and the hook together may take, since it fails open on its own timeout. */
export function entriesFor(installation: Installation): Entries {
  const { events, entry } = installation.adapter.wiring;
  const phases = ['before', 'after'] as const;
  return Object.fromEntries(
    phases.flatMap((phase) =>
      events[phase].map((event) => [event, entry(hookCommand(installation, SECONDS[phase]), 2 * SECONDS[phase] + 20)]),
    ),
  );
}
