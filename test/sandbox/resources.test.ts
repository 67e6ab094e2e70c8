import { dirname } from 'node:path';
import { describeWith } from '../support/programs';
import { CASES, sandboxWith } from './support';

const NODE = process.execPath;
const limited = (limits) =>
  `file { editable: true; } outside#"${dirname(dirname(NODE))}" { visible: true; } resource { ${limits} }`;

describeWith(['bwrap'], 'resource limits', () => {
  describe.each(CASES)('through %s, as %s', (form, user) => {
    let box;
    beforeAll(() => {
      box = sandboxWith(
        limited('memory: 512MB; max-fds: 64; max-procs: 40; tmpfs: 1MB; cpu-time: 30s;'),
        {},
        { form, user },
      );
    });

    test('Node can fetch in 512MB, but not take 2GB', () => {
      const program = `
        const server = require('http').createServer((_, reply) => reply.end('fetched')).listen(0, async () => {
          console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
          try { Buffer.alloc(2e9, 1); } catch { console.log('refused'); }
          process.exit();
        });`;
      expect(box.exec([NODE, '-e', program]).stdout).toBe('fetched\nrefused\n');
    });

    test('descriptors, scratch space and processes are bounded, for good', () => {
      const line = `ulimit -n 65; ulimit -n; ulimit -t; head -c 2000000 /dev/zero > /tmp/big || echo full
        for count in $(seq 60); do sleep 5 & echo $count; done`;
      const lines = box.sh(line).stdout.trim().split('\n');
      expect(lines.slice(0, 3)).toEqual(['64', '30', 'full']);
      expect(Number(lines.at(-1))).toBeGreaterThan(30);
      expect(Number(lines.at(-1))).toBeLessThanOrEqual(40);
    });
  });

  test.each(['run', 'script'])('wall time ends the whole tree and says so, through %s', (form) => {
    const box = sandboxWith(limited('wall-time: 1s;'), {}, { form });
    const ran = box.sh('trap "" TERM; setsid sleep 50 & echo began; sleep 50');
    expect(ran).toMatchObject({ status: 124, stdout: 'began\n', stderr: expect.stringContaining('`wall-time`') });
    expect(box.has('.claude')).toBe(false);
    expect(box.sh('exit 3').status).toBe(3);
  });

  test('processor time ends a busy loop and says so', () => {
    const ran = sandboxWith(limited('cpu-time: 1s;'), {}).sh('while :; do :; done');
    expect(ran).toMatchObject({ status: 152, stderr: expect.stringContaining('`cpu-time`') });
  });
});
