// Each file in cases/ has a policy, which is added to GRANTS, and named sessions. A step is one of
//   read: PATH | write: PATH, text | run: LINE | fetch: URL | call: TOOL, input    a tool call
//   prompt: TEXT | load: PATH | start: SOURCE | finish: NUMBER                     another event
//   commit: PATHS | published: true | meanwhile: FILES                             done behind the guard's back
// with what it would do (`output`, `status`, `leaves`, `outputFiles`, `ends: later`), where it comes from (`session`,
// `parent`, `sandboxed`, `times`), and what is expected (`expect`, by default allow; `says`, `carries`, `marked`).
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import { writeTree } from '../support/scratch';
import { GRANTS, SECRETS, secretsIn, sessionWith } from './support';

const FOLDER = join(__dirname, 'cases');
const withSecrets = (_, value) =>
  typeof value === 'string' ? value.replace(/\b[A-Z_\d]+\b/g, (word) => SECRETS[word] ?? word) : value;
const suites = readdirSync(FOLDER).map((name) => [name, parse(readFileSync(join(FOLDER, name), 'utf8'), withSecrets)]);

process.env.DEPLOY_TOKEN = SECRETS.VARIABLE_KEY;

describe.each(suites)('%s', (_, { policy, cases }) => {
  const session = sessionWith(policy + GRANTS);
  writeTree(session.home, { '.aws/credentials': `[default]\naws_secret_access_key = ${SECRETS.OUTSIDE_KEY}\n` });

  test.each(Object.entries(cases))('%s', async (_, steps) => {
    session.reset();
    for (const step of steps.flatMap((each) => Array(each.times ?? 1).fill(each))) {
      const { decision, message = '', containment } = await session.play(step);
      const expected = { decision: step.expect ?? 'allow', message: expect.stringContaining(step.says ?? '') };
      expect({ step, ...(decision === expected.decision ? {} : { because: message }), decision, message }).toEqual({
        step,
        ...expected,
      });
      if (step.carries) expect(containment.context.call.facts.carries).toEqual(step.carries);
      if (step.marked) expect(containment.marked.map(({ path }) => relative(session.root, path))).toEqual(step.marked);
    }
    expect(secretsIn(session)).toBe('');
  });
});
