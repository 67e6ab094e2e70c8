import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { median, peer, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const MEBIBYTE = Buffer.alloc(2 ** 20);
const LARGE = 256;
const SMALL_COUNT = 200;
const ROUNDS = 5;

/** `/N` is N MiB. */
function serve(request, response) {
  const size = Number.parseInt(request.url.slice(1), 10);
  response.writeHead(200, { 'Content-Length': size * MEBIBYTE.length, Connection: 'close' });
  Readable.from(Array(size).fill(MEBIBYTE)).pipe(response);
}

/** curl's own clock, so that starting the sandbox does not count. */
async function timeInside(launcher, { root, env }, args) {
  const curl = ['curl', '-sS', '--fail', '--noproxy', '', '-w', '%{time_total} ', '-o', '/dev/null', ...args];
  const { stdout } = await promisify(execFile)(process.execPath, [...launcher, '--', ...curl], { cwd: root, env });
  return stdout.split(' ').reduce((sum, seconds) => sum + seconds * 1000, 0);
}

export default async function proxy() {
  const server = createServer(serve).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = `localhost:${server.address().port}`;
  const space = scratch({ '.umwelt/policy.umw': `file { visible: true; } network#${address} { allow: true; }` });
  const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] };
  writeFiles(space.home, {
    'srt.json': JSON.stringify({ network: { allowedDomains: [address], deniedDomains: [] }, filesystem }),
  });
  const launchers = {
    umwelt: [UMWELT, 'run'],
    srt: [join(peer('@anthropic-ai/sandbox-runtime'), 'dist/cli.js'), '--settings', join(space.home, 'srt.json')],
  };
  const downloads = {
    [`${LARGE} MiB through a tunnel, as HTTPS goes`]: ['--proxytunnel', `http://${address}/${LARGE}`],
    [`${LARGE} MiB over plain HTTP`]: [`http://${address}/${LARGE}`],
    [`${SMALL_COUNT} empty files, a tunnel each`]: ['--proxytunnel', `http://${address}/0?[1-${SMALL_COUNT}]`],
  };
  try {
    for (const [work, args] of Object.entries(downloads)) {
      const times = { umwelt: [], srt: [] };
      for (let round = 0; round < ROUNDS; round++) {
        const time = (name) => timeInside(launchers[name], space, args);
        times.umwelt.push(await time('umwelt'));
        // srt now and then cuts a large download short.
        times.srt.push(await time('srt').catch(() => time('srt')));
      }
      report(work, median(times.umwelt), 'srt', median(times.srt), { atLeast: 1 });
    }
  } finally {
    server.close();
  }
}
