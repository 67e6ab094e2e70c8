import { selectorText } from '../../language/syntax';
import { type Inquiry, isGrant, isShipped } from '../inquiry';
import { type Level, valueIn } from '../levels';
import { isTrue, none, not } from '../logic/propositions';
import { casesOf, type Reach } from '../meaning';
import { plainText } from '../naming';
import { answerFor } from '../witness';
import { about, type Finding, placeOf, settingOf } from './finding';

const typeless = (text: string): string => text.replace(/^[a-z][a-z0-9-]*(?=[#.[:])/, '');

/** The restriction's selector, with what the grant covers left out. */
function exceptionTo(restriction: Reach, grant: Reach): string | undefined {
  const { chain } = grant.statement.parts;
  const restricted = restriction.statement.selector;
  if (restriction.statement.parts.subject !== grant.statement.parts.subject) return undefined;
  if (chain.some(({ isChild }) => isChild) || chain.every(({ tests }) => tests.length === 0)) return undefined;
  const [last, ...folders] = chain.toReversed().map(({ text }) => text) as [string, ...string[]];
  const own = chain.at(-1)?.type === restricted.compounds.at(-1)?.type ? typeless(last) : last;
  return `${selectorText(restricted)}:not(${own}${folders.map((folder) => `:is(${folder})`).join('')})`;
}

function adviceFor(grant: Reach, winner: Reach, inquiry: Inquiry): string {
  const { statement } = winner;
  if (inquiry.meaning.protection.claims.includes(winner)) return 'no policy can lift self-protection; remove the grant';
  if (!inquiry.meaning.own.claims.includes(winner)) return 'the policy around this one decides; remove the grant';
  if (isShipped(statement))
    return `remove the grant, or copy what you need from \`${statement.sheet.source.name}\` in place of importing it`;
  const setting = settingOf(statement).slice(1, -1);
  const exception = exceptionTo(winner, grant);
  const asDefault =
    statement.tier === 'rule' && statement.property === grant.property ? ', or move that rule into `@default`' : '';
  return exception
    ? `the most restrictive rule always wins; write the exception on it: \`${exception} { ${setting} }\`${asDefault}`
    : `the most restrictive rule always wins; narrow it with \`:not()\`${asDefault}`;
}

/** A grant of `true` under a limit of `ask` never wins, and yet nothing could be asked for without it. */
function isNeededBelow(claim: Reach, lower: readonly Level[], inquiry: Inquiry): boolean {
  const { meaning } = inquiry;
  return lower.some((level) => {
    const { granting } = meaning.own.sides(claim.target.type, claim.property, level);
    const others = granting.filter((other) => other !== claim && other.tier === claim.tier);
    return !inquiry.isImpossible(
      claim,
      meaning.reaches(claim.target.type, claim.property, level),
      none(casesOf(others)),
    );
  });
}

/** Also reports a contradiction: a value that loses to a stricter one for exactly the same entities. */
export function defeatedGrant([claim]: readonly [Reach, ...Reach[]], inquiry: Inquiry): Finding | undefined {
  const { meaning, subject } = inquiry;
  const { target, property, statement } = claim;
  // Each `max-calls` keeps a count of its own, so a higher one is not idle.
  const isBound = property.syntax.kind === 'quantity' && property.direction !== 'none' && property.name !== 'max-calls';
  if (!isGrant(claim) && !isBound) return undefined;
  const [level, ...lower] = inquiry.levels(target.type, property).filter((each) => each.isReachedBy(claim.value));
  if (!level || !inquiry.isImpossible(claim, meaning.reaches(target.type, property, level))) return undefined;
  if (!isBound && isNeededBelow(claim, lower, inquiry)) return undefined;

  const witness = inquiry.example(claim, claim.applies);
  const answer = witness && answerFor(subject.policy, witness);
  if (!witness || !answer || level.isReachedBy(valueIn(answer, property))) return undefined;
  const sides = [meaning.protection, ...meaning.cascades.toReversed()].flatMap((cascade) =>
    meaning.inputsOf(property).map((input) => cascade.sides(target.type, input, level)),
  );
  const against = [...sides.flatMap(({ barring }) => barring), ...sides.flatMap(({ yielding }) => yielding)].filter(
    ({ applies }) => isTrue(applies),
  );
  const covering = against.filter((other) => inquiry.isImpossible(claim, not(other.applies)));
  const twin = covering.find(
    (other) =>
      meaning.own.claims.includes(other) &&
      !isShipped(other.statement) &&
      other.tier === claim.tier &&
      inquiry.isImpossible(other, not(claim.applies)),
  );
  if (twin) {
    const message = `${settingOf(statement)} contradicts ${settingOf(twin.statement)} at ${placeOf(twin.statement)}, which is about the same and wins`;
    return about(
      statement,
      'contradiction',
      message,
      'order does not matter and the stricter value holds; remove the one that you do not mean',
    );
  }
  // A looser bound for part of what another rule covers was meant as an exception. Under a limit it is just a second bound.
  const rival = covering.find((other) => other.tier === claim.tier && meaning.own.claims.includes(other));
  if (isBound && (!rival || claim.tier === 'limit')) return undefined;
  const winner = isBound ? rival : (covering[0] ?? against[0]);
  if (!winner) {
    const { property: lacking, policy } = answer.winner(property.name);
    const message = `${settingOf(statement)} can never win: nothing in ${policy.file} grants \`${lacking}\` for ${plainText(witness.entity)}`;
    return about(statement, 'defeated-grant', message, `grant \`${lacking}\` there too, or remove this`);
  }
  const rule = `\`${selectorText(winner.statement.selector)}\` at ${placeOf(winner.statement)}`;
  const reason = isShipped(winner.statement) ? `\`${winner.statement.sheet.source.name}\`` : rule;
  const extent =
    covering.length > 0
      ? 'for all that it matches'
      : `for ${plainText(witness.entity)}, and other rules cover the rest`;
  const message = `${settingOf(statement)} can never win: ${reason} sets ${settingOf(winner.statement)} ${extent}`;
  return about(statement, 'defeated-grant', message, adviceFor(claim, winner, inquiry));
}
