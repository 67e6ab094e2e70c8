import { basename, join } from 'node:path';
import { journalPath } from '../../src/journal/journal';
import { writeAtomically } from '../../src/system/files';
import { connect } from '../../src/system/sqlite';
import { UMWELT } from '../support/workspace';
import { guarded, outputOf, POLICY } from './support';

const HOOKS = 32;
// Each call is a whole process. `npm run test:agents` makes 10,000 of them.
const CALLS = Number(process.env.UMWELT_PARALLEL_CALLS ?? 192);

const VERSIONS = ['one', 'two'].map((name) => `${POLICY}file#/src/${name} { visible: false; }`);
const EXPECTED = { '.env': /^deny$/, 'src/a.txt': /^allow$/, 'src/one': /^(allow|deny)$/ };

test(`${HOOKS} hooks make ${CALLS} calls while the policy is being edited`, async () => {
  const workspace = guarded({ '.umwelt/policy.umw': VERSIONS[0] });
  const files = Object.keys(EXPECTED);
  const faults = [];
  let made = 0;
  const work = async (session_id) => {
    while (made < CALLS) {
      const call = made++;
      if (call % Math.ceil(CALLS / 10 + 60) === 40) {
        writeAtomically(join(workspace.root, '.umwelt/policy.umw'), VERSIONS.reverse()[0]);
      }
      const file_path = files[call % files.length];
      const event = workspace.event('Read', { file_path }, { session_id, tool_use_id: `call-${call}` });
      const { decision, reason = '' } = outputOf(
        await workspace.start(process.execPath, [UMWELT, 'hook', '--agent', 'claude-code'], event).result,
      );
      if (!EXPECTED[file_path].test(decision) || reason.includes('cannot judge'))
        faults.push({ file_path, decision, reason });
    }
  };
  await Promise.all(Array.from({ length: HOOKS }, (_, index) => work(`session-${index % 4}`)));
  expect(faults).toEqual([]);
  const journal = connect(join(workspace.state(), basename(journalPath(workspace.root))));
  expect(journal.prepare('select count(*) from calls').pluck().get()).toBe(CALLS);
  journal.close();
}, 1_800_000);
