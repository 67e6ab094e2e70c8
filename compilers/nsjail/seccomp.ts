import { FAMILIES, PAIR_TYPES, TERMINAL_INPUT, TYPE_MASK } from '../bwrap/seccomp';

const CLONE_NEWUSER = '0x10000000';
/** The calls below, as an x32 program numbers them. Kafel would take those numbers for other calls. */
const X32_CALLS = [41, 53, 56, 248, 249, 250, 272, 425, 435, 514].map(
  (call) => `SYSCALL[0x${(0x40000000 + call).toString(16)}]`,
);

const noneOf = (word: string, values: object): string =>
  Object.values(values)
    .map((value) => `${word} != ${value}`)
    .join(' && ');

/**
 * bubblewrap's system-call filter in Kafel, nsjail's language. It also forbids nested user namespaces, for which
 * nsjail has no setting. The flags of `clone3` cannot be inspected, and the C library falls back to `clone`.
 */
export const KAFEL_POLICY: readonly string[] = [
  'ERRNO(1) {',
  `  socket(family) { ${noneOf('(family & 0xffffffff)', FAMILIES)} },`,
  `  socketpair(family, type) { ${noneOf(`(type & ${TYPE_MASK})`, PAIR_TYPES)} },`,
  `  ioctl(fd, request) { ${Object.values(TERMINAL_INPUT)
    .map((request) => `(request & 0xffffffff) == ${request}`)
    .join(' || ')} },`,
  `  clone(flags) { (flags & ${CLONE_NEWUSER}) != 0 },`,
  `  unshare(flags) { (flags & ${CLONE_NEWUSER}) != 0 }`,
  '}',
  'ERRNO(38) { clone3, io_uring_setup, add_key, request_key, keyctl }',
  `ERRNO(38) { ${X32_CALLS.join(', ')} }`,
  'DEFAULT ALLOW',
];
