import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { mayLeaveJobs } from '../../src/hook/background';
import { rewrite } from '../../src/hook/rewrite';
import { unwrap } from '../../src/hook/unwrap';
import { scratchFolder, writeTree } from '../support/scratch';

const PIECES = [
  ...`'"\\$\`;&|(){}#!*~=> \n\té`,
  'else',
  'fi',
  'done',
  'touch',
  'made',
  ' run --ticket x -- ',
  ' && . ',
];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const commands = fc.array(fc.array(fc.oneof(awkward, fc.constantFrom(...PIECES)), { maxLength: 4 }), { maxLength: 4 });

test('a rewritten line shows its programs, then runs the launcher', () => {
  const parts = { launcher: '/s/umwelt', ticket: 't1', line: 'git push | tail', commands: [['git', 'push'], ['tail']] };
  expect(rewrite(parts)).toBe("false && git push && tail; /s/umwelt run --ticket t1 -- 'git push | tail'");
});

test('unwrapping gives back the line', () => {
  const roundTrip = fc.property(
    awkward,
    commands,
    fc.option(awkward, { nil: undefined }),
    (line, commands, directoryScript) => {
      expect(unwrap(rewrite({ launcher: "/it's/umwelt", ticket: 't1', line, commands, directoryScript }))).toEqual({
        ticket: 't1',
        line,
      });
    },
  );
  fc.assert(roundTrip, { seed: 5, numRuns: 1000 });
});

test.each(['bash', 'sh'])('%s passes the line on whole, and runs nothing else', (shell) => {
  const folder = writeTree(scratchFolder(), { launcher: '#!/bin/sh\nprintf %s "$5"' });
  const launcher = join(folder, 'launcher');
  chmodSync(launcher, 0o755);
  const inert = fc.property(awkward, commands, (line, commands) => {
    const script = rewrite({ launcher, ticket: 't1', line, commands });
    expect(spawnSync(shell, ['-c', script], { cwd: folder, encoding: 'utf8' })).toMatchObject({
      stdout: line,
      stderr: '',
      status: 0,
    });
  });
  fc.assert(inert, { seed: 6, numRuns: 200 });
  expect(readdirSync(folder)).toEqual(['launcher']);
});

test.each([
  ['node server.js &', true],
  ['node server.js >log 2>&1 & sleep 1', true],
  ['a &b', true],
  ['setsid -f node server.js', true],
  ['make && make test 2>&1 |& tail &>log', false],
  ['curl "https://example.test/?a=1&b=2"', false],
])('%s may leave a job: %s', (line, expected) => expect(mayLeaveJobs(line)).toBe(expected));
