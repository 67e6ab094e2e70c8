import type { Analysis, ExecEffect } from '../effects/effect';
import { type Context, type Entity, UNKNOWN } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { isForbidden, type Judgement, judgementOf, strictest } from './decision';

const COMMAND_TEST = /:command\(\s*(["'])((?:\\.|(?!\1).)*)\1/g;
const FLAG_TEST = /\[flags\W?=\s*(["']?)([\w-]+)/g;
/** Each is tried in each unknown place, so only the first few places are. */
const MAX_PLACES = 8;

function entityOf({ name, words, flags, classes }: ExecEffect): Entity {
  return { type: 'exec', id: name, facts: { command: words, flags, class: classes } };
}

/** The programs of a line, as context. Plumbing is none of them. */
export function programsAsContext({ steps }: Analysis): Context[string] {
  const effects = steps.flatMap((step) => step.effects);
  if (effects.some((effect) => effect.kind === 'unknown' && effect.about === 'program')) return UNKNOWN;
  const programs = effects
    .filter((effect) => effect.kind === 'exec')
    .filter((effect) => !(effect.implicit && effect.classes.includes('read-only')))
    .map((effect) => ({ id: effect.name, facts: entityOf(effect).facts }));
  return programs.length > 0 ? [...new Map(programs.map((it) => [JSON.stringify(it), it])).values()] : undefined;
}

function ask(scope: Scope, effect: ExecEffect): Judgement {
  const entity = entityOf(effect);
  return judgementOf(entity, scope.ask(entity), 'allow');
}

/** What the policy's selectors that hold `needle` give to one kind of test. */
function spelledIn(policy: Policy, needle: string, test: RegExp): string[] {
  const targets = policy
    .statement<{ target: string }>('select distinct target from selectors where instr(target, ?)')
    .all(needle);
  return targets.flatMap(({ target }) => [...target.matchAll(test)].map((match) => match[2] as string));
}

function plainWords(command: string): string[] {
  return command
    .replace(/[*"'\\]/g, '')
    .split(/\s+/)
    .filter(Boolean);
}

/** Commands that this one could turn out to be, chosen to meet the policy's rules. */
function* guesses(policy: Policy, effect: ExecEffect): Generator<ExecEffect> {
  const { unsure, words, name } = effect;
  if (!unsure) return;
  const flags = [
    ...effect.flags,
    ...unsure.flags,
    ...(unsure.open && unsure.flags.length === 0 ? spelledIn(policy, '[flags', FLAG_TEST) : []),
  ];
  const widest = { ...effect, flags, classes: [...effect.classes, ...unsure.classes] };
  if (unsure.open) yield widest;
  for (const [, ...spelled] of spelledIn(policy, name, COMMAND_TEST).map(plainWords)) {
    for (const at of unsure.at.slice(0, MAX_PLACES)) {
      const runs = spelled.flatMap((word, index) =>
        unsure.open ? [[word], spelled.slice(index)] : word.startsWith('-') ? [] : [[word]],
      );
      for (const run of runs) yield { ...widest, words: words.toSpliced(at, 1, ...run) };
    }
  }
}

export function judgeProgram(scope: Scope, effect: ExecEffect): Judgement {
  const asked = ask(scope, effect);
  const own: Judgement =
    effect.implicit && !isForbidden(asked) && asked.verdict !== 'allow'
      ? { ...asked, verdict: 'allow', rule: undefined }
      : asked;
  if (own.verdict === 'deny') return own;
  // A rule that forbids all but some spellings would forbid any other, and says nothing about this command.
  const isAimed = (other: Judgement): boolean =>
    isForbidden(other) && other.rule !== ask(scope, { ...effect, words: [effect.name, '\u2026'] }).rule;
  const respelled = (effect.respellings ?? []).map((words) => ask(scope, { ...effect, words })).filter(isAimed);
  const judgement = strictest(
    own,
    respelled.map((other) => ({ ...other, subject: own.subject })),
  );
  if (judgement.verdict !== 'allow') return judgement;
  for (const guess of guesses(scope.policy, effect)) {
    const other = ask(scope, guess);
    if (!isForbidden(other)) continue;
    const unknown = effect.words[effect.unsure?.at[0] ?? 0];
    return {
      ...other,
      subject: own.subject,
      verdict: 'ask',
      reason: `\`${unknown}\` could make it a command that is not allowed`,
    };
  }
  return judgement;
}
