// A model of Seatbelt for the part of its language that umwelt emits. It throws on anything else, and on whatever
// macOS is reported to reject or to misread. Text is handled as bytes, as the kernel does.

const MAX_STRING_BYTES = 1023;
const MAX_RULE_BYTES = 65_535;
const TOKEN = /\s+|;[^\n]*|[()]|"(?:[^"\\]|\\.)*"|[\w*.-]+/y;
const ESCAPES = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

const OPERATIONS = new Set(
  `default file-read* file-read-data file-read-metadata file-write* file-write-data file-write-create file-write-unlink
   file-write-mode file-ioctl file-link file-clone file-map-executable file-test-existence process-exec process-fork
   process-info* signal sysctl-read mach-lookup ipc-posix-sem ipc-posix-shm* pseudo-tty nvram* iokit-get-properties
   system-fcntl system-socket network-outbound network-inbound network-bind`.split(/\s+/),
);

/** `(deny default)` does not reach these. */
const ALLOWED_UNLESS_NAMED =
  /^(process-info|nvram|file-map-executable|iokit-get-properties|file-link|file-clone|file-test-existence|system-fcntl)/;

type Form = string | { text: string } | Form[];

const bytesOf = (text) => Buffer.from(text).toString('latin1');

function stringOf(token) {
  if (/[\x00-\x1f\x7f]/.test(token)) throw new Error(`a raw control character in ${JSON.stringify(token)}`);
  if (token.length - 2 > MAX_STRING_BYTES) throw new Error(`a string of ${token.length} bytes`);
  const text = token.slice(1, -1).replace(/\\(x[0-9a-f]{2}|.)/g, (_, code) => {
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    if (!(code in ESCAPES)) throw new Error(`unknown escape \\${code}`);
    return ESCAPES[code];
  });
  return { text };
}

function parse(profile): Form[][] {
  const source = bytesOf(profile);
  const open: Form[][] = [[]];
  for (let at = 0; at < source.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(source)?.[0];
    if (!token) throw new Error(`cannot read ${JSON.stringify(source.slice(at, at + 30))}`);
    if (token === '(') open.push([]);
    else if (token === ')') open.at(-2).push(open.pop());
    else if (token[0] === '"') open.at(-1).push(stringOf(token));
    else if (!/^[\s;]/.test(token)) open.at(-1).push(token);
  }
  if (open.length !== 1) throw new Error('unbalanced parentheses');
  return open[0] as Form[][];
}

/** Groups, alternation, classes, `.`, `*`, `+`, `?`, anchors and escaped punctuation: no more is known to work. */
function regexOf(text) {
  const known = /^(?:\\[^\w\s]|\[\^?[^\]\\\x80-\xff]+\]|\((?![?)|])|\|(?![|)])|[*+?](?![*+?])|[^\\[\](|{}*+?])*$/;
  if (!known.test(text)) throw new Error(`outside the regex dialect: ${text}`);
  return new RegExp(text, 's');
}

function textOf(form) {
  if (typeof form?.text !== 'string') throw new Error(`expected a string, not ${JSON.stringify(form)}`);
  return form.text;
}

function pathOf(form) {
  const path = textOf(form);
  if (!/^\/$|^(\/[^/]+)+$/.test(path)) throw new Error(`not a normal absolute path: ${path}`);
  return path;
}

function addressFilter(side, [protocol, form]) {
  if (!['ip', 'tcp'].includes(protocol)) throw new Error(`unknown protocol ${protocol}`);
  const [, host, port] = /^(localhost|\*):(\*|\d+)$/.exec(textOf(form)) ?? [];
  if (!host) throw new Error('the host must be `localhost` or `*`');
  return (request) => {
    // Before it connects, a socket has no address of its own, and that matches any `local` filter.
    if (side === 'local' && request.remote && !request.local) return true;
    const address = request[side];
    if (!address || (protocol === 'tcp' && address.protocol === 'udp')) return false;
    return (host === '*' || address.host === host) && (port === '*' || address.port === Number(port));
  };
}

function filterOf(form) {
  const [kind, ...args] = form;
  if (args.length === 0) throw new Error(`\`${kind}\` with nothing in it`);
  const onPath = (test) => (request) => request.path !== undefined && test(request.path);
  if (kind === 'require-all' || kind === 'require-any') {
    const parts = args.map(filterOf);
    return (request) => parts[kind === 'require-all' ? 'every' : 'some']((part) => part(request));
  }
  if (kind === 'local' || kind === 'remote') return addressFilter(kind, args);
  if (kind === 'fcntl-command') return (request) => args.includes(`${request.command}`);
  if (args.length > 1) throw new Error(`\`${kind}\` takes one argument`);
  const [argument] = args;
  switch (kind) {
    case 'require-not': {
      const inner = filterOf(argument);
      return (request) => !inner(request);
    }
    case 'literal':
    case 'subpath': {
      const top = pathOf(argument);
      const below = top === '/' ? top : `${top}/`;
      return onPath((path) => path === top || (kind === 'subpath' && path.startsWith(below)));
    }
    case 'regex': {
      const regex = regexOf(textOf(argument));
      return onPath((path) => regex.test(path));
    }
    case 'vnode-type':
      if (!['REGULAR-FILE', 'DIRECTORY', 'SYMLINK'].includes(argument)) throw new Error(`unknown type ${argument}`);
      return (request) => request.type === argument;
    case 'target':
      return (request) => request.target === argument || (argument === 'same-sandbox' && request.target === 'self');
    case 'sysctl-name':
    case 'global-name':
      return (request) => request.name === textOf(argument);
    case 'sysctl-name-prefix':
      return (request) => request.name?.startsWith(textOf(argument));
    case 'socket-domain':
      return (request) => request.domain === argument;
    default:
      throw new Error(`unknown filter ${kind}`);
  }
}

function ruleOf(form) {
  const [action, ...rest] = form;
  const operations = rest.filter((part) => typeof part === 'string');
  const unknown = operations.find((operation) => !OPERATIONS.has(operation));
  if (!['allow', 'deny'].includes(action) || operations.length === 0) throw new Error(`not a rule: ${action}`);
  if (unknown) throw new Error(`unknown operation ${unknown}`);
  if (JSON.stringify(form).length > MAX_RULE_BYTES) throw new Error('a rule is too large');
  const filters = rest.slice(operations.length).map(filterOf);
  return {
    allow: action === 'allow',
    operations,
    matches: (request) => filters.length === 0 || filters.some((filter) => filter(request)),
  };
}

/** Reads a profile, and gives a function that says whether it allows an operation such as `file-read-data`. */
export function loadProfile(profile) {
  const [version, ...forms] = parse(profile);
  if (`${version}` !== 'version,1') throw new Error('a profile starts with `(version 1)`');
  const rules = forms.map(ruleOf).reverse();
  return (operation, details: Record<string, unknown> = {}): boolean => {
    const request = { ...details, path: details.path === undefined ? undefined : bytesOf(details.path) };
    const levels = [
      (name) => name === operation,
      (name) => name.endsWith('*') && operation.startsWith(name.slice(0, -1)),
      (name) => name === 'default' && !ALLOWED_UNLESS_NAMED.test(operation),
    ];
    // The most specific operation that has a matching rule decides; within it, the last rule.
    for (const level of levels) {
      const rule = rules.find(({ operations, matches }) => operations.some(level) && matches(request));
      if (rule) return rule.allow;
    }
    return true;
  };
}
