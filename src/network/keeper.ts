import { type ChildProcess, spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import { Failure } from '../system/failure';
import { printable } from '../system/text';
import { tolerant } from './sockets';

/**
 * A socket belongs for life to the network namespace where it was made. So this program only makes sockets and hands
 * them over; no data passes through it. It shares nothing else with the sandbox, which cannot see or signal it.
 * It has nothing to save, and `process.exit` can hang (see `exitSoon`).
 */
const PROGRAM = `
const net = require('node:net');
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', ({ id, action, host, port }) => {
  const made = action === 'listen'
    ? net.createServer((early) => early.destroy()).listen(port, host, () => process.send({ id, pid: process.pid }, made, () => made.close()))
    : net.connect({ host, port, noDelay: true }, () => process.send({ id }, made)).pause();
  made.on('error', ({ code }) => process.send({ id, code }));
});`;

interface Waiter {
  resolve(handle: unknown): void;
  reject(error: Error): void;
}

/** A process in a new network namespace, which makes sockets there on request. */
export class Keeper {
  readonly #process: ChildProcess;
  readonly #waiting = new Map<number, Waiter>();
  #requests = 0;
  #failure: Failure | undefined;
  /** Known once it has answered. The process that was spawned stays outside the namespace. */
  pid: number | undefined;

  /** `isolate` is a command line that runs the rest of its arguments in new user and network namespaces. */
  constructor(isolate: readonly string[]) {
    const [program = '', ...args] = isolate;
    let complaint = '';
    this.#process = spawn(program, [...args, process.execPath, '-e', PROGRAM], {
      cwd: '/',
      env: {},
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // Ctrl-C is for the command, which may well go on using the network.
      detached: true,
    });
    this.#process.stderr?.on('data', (text) => {
      complaint += text;
    });
    this.#process.on('message', ({ id, pid, code }: { id: number; pid?: number; code?: string }, handle) => {
      this.pid ??= pid;
      const waiter = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (handle) waiter?.resolve(handle);
      else waiter?.reject(new Error(code));
    });
    const fail = (cause: string): void => {
      this.#failure ??= new Failure(`cannot set up the sandbox's network: ${printable(cause.trim())}`);
      for (const waiter of this.#waiting.values()) waiter.reject(this.#failure);
      this.#waiting.clear();
    };
    this.#process
      .on('error', (error) => fail(error.message))
      .on('close', () => fail(complaint || `\`${program}\` ended`));
  }

  listen(address: string, port: number): Promise<Server> {
    return this.#ask('listen', address, port) as Promise<Server>;
  }

  async dial(address: string, port: number): Promise<Socket> {
    return tolerant((await this.#ask('dial', address, port)) as Socket);
  }

  close(): void {
    if (this.#process.connected) this.#process.disconnect();
    this.#process.stderr?.destroy();
    this.#process.unref();
  }

  #ask(action: string, host: string, port: number): Promise<unknown> {
    const id = this.#requests++;
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#waiting.set(id, { resolve, reject });
      // If this cannot be sent the keeper has ended, and its last words say more than the failed write.
      this.#process.send({ id, action, host, port }, () => {});
    });
  }
}
