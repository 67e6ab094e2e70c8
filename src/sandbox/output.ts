import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  write,
} from 'node:fs';
import { Socket } from 'node:net';
import { codeOf } from '../system/failure';
import { systemProgram } from './programs';
import type { Stream } from './supervise';

/** A view of what a command prints, so that its failure can be explained. */
interface Overheard {
  /** The streams to give the command. */
  readonly stdio: readonly Stream[];
  /** The end of what it printed. Resolves once all of that has been passed on. */
  finish(): Promise<string>;
}

const TAIL_BYTES = 1 << 16;
const RETRY_MS = 5;
/** Where no process namespace ends them, stragglers can hold a pipe open for ever. */
const STRAGGLER_MS = 500;

function describe(stream: Stream | undefined): Stats | undefined {
  return typeof stream === 'number' ? fstatSync(stream) : undefined;
}

function isSame(left: Stats | undefined, right: Stats | undefined): boolean {
  return left !== undefined && left.ino === right?.ino && left.dev === right.dev;
}

/** Output that goes to a file can simply be read back. */
function readBack(descriptor: number, from: number): string {
  const { size } = fstatSync(descriptor);
  const tail = Buffer.alloc(Math.max(0, Math.min(size - from, TAIL_BYTES)));
  try {
    const reader = openSync(`/dev/fd/${descriptor}`, 'r');
    readSync(reader, tail, 0, tail.length, size - tail.length);
    closeSync(reader);
    return tail.toString();
  } catch {
    return '';
  }
}

function renamed(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

/**
 * Node's own "pipes" are sockets, on which `> /dev/stderr` fails. Making a real one takes a process, so each run borrows
 * the last one's, by renaming it.
 */
function borrowPipe(folder: string): { reader: number; writer: number; giveBack(): void } | undefined {
  const [spare, path] = [`${folder}/pipe`, `${folder}/pipe-${process.pid}-${Math.random().toString(36).slice(2)}`];
  if (!renamed(spare, path)) spawnSync(systemProgram('mkfifo') ?? '/usr/bin/mkfifo', [path], { stdio: 'ignore' });
  try {
    chmodSync(path, 0o600);
    const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    // Where stragglers can outlive the command, they may still hold the pipe.
    const giveBack = (): void => void (process.platform === 'linux' ? renamed(path, spare) : rmSync(path));
    return { reader, writer: openSync(path, 'w'), giveBack };
  } catch {
    return undefined;
  }
}

/** Never blocks, since the proxy and the wall clock share this thread. */
async function writeAll(descriptor: number, chunk: Buffer): Promise<void> {
  for (let done = 0; done < chunk.length; ) {
    done += await new Promise<number>((resolve, reject) => {
      write(descriptor, chunk, done, (error, written) => {
        if (codeOf(error) === 'EAGAIN') setTimeout(resolve, RETRY_MS, 0);
        else if (error) reject(error);
        else resolve(written);
      });
    });
  }
}

function relay(reader: number, destination: number): { source: Socket; tail: Promise<string> } {
  const source = new Socket({ fd: reader, readable: true, writable: false });
  let tail = Buffer.alloc(0);
  let writing = Promise.resolve();
  source.on('data', (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
    source.pause();
    // If our reader has gone, closing the pipe tells the command so.
    writing = writeAll(destination, chunk).then(
      () => void source.resume(),
      () => void source.destroy(),
    );
  });
  const closed = new Promise((resolve) => source.on('close', resolve));
  return { source, tail: closed.then(() => writing).then(() => tail.toString()) };
}

/** Listens in on standard error without changing what kind of thing it is. A terminal is left alone. */
export function overhear(stdio: readonly Stream[], scratchFolder: string): Overheard {
  const [output, errors] = [describe(stdio[1]), describe(stdio[2])];
  const isShared = isSame(output, errors);
  const files = [isShared ? undefined : output, errors].flatMap((stream, index) =>
    stream?.isFile() ? [() => readBack(stdio[index + 1] as number, stream.size)] : [],
  );
  const inFiles = (): string => files.map((read) => read()).join('\n');
  const pipe = errors?.isFIFO() || errors?.isSocket() ? borrowPipe(scratchFolder) : undefined;
  if (pipe === undefined) return { stdio, finish: async () => inFiles() };
  const { reader, writer, giveBack } = pipe;
  const { source, tail } = relay(reader, stdio[2] as number);
  return {
    // Two streams that were one stay one, or their lines would change places.
    stdio: stdio.map((stream, index) => (index === 2 || (index === 1 && isShared) ? writer : stream)),
    async finish(): Promise<string> {
      closeSync(writer);
      if (process.platform !== 'linux') source.setTimeout(STRAGGLER_MS, () => source.destroy());
      const relayed = await tail;
      giveBack();
      return `${relayed}\n${inFiles()}`;
    },
  };
}
