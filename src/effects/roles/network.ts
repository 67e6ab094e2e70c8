import { basename } from 'node:path';
import { curlUrls, URL_START, visit, visitRemote } from '../urls';
import { each, type Role, type Use } from '../use';
import { setting } from './files';

/** An argument that names a file if the expression finds one in it. */
function fileAfter(marker: RegExp): Role {
  return each((use, word) => {
    const [, path] = marker.exec(word) ?? [];
    if (path !== undefined && path !== '-') use.touch('read', path);
    else if (word.startsWith('\0') && !use.scene.holes.isTame(word)) {
      use.unknown('read', `${use.quote(word)} could name a file to send`);
    }
  });
}

function saveAs(use: Use, name: string): void {
  const folder = use.given('into').at(-1);
  const target = name.replace(/#\d/g, (mark) => use.scene.holes.unknown(mark));
  // After `--next`, curl forgets the folder.
  if (name !== '-' && folder !== undefined && use.has('next')) use.touch('write', target, { whole: true });
  if (name !== '-') use.touch('write', folder === undefined ? target : `${folder}/${target}`, { whole: true });
}

function remoteName(url: string): string {
  return basename(
    url
      .replace(URL_START, '')
      .replace(/[?#].*/s, '')
      .replace(/^[^/]*/, '')
      .replace(/.*\/$/s, ''),
  );
}

function curl(use: Use, word: string): void {
  for (const url of use.has('globoff') ? [word] : curlUrls(use, word)) {
    visit(use, url, { uploads: use.has('upload-file') });
    if (use.has('remote-name', 'remote-name-all')) saveAs(use, remoteName(url) || 'curl_response');
  }
}

function wget(use: Use, url: string): void {
  visit(use, url);
  if (!use.has('output-document', 'spider')) saveAs(use, remoteName(url) || 'index.html');
}

/** `host port`, as netcat takes them. */
const socket: Role = (use, [host, port]) => {
  if (host === undefined || use.has('listen'))
    use.unknown('connect', `who talks to ${use.quote(use.name)} cannot be known`);
  else use.connect(host, /^\d+$/.test(port ?? '') ? Number(port) : undefined);
};

/** A package to install: a name in some registry, or a URL or path. */
function packageSource(use: Use, word: string): void {
  const source = word.replace(/^[^/:]*@\s*(?=[\w+]+:)/, '');
  if (URL_START.test(source) || /^git@/.test(source)) visitRemote(use, source);
  else if (/^(?:\.{0,2}\/|\.$)/.test(source)) use.touch('read', source.replace(/\[.*/, ''));
}

export const NETWORK_ROLES = {
  host: each((use, word) => {
    if (URL_START.test(word)) visit(use, word);
    else use.connect(word.replace(/^[^@\0]*@/, ''), Number(use.given('port').at(-1)) || undefined);
  }),
  port: setting,
  socket,
  curl: each(curl),
  wget: each(wget),
  download: each(saveAs),
  upload: each((use, word) => {
    for (const path of word === '-' || word === '.' ? [] : curlUrls(use, word)) use.touch('read', path);
  }),
  /** `@file`. */
  data: fileAfter(/^@(.*)/s),
  /** `@file` or `name@file`. */
  'named-data': fileAfter(/^[^=@]*@(.*)/s),
  /** `name=@file` or `name=<file`. */
  form: each((use, word) => {
    const [, files] = /^[^=]*=[@<](.*)/s.exec(word) ?? [];
    const paths = [...(files?.split(',') ?? []), ...word.split(/;\s*headers=[@<]/).slice(1)];
    for (const path of paths.map((text) => text.replace(/;.*/s, '').replace(/^"|"$/g, ''))) {
      if (path !== '-') use.touch('read', path);
    }
    const open = /^[^=\0]*=?\0/.test(word) && !use.scene.holes.isTame(word);
    if (open) use.unknown('read', `${use.quote(word)} could name a file to send`);
  }),
  /** `file` or `file:password`. */
  certificate: each((use, word) => {
    use.touch('read', word.replace(/(?<!\\):.*/s, '').replace(/\\([:\\])/g, '$1'));
  }),
  /** `name=@file`. */
  'named-field': fileAfter(/^[^=]*=@(.*)/s),
  /** It sends a connection somewhere other than its host. */
  reroute: each((use, word) => use.unknown('connect', `where ${use.quote(word)} sends connections cannot be known`)),
  /** `owner/name`, perhaps after a host. */
  'github-repo': each((use, word) => {
    if (!visitRemote(use, word) && word.split('/').length > 2) use.connect(word.split('/')[0] as string, 443);
  }),
  /** A path on the program's own server, or a whole URL. */
  endpoint: each((use, word) => URL_START.test(word) && visit(use, word)),
  cookies: each((use, word) => word.includes('=') || word === '-' || use.touch('read', word)),
  'write-out': each((use, word) => {
    if (word.startsWith('@')) use.touch('read', word.slice(1));
    for (const [, append, path = ''] of word.matchAll(/%output\{(>>)?([^}]*)\}/g))
      use.touch('write', path, { whole: !append });
  }),
  package: each(packageSource),
} satisfies Record<string, Role>;
