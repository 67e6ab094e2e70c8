import type { Mount, Plan } from '../mounts/plan';
import { MountTable, scratchFolders } from '../mounts/table';
import type { Machine } from './machine';
import type { Message } from './textproto';

interface Entry {
  readonly mount: Message;
  readonly reason?: string;
}

export interface Section {
  readonly title: string;
  readonly entries: readonly Entry[];
}

/** Mounts made here are covered by the real one before the command starts. */
const COVERED = { folder: '/dev/shm', file: '/dev/null' };
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
const DEVICE_LINKS = {
  fd: '/proc/self/fd',
  stdin: '/proc/self/fd/0',
  stdout: '/proc/self/fd/1',
  stderr: '/proc/self/fd/2',
  ptmx: 'pts/ptmx',
};

export function readOnly(src: string, dst = src): Message {
  return { src, dst, is_bind: true, nosuid: true, nodev: true };
}

const emptyFolder = (dst: string, mode = 755): Message => ({ dst, fstype: 'tmpfs', options: `mode=${mode}` });
const symlink = (dst: string, src: string): Message => ({ src, dst, is_symlink: true });
const unexplained = (mount: Message): Entry => ({ mount });

function messageFor(mount: Mount): Message {
  const { path } = mount;
  switch (mount.kind) {
    case 'read-only':
      return readOnly(path);
    case 'writable':
      return { ...readOnly(path), nodev: path.startsWith('/dev/') ? undefined : true, rw: true };
    case 'empty':
    case 'staged':
      return emptyFolder(path, mount.kind === 'empty' && mount.isShut ? 444 : 755);
    case 'masked':
      // Without `nodev` this would read as an empty file, and be committed as one.
      return readOnly('/dev/null', path);
    case 'symlink':
      return symlink(path, mount.target);
  }
}

/** nsjail makes only the top of a bound tree read-only, so every mount of the host below it needs its own entry. */
function withSubmounts({ mounts, placeholders }: Plan, machine: Machine): Mount[] {
  const table = new MountTable(mounts);
  const isPrivate = (point: string, holder: Mount): boolean =>
    holder.path === '/' && /^\/(proc|dev|tmp)(\/|$)/.test(point);
  const submounts = machine.mountPoints.filter((point) => {
    const holder = table.holding(point);
    return holder?.kind === 'read-only' && holder.path !== point && !isPrivate(point, holder) && machine.kindOf(point);
  });
  const all: Mount[] = [
    ...mounts,
    ...submounts.map((path): Mount => ({ kind: 'read-only', path, reason: 'a mount on the host' })),
    ...placeholders.map((place): Mount => ({ ...place, kind: 'read-only' })),
  ];
  return all.sort((left, right) => (left.path < right.path ? -1 : 1));
}

/**
 * Binds each path somewhere harmless, where the next mount covers it. That does two things. A path that has gone stops
 * nsjail, which would otherwise make it on the host. And the path becomes a mount point, so it cannot be renamed; being
 * covered, it does not stop files moving between folders.
 */
function anchors({ mounts, pins }: Plan, machine: Machine): Message[] {
  const table = new MountTable(mounts);
  const onHost = mounts.filter(({ path, kind }) => {
    const holder = table.above(path);
    return kind !== 'symlink' && holder !== undefined && holder.kind !== 'empty';
  });
  return [...new Set([...onHost.map(({ path }) => path), ...pins])].map((src) => {
    const kind = machine.kindOf(src) ?? 'folder';
    return { src, dst: COVERED[kind], is_bind: true, is_dir: kind === 'folder' };
  });
}

function privateMounts({ mounts, resources }: Plan): Message[] {
  const size = resources.tmpfs === undefined ? '' : `,size=${Math.max(1, Math.floor(resources.tmpfs))}`;
  return [
    { dst: '/proc', fstype: 'proc', nosuid: true, nodev: true, noexec: true },
    ...DEVICES.map((name) => ({ src: `/dev/${name}`, dst: `/dev/${name}`, is_bind: true, rw: true })),
    { dst: '/dev/pts', fstype: 'devpts', options: 'newinstance,ptmxmode=0666,mode=620', rw: true },
    ...Object.entries(DEVICE_LINKS).map(([name, target]) => symlink(`/dev/${name}`, target)),
    ...scratchFolders(mounts).map((dst) => ({
      dst,
      fstype: 'tmpfs',
      options: `mode=1777${size}`,
      rw: true,
      nosuid: true,
      nodev: true,
    })),
  ];
}

/** nsjail's mounts for a plan, in the order that it must get them. `supplied` are further mounts of umwelt's own. */
export function sectionsFor(plan: Plan, machine: Machine, supplied: readonly Message[] = []): Section[] {
  const entries = withSubmounts(plan, machine).map((mount) => ({ mount: messageFor(mount), reason: mount.reason }));
  const root = entries.filter(({ mount }) => mount.dst === '/');
  const sections = [
    { title: 'The root', entries: [...root, unexplained(emptyFolder('/dev'))] },
    {
      title: 'Paths that must exist, and must not be renamed; later mounts cover these',
      entries: anchors(plan, machine).map(unexplained),
    },
    { title: 'Private to the sandbox', entries: privateMounts(plan).map(unexplained) },
    { title: 'Files', entries: entries.filter((entry) => !root.includes(entry)) },
    { title: "umwelt's own files", entries: supplied.map(unexplained) },
  ];
  return sections.filter((section) => section.entries.length > 0);
}
