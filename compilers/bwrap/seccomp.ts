/**
 * The system-call filter, as classic BPF. It closes what mounts and namespaces leave open: sockets that reach the host
 * through a file or a hypervisor, keystrokes pushed into the terminal, and the kernel's keyrings.
 */

interface Architecture {
  readonly audit: number;
  readonly socket: number;
  readonly socketpair: number;
  readonly ioctl: number;
  readonly keyrings: readonly number[];
}

const X86_64: Architecture = { audit: 0xc000003e, socket: 41, socketpair: 53, ioctl: 16, keyrings: [248, 249, 250] };
const ARM64: Architecture = { audit: 0xc00000b7, socket: 198, socketpair: 199, ioctl: 29, keyrings: [217, 218, 219] };
const RISCV64: Architecture = { ...ARM64, audit: 0xc00000f3 };

/** io_uring can open sockets without calling `socket`. */
const IO_URING_SETUP = 425;
const X32_CALLS = 0x40000000;
export const FAMILIES = { inet: 2, inet6: 10, netlink: 16 };
/** A datagram pair could be pointed at any socket file; these stay connected to each other. */
export const PAIR_TYPES = { stream: 1, seqpacket: 5 };
export const TYPE_MASK = 0xf;
export const TERMINAL_INPUT = { TIOCSTI: 0x5412, TIOCLINUX: 0x541c };

const OFFSET = { call: 0, architecture: 4, firstArgument: 16, secondArgument: 24 };
const OPCODE = { load: 0x20, and: 0x54, ifEqual: 0x15, ifAtLeast: 0x35, return: 0x06 };

type Instruction = readonly [opcode: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (offset: number): Instruction => [OPCODE.load, 0, 0, offset];
const ALLOW: Instruction = [OPCODE.return, 0, 0, 0x7fff0000];
const NOT_PERMITTED: Instruction = [OPCODE.return, 0, 0, 0x00050001];
const NO_SUCH_CALL: Instruction = [OPCODE.return, 0, 0, 0x00050026];
const KILL: Instruction = [OPCODE.return, 0, 0, 0x80000000];

/** Runs the body, which must return, if the loaded word is one of the values. */
function when(values: readonly number[], ...body: Instruction[]): Instruction[] {
  const tests = values.map((value, index): Instruction => {
    const later = values.length - 1 - index;
    return [OPCODE.ifEqual, later, later === 0 ? body.length : 0, value];
  });
  return [...tests, ...body];
}

function rulesFor({ audit, socket, socketpair, ioctl, keyrings }: Architecture): Instruction[] {
  return when(
    [audit],
    load(OFFSET.call),
    [OPCODE.ifAtLeast, 0, 1, X32_CALLS],
    NO_SUCH_CALL,
    ...when([IO_URING_SETUP, ...keyrings], NO_SUCH_CALL),
    ...when([socket], load(OFFSET.firstArgument), ...when(Object.values(FAMILIES), ALLOW), NOT_PERMITTED),
    ...when(
      [socketpair],
      load(OFFSET.secondArgument),
      [OPCODE.and, 0, 0, TYPE_MASK],
      ...when(Object.values(PAIR_TYPES), ALLOW),
      NOT_PERMITTED,
    ),
    ...when([ioctl], load(OFFSET.secondArgument), ...when(Object.values(TERMINAL_INPUT), NOT_PERMITTED), ALLOW),
    ALLOW,
  );
}

/** One program for every supported processor, so that a compiled script is the same everywhere. */
export function seccompFilter(): Uint8Array {
  const program = [load(OFFSET.architecture), ...[X86_64, ARM64, RISCV64].flatMap(rulesFor), KILL];
  const view = new DataView(new ArrayBuffer(program.length * 8));
  program.forEach(([opcode, skipIfTrue, skipIfFalse, operand], index) => {
    view.setUint16(index * 8, opcode, true);
    view.setUint8(index * 8 + 2, skipIfTrue);
    view.setUint8(index * 8 + 3, skipIfFalse);
    view.setUint32(index * 8 + 4, operand, true);
  });
  return new Uint8Array(view.buffer);
}
