import { isWithin } from '../../world/paths';
import type { ExecEffect } from '../effects/effect';
import { formatAddress } from '../patterns/hosts';
import { type Claim, isShipped, whereOf } from '../query/claims';
import { homeFolder } from '../system/folders';
import { counted, printable, shellWord } from '../system/text';
import { type Decision, isForbidden, isStricter, type Judgement } from './decision';

const MAX_SHOWN = 3;
const MAX_GRANTS = 6;
const MAX_QUOTED = 160;

function shortened(text: string, most: number): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

function quoted(text: string, most = MAX_QUOTED): string {
  return `\`${shortened(text, most)}\``;
}

/** From the workspace or the home folder. `..` stays, because a link may stand before it. */
function pathName({ policy: { workspace } }: Decision, path: string): string {
  const tidy = path.replace(/\/\.(?=\/|$)/g, '').replace(/\/{2,}/g, '/') || '/';
  if (isWithin(tidy, workspace)) return tidy.slice(workspace.length).replace(/^\//, '') || '.';
  return isWithin(tidy, homeFolder()) && homeFolder() !== '/' ? `~${tidy.slice(homeFolder().length)}` : tidy;
}

/** The command as it could be typed again. A word that cannot be known is already in the shell's syntax. */
function commandText({ argv, words, unsure }: ExecEffect): string {
  const unknown = new Set(unsure?.at.map((index) => words[index]));
  const asTyped = (word: string): string => {
    if (unknown.has(word)) return /^[^$`]*\s/.test(word) ? `"${word}"` : word;
    return word === '' || /[\s'"\\$`;&|<>()*?#]/.test(word) ? shellWord(word) : word;
  };
  return argv.map(asTyped).join(' ');
}

/** What is being judged, in a few words: "read `.env` (through `src/link`)". */
export function describeEffect(decision: Decision, { effect, path, reason, step }: Judgement): string {
  const { tool, steps } = decision.analysis;
  if (!effect) {
    if (step !== undefined) return `${quoted(steps[step]?.text ?? '')}: ${reason}`;
    return `use the tool ${quoted(tool.name)}${tool.target ? ` for ${quoted(tool.target)}` : ''}${reason ? `: ${reason}` : ''}`;
  }
  if (effect.kind === 'unknown' || effect.kind === 'refused') return effect.reason;
  const because = reason ? `: ${reason}` : '';
  if (effect.kind === 'exec') return `run ${quoted(commandText(effect))}${because}`;
  const may = effect.possible ? 'perhaps ' : '';
  if (effect.kind === 'connect') return `${may}connect to ${quoted(formatAddress(effect))}${because}`;
  const spelled = pathName(decision, effect.path);
  const real = pathName(decision, path ?? effect.path);
  const verb = effect.kind === 'write' && effect.folder ? 'make the folder' : effect.kind;
  if (spelled.replace(/\/$/, '') === real)
    return `${may}${verb} ${effect.tree ? 'the files in ' : ''}${quoted(real)}${because}`;
  return `${may}${verb} ${quoted(real)} (${effect.tree ? 'reached from' : 'spelled'} ${quoted(spelled)})${because}`;
}

export function describeRule(claim: Claim, most = MAX_QUOTED): string {
  const { rule, property, value, tier, policy } = claim;
  if (!rule) return `nothing in ${policy.file} ${property === 'allow' ? 'allows it' : `makes it ${property}`}`;
  const block = `${shortened(rule.selector, most)} { ${property}: ${value} }`;
  return `${whereOf(claim)}: ${tier === 'default' ? '@default ' : ''}${block}`;
}

/** The policy's own grants of what was refused, for something else. */
function grantsLike(decision: Decision, { subject, property }: Judgement): string | undefined {
  if (!subject || !property) return undefined;
  const isPath = subject.type === 'file' || subject.type === 'outside';
  const granted = property === 'deletable' ? 'editable' : property;
  const scope = decision.policy.under(decision.context);
  const claims = (isPath ? ['file', 'outside'] : [subject.type]).flatMap((type) => scope.claims(type, granted));
  const targets = claims
    .map(({ claim }) => claim)
    .filter((claim) => claim.value === 'true' && claim.policy.role === 'policy' && claim.rule?.file !== 'umwelt:base')
    .sort(
      (left, right) =>
        Number(isShipped(left)) - Number(isShipped(right)) ||
        (left.rule?.id ?? 0) - (right.rule?.id ?? 0) ||
        ((left.rule?.target ?? '') < (right.rule?.target ?? '') ? -1 : 1),
    )
    .map((claim) => claim.rule?.target.replace(/\s+/g, ' ') ?? '');
  const shown = [...new Set(targets)].filter(Boolean);
  const noun = { visible: 'readable', editable: 'editable' }[granted as 'visible'] ?? 'allowed';
  if (shown.length === 0) return undefined;
  const more = shown.length > MAX_GRANTS ? `, and ${shown.length - MAX_GRANTS} more` : '';
  return `${noun}, where no rule forbids it: ${shown
    .slice(0, MAX_GRANTS)
    .map((it) => quoted(it, 300))
    .join(', ')}${more}`;
}

function adviceFor(decision: Decision, judgement: Judgement): string | undefined {
  const { effect, rule, help, path } = judgement;
  if (help !== undefined) return help;
  if (judgement.protected) return 'leave it to a person';
  if (rule?.policy.role === 'approved')
    return 'an edit that widens the policy takes effect once a person runs `umwelt approve`';
  if (effect?.kind === 'unknown') {
    if (effect.about === 'program') return 'write a plain command, with each program named';
    if (effect.about === 'code') return 'put the code in a script, and run that by its name';
    return effect.about === 'operation' && !decision.analysis.tool.classes.includes('builtin')
      ? undefined
      : 'spell out the options, paths and hosts';
  }
  if (!effect || rule?.rule?.conditions.some(({ type }) => type === 'call')) return undefined;
  if ('path' in effect && effect.tree && path && pathName(decision, path) !== pathName(decision, effect.path)) {
    return 'name the folders or files that you need, or filter that one out';
  }
  if (isForbidden(judgement) && effect.kind === 'read')
    return 'do without its contents, or ask a person for what you need';
  if (isForbidden(judgement) && effect.kind === 'exec')
    return 'reach the goal without this command, or leave it to a person';
  return grantsLike(decision, judgement);
}

/** The rule, its justification, and what to do instead, as labelled lines. */
export function groundsOf(decision: Decision, judgement: Judgement): string[] {
  const { rule, notes = [], verdict } = judgement;
  const advice = verdict === 'allow' ? undefined : adviceFor(decision, judgement);
  return [
    ...(rule ? [`rule: ${describeRule(rule)}`] : []),
    ...(rule?.justification && verdict !== 'allow' ? [`why: ${rule.justification}`] : []),
    ...notes,
    ...(advice ? [`instead: ${advice}`] : []),
  ];
}

/** Why a call is denied or needs approval, in a few lines for the agent or the person who is asked. */
export function explain(decision: Decision): string {
  const { verdict, judgements } = decision;
  if (verdict === 'allow') return 'umwelt allows this call.';
  const deciding = judgements.filter((judgement) => !isStricter(verdict, judgement.verdict));
  // One example of each rule is enough to learn from.
  const byCause = new Map<unknown, Judgement>();
  for (const judgement of deciding) {
    const cause = judgement.reason ?? judgement.rule;
    if (!byCause.has(cause)) byCause.set(cause, judgement);
  }
  const shown = [...byCause.values()].slice(0, MAX_SHOWN);
  const said = new Set<string>();
  const lines = shown.flatMap((judgement) => [
    `- ${describeEffect(decision, judgement)}`,
    ...groundsOf(decision, judgement)
      .filter((line) => !said.has(line) && said.add(line))
      .map((line) => `  ${line}`),
  ]);
  const rest = deciding.length - shown.length;
  const heading = verdict === 'deny' ? 'umwelt denies this call:' : 'umwelt needs a person to approve this call:';
  return [heading, ...lines, ...(rest > 0 ? [`- and ${counted(rest, 'more effect')}`] : [])].map(printable).join('\n');
}

/** The same in one line. For an allowed call, the grant of its last effect. */
export function summarise(decision: Decision): string {
  const deciding = decision.judgements.filter(({ verdict }) => verdict === decision.verdict);
  const judgement = (decision.verdict === 'allow' ? deciding.at(-1) : deciding[0]) as Judgement;
  return `${describeEffect(decision, judgement)}${judgement.rule ? `; ${describeRule(judgement.rule)}` : ''}`;
}
