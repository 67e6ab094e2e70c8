import { suggestion } from '../system/text';
import { Mistake } from './diagnostic';
import type { Compound, Declaration, Example, ExampleStep, Term } from './syntax';

const EXPECTATIONS = ['allow', 'ask', 'deny'] as const;
const VERBS = ['read', 'edit', 'delete', 'fetch', 'run', 'call'];
const FORM = 'write `allow: edit("src/a.py"), run("npm test");`, and `then` between the steps of a session';

function stepOf(term: Term): ExampleStep {
  if (term.kind !== 'call') throw new Mistake('invalid-example', term.span, `unexpected \`${term.text}\``, FORM);
  if (!VERBS.includes(term.text)) {
    throw new Mistake('invalid-example', term.span, `unknown step \`${term.text}\``, suggestion(term.text, VERBS));
  }
  const args = term.terms.filter((each) => each.kind !== 'comma');
  if (args.length === 0 || args.some((each) => each.kind !== 'string')) {
    throw new Mistake('invalid-example', term.span, `\`${term.text}()\` takes quoted text`, FORM);
  }
  return { verb: term.text, args: args.map((each) => each.text) };
}

/** The claims of one line in `@examples`. */
export function parseExamples({ property, terms, span }: Declaration, context: readonly Compound[]): Example[] {
  const expected = EXPECTATIONS.find((each) => each === property);
  if (!expected) {
    throw new Mistake('invalid-example', span, `unknown verdict \`${property}\``, suggestion(property, EXPECTATIONS));
  }
  const sessions: Term[][] = [[]];
  for (const term of terms) {
    if (term.kind === 'comma') sessions.push([]);
    else sessions.at(-1)?.push(term);
  }
  return sessions.map((session) => {
    const stray = session.find((term, index) => index % 2 === 1 && (term.kind !== 'word' || term.text !== 'then'));
    if (stray || session.length % 2 === 0)
      throw new Mistake('invalid-example', stray?.span ?? span, 'a step, `,` or `then` is missing', FORM);
    const steps = session.filter((_, index) => index % 2 === 0).map(stepOf);
    return { expected, steps, context, span: { ...(session[0] as Term).span, end: (session.at(-1) as Term).span.end } };
  });
}
