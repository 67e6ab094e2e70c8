import type { PortSet } from '../addresses';
import { allow, any, deny, type Filter, only, paths, type Rule, tree } from './filter';
import { quoted } from './syntax';

const named = (kind: string, names: string): Filter =>
  any(names.split(/\s+/).map((name) => ({ text: `(${kind} ${quoted(name)})` })));

/** By name, since `kern.procargs2` gives away the environment of other processes. */
const SYSCTLS = any([
  named('sysctl-name-prefix', 'hw. machdep.cpu. kern.os'),
  named(
    'sysctl-name',
    `kern.argmax kern.boottime kern.hostname kern.maxfiles kern.maxfilesperproc kern.maxproc kern.ngroups
     kern.secure_kernel kern.usrstack64 kern.version security.mac.lockdown_mode_state sysctl.proc_cputype
     sysctl.proc_translated vm.loadavg`,
  ),
]);

/** User names, logging, notifications and the per-user folders. None of them starts a program. */
const SERVICES = named(
  'global-name',
  `com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership com.apple.logd
   com.apple.system.logger com.apple.system.notification_center com.apple.bsd.dirhelper`,
);

/** Certificate checks and name servers. The first can itself carry data out. */
const NETWORK_SERVICES = named(
  'global-name',
  'com.apple.trustd.agent com.apple.SystemConfiguration.configd com.apple.SystemConfiguration.DNSConfiguration',
);

/** Denies all, then allows what a shell, git and Node need apart from files. */
export const PROCESS_RULES: readonly Rule[] = [
  deny('default'),
  deny(
    'process-info* nvram* iokit-get-properties file-map-executable file-link file-clone',
    true,
    '`default` leaves these out',
  ),
  deny('system-fcntl', { text: '(fcntl-command 80 110)' }, 'these change a file through a read-only descriptor'),
  allow('process-fork ipc-posix-sem pseudo-tty'),
  allow('signal process-info*', { text: '(target same-sandbox)' }),
  allow('sysctl-read', SYSCTLS),
  allow('mach-lookup', SERVICES),
];

const DEVICES = 'null zero random urandom dtracehelper tty ptmx stdin stdout stderr'.split(' ');

export const DEVICE_RULES: readonly Rule[] = [
  allow('file-read-data', only('/'), 'the loader opens it'),
  allow('file-read-metadata', any(['/', '/dev', '/etc', '/tmp', '/var'].map(only)), 'three are links into /private'),
  allow(
    'file-read-data file-read-metadata file-write-data file-ioctl',
    any([...DEVICES.map((name) => only(`/dev/${name}`)), tree('/dev/fd'), paths('/dev', ['/ttys[^/]*'])]),
  ),
];

/** The ports of this machine that a sandbox may use. */
export interface Ports extends PortSet {
  readonly proxy?: number;
}

const address = (side: string, protocol: string, where: string): Filter => ({
  text: `(${side} ${protocol} "${where}")`,
});

export const OPEN_NETWORK_RULES: readonly Rule[] = [
  allow('network-outbound', any([address('remote', 'ip', '*:*'), only('/private/var/run/mDNSResponder')])),
  allow('network-bind network-inbound', address('local', 'ip', '*:*')),
  allow('system-socket', any(['AF_UNIX', 'AF_SYSTEM'].map((domain) => ({ text: `(socket-domain ${domain})` })))),
  allow('mach-lookup', NETWORK_SERVICES),
];

/** Outbound rules test only the remote end: a socket that is not yet bound passes any test of the local one. */
export function portRules({ proxy, others, exceptions }: Ports): Rule[] {
  const at = (side: string, ports: readonly (number | '*')[]): Filter =>
    any(ports.map((port) => address(side, 'tcp', `localhost:${port}`)));
  const bothWays = (rule: typeof allow, ports: readonly (number | '*')[]): Rule[] => [
    rule('network-outbound', at('remote', ports)),
    rule('network-bind network-inbound', at('local', ports)),
  ];
  return [
    ...bothWays(allow, others ? ['*'] : exceptions),
    ...bothWays(deny, others ? exceptions : []),
    allow('network-outbound', at('remote', proxy === undefined ? [] : [proxy]), 'the proxy'),
  ];
}
