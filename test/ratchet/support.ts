import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ruleOn } from '../../src/guard/session/before';
import { Setting } from '../../src/guard/session/setting';
import { awaitedCall, finishCall } from '../../src/journal/calls';
import { Journal, journalPath } from '../../src/journal/journal';
import { findSession } from '../../src/journal/sessions';
import { compilePolicy } from '../../src/load/compile';
import { loadPolicy, planOf } from '../../src/load/load';
import { journalCalls } from '../../src/ratchet/history';
import { Proposal } from '../../src/ratchet/proposal';
import { workspaceWith } from '../support/workspace';

export const read = (path) => ['Read', { file_path: path }];
export const edit = (path) => ['Write', { file_path: path, content: 'x' }];
export const run = (command) => ['Bash', { command }];
export const visit = (host) => ['WebFetch', { url: `https://${host}/`, prompt: 'x' }];
export const times = (count, ...calls) => Array.from({ length: count }, (_, n) => calls[n % calls.length]);

const FOLDERS =
  'src/auth src/api src/db tests/unit docs deploy vendor packages/app packages/cli packages/core packages/web';
const FILES = Object.fromEntries(
  [...FOLDERS.split(' ').map((folder) => `${folder}/a.txt`), 'README.md', 'package.json'].map((name) => [name, '']),
);

/** A project whose journal this process and the command line share. */
export function project(policy, more = {}) {
  const place = workspaceWith({ ...FILES, 'policy.umw': policy, ...more });
  const { root, home } = place;
  process.env.HOME = home;
  // A file as new as the first command would be taken for its work.
  for (const name of readdirSync(root, { recursive: true })) utimesSync(join(root, `${name}`), 0, 0);
  return {
    ...place,
    /** Puts calls to the guard, as the hook does. Those that ask are approved. */
    record(calls, { context = {}, observe = false } = {}) {
      const loaded = loadPolicy({ workspace: root });
      Journal.open(journalPath(root)).closeAfter((journal) => {
        const setting = new Setting(loaded, journal, context, 'claude-code', 'one');
        for (const [tool, input] of calls) {
          const call = { tool, input, cwd: root };
          const { decision } = ruleOn(setting, {
            call,
            key: 'k',
            contained: tool === 'Bash' && !observe,
            canAsk: true,
            observe,
          });
          if (decision.verdict !== 'ask') continue;
          finishCall(journal, awaitedCall(journal, findSession(journal, 'claude-code', 'one').id, 'k').id, 'succeeded');
        }
      });
    },
    propose() {
      const plan = planOf({ workspace: root });
      return new Proposal(plan, compilePolicy(plan), journalCalls(root));
    },
    path: (name) => join(root, name),
  };
}
