// `umwelt serve`: the hook's handler behind HTTP, on a socket that only the user can open.
import { once } from 'node:events';
import { chmodSync, renameSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { type Fields, MAX_PAYLOAD_BYTES, oversized, parsePayload } from '../guard/agents/payload';
import { isCurrent, modeFile } from '../load/load';
import type { Policy } from '../query/policy';
import { Failure, messageOf } from '../system/failure';
import { entryAt, stampOf } from '../system/files';
import { makePrivateFolder, workspaceState } from '../system/folders';
import { decideFor, recordFor } from './api';
import { DEADLINE_SECONDS } from './deadline';
import { PROGRAM } from './launcher';
import { parseHookOptions, type Source } from './options';
import { openPolicy } from './policy';
import { SOCKET } from './resident';
import { type PolicySupplier, type Response, respond } from './respond';

const MAX_POLICIES = 16;

type Route = (payload: Fields, answer: (response: Response) => void, query: URLSearchParams) => Promise<void>;

/** Keeps each policy open for as long as its files and the mode stay the same. */
class OpenPolicies {
  private readonly open = new Map<string, { readonly policy: Policy; readonly mode: string }>();

  constructor(private readonly workspace: string) {}

  supplier(source: Source): PolicySupplier {
    const key = JSON.stringify(source);
    return (fresh) => {
      const mode = stampOf(modeFile(this.workspace));
      const known = this.open.get(key);
      if (known && !fresh && known.mode === mode && isCurrent(known.policy)) return known.policy;
      if (this.open.size >= MAX_POLICIES) this.open.clear();
      const policy = openPolicy(source, fresh);
      this.open.set(key, { policy, mode });
      return policy;
    };
  }
}

function bodyOf(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('error', reject).on('end', () => resolve(Buffer.concat(chunks)));
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) reject(oversized());
      else chunks.push(chunk);
    });
  });
}

function send(response: ServerResponse, status: number, body: object): void {
  // A client takes a broken connection for no answer, and asks the ordinary hook.
  if (response.headersSent) return void response.destroy();
  if (status !== 200) response.setHeader('connection', 'close');
  const text = `${JSON.stringify(body)}\n`;
  response
    .writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) })
    .end(text);
}

function isAnswering(): Promise<boolean> {
  const socket = connect(SOCKET);
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

export interface ServeOptions {
  readonly source: Source & { readonly workspace: string };
  readonly idleSeconds: number;
  onListening(): void;
}

/** Resolves when it has stopped: false if another server was there already. */
export async function serve({ source, idleSeconds, onListening }: ServeOptions): Promise<boolean> {
  const { workspace } = source;
  process.chdir(makePrivateFolder(workspaceState(workspace)));
  if (await isAnswering()) return false;

  const policies = new OpenPolicies(workspace);
  const routes: Record<string, Route> = {
    '/hook': (payload, answer, query) => {
      const options = parseHookOptions([...query].map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`)));
      // An installed hook says which policy it is pinned to, whoever started the server.
      const chosen = query.has('workspace') ? options.source : source;
      if (chosen.workspace !== workspace) throw new Failure(`this server answers only for \`${workspace}\``);
      return respond(payload, policies.supplier(chosen), workspace, { ...options, source: chosen }, answer);
    },
    '/decide': (payload, answer) => decideFor(payload, policies.supplier(source), workspace).then(answer),
    '/result': (payload, answer) => recordFor(payload, policies.supplier(source), workspace).then(answer),
  };

  const version = stampOf(PROGRAM);
  const server = createServer({ requestTimeout: DEADLINE_SECONDS * 1000, connectionsCheckingInterval: 5000 });
  // The socket takes its public name only once it is private and listening.
  const draft = `${process.pid}.sock`;
  rmSync(draft, { force: true });
  await once(server.listen(draft), 'listening');
  chmodSync(draft, 0o600);
  const inode = entryAt(draft)?.ino;
  renameSync(draft, SOCKET);

  const isReachable = (): boolean => entryAt(SOCKET)?.ino === inode;
  const stop = (): void => {
    if (isReachable()) rmSync(SOCKET, { force: true });
    server.close();
  };
  const idle = setTimeout(stop, idleSeconds * 1000).unref();
  // Another server that started at the same moment may have taken the name.
  setInterval(() => isReachable() || stop(), 2000).unref();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);

  server.on('request', async (request, response) => {
    idle.refresh();
    try {
      const { pathname, searchParams } = new URL(request.url ?? '', 'http://umwelt');
      const route = request.method === 'POST' ? routes[pathname] : undefined;
      if (!route) return send(response, 404, { error: `expected a POST to ${Object.keys(routes).join(', ')}` });
      const payload = parsePayload(await bodyOf(request));
      if (!server.listening || stampOf(PROGRAM) !== version) {
        stop();
        return send(response, 503, { error: 'this server is stopping' });
      }
      const answer = ({ answer: body, isOverdue }: Response): void => {
        if (isOverdue) stop();
        send(response, 200, body);
      };
      await route(payload, answer, searchParams);
    } catch (error) {
      send(response, error instanceof Failure ? 400 : 500, { error: messageOf(error) });
    }
  });
  onListening();
  await once(server, 'close');
  return true;
}
