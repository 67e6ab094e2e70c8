import { restricts } from '../../cascade/statements';
import type { Compound } from '../../language/syntax';
import { atom } from '../../patterns/formula';
import { globPatterns } from '../../patterns/glob';
import { literal } from '../../patterns/pattern';
import { quote, unquote } from '../../patterns/quoting';
import { wordPatterns } from '../../patterns/words';
import type { Aim, Miss } from '../aims';
import type { Inquiry } from '../inquiry';
import type { Level } from '../levels';
import { not } from '../logic/propositions';
import type { Reach } from '../meaning';
import { plainText } from '../naming';
import { about, type Finding, settingOf } from './finding';

/** For these, a second file of the same name is a leak, however plainly the rule names the first. */
const SECRECY = ['visible', 'label'];

function levelAbove(claim: Reach, inquiry: Inquiry): Level | undefined {
  const { target, property, value, tier } = claim;
  if (tier === 'default' || !restricts(property, value)) return undefined;
  return inquiry.levels(target.type, property).findLast((level) => !level.isReachedBy(value));
}

/** `:command("git push")` without a final `*` forbids one spelling only. */
export function missedCommand(claim: Reach, inquiry: Inquiry): Finding | undefined {
  const { target, property, statement, context, applies } = claim;
  const [test, other] = statement.parts.chain.at(-1)?.tests ?? [];
  const level = levelAbove(claim, inquiry);
  if (!level || other || test?.kind !== 'pseudo' || test.name !== 'command' || test.argument.trimEnd().endsWith('*'))
    return undefined;
  const allow = inquiry.subject.vocabulary.properties.get('allow') ?? property;
  const longer = inquiry.universe.target(target.type).passes(atom('command', wordPatterns(`${test.argument} *`)));
  const runs = inquiry.meaning.reaches(target.type, allow, inquiry.levels(target.type, allow).at(-1) as Level);
  const witness = inquiry.example(
    claim,
    inquiry.meaning.reaches(target.type, property, level),
    runs,
    not(applies),
    context,
    longer,
  );
  if (!witness) return undefined;
  const message = `${settingOf(statement)} holds for exactly this command, and not for ${plainText(witness.entity)}`;
  return about(
    statement,
    'missed-aim',
    message,
    `to cover any further arguments write \`:command(${quote(`${test.argument} *`)})\``,
  );
}

/** What a restriction names, in a form that can be looked for on the disk. */
export function aimOf(claim: Reach, inquiry: Inquiry): Aim | undefined {
  const { target, property, value, statement } = claim;
  const [compound, inner] = statement.parts.chain as [Compound, Compound?];
  const [test, other] = compound.tests;
  if (statement.parts.subject.name !== 'file' || target.type !== 'file' || inner || other || !test) return undefined;
  if (!levelAbove(claim, inquiry)) return undefined;
  let named: Pick<Aim, 'path' | 'names'>;
  if (test.kind === 'pseudo' && !test.argument.includes('/')) named = { names: globPatterns(test.argument) };
  else if (test.kind === 'id' || (test.kind === 'attribute' && test.name === 'path' && test.operator === '=')) {
    const written = test.kind === 'id' ? unquote(test.raw) : test.value;
    const path = written.replace(/^\.?\/|\/$/g, '');
    const mayMeanAny =
      !path.includes('/') && (SECRECY.includes(property.name) || (test.kind === 'id' && !/^\.?\//.test(written)));
    named = { path, names: mayMeanAny ? [literal(`/${path}`)] : [] };
  } else return undefined;
  const witness = inquiry.example(claim, claim.context);
  return witness && { ...named, property: property.name, value: value.text, active: witness.active };
}

export function missedPath({ statement }: Reach, { path, isNamesake, isFolder }: Miss, aim: Aim): Finding {
  const type = isFolder ? 'dir' : 'file';
  if (!isNamesake) {
    const message = `\`${aim.path}\` does not exist, and ${settingOf(statement)} does not hold for \`${path}\``;
    return about(statement, 'missed-aim', message, `did you mean \`${type}#${quote(`/${path}`)}\`?`);
  }
  const [test] = (statement.parts.chain[0] as Compound).tests;
  const anywhere =
    test?.kind === 'pseudo'
      ? `${type}:glob(${quote(`**/${test.argument}`)})`
      : `${type}[name=${quote(aim.path as string)}]`;
  const message = `${settingOf(statement)} holds only at the top of the workspace, and not for \`${path}\``;
  return about(statement, 'missed-aim', message, `to match at any depth write \`${anywhere}\``);
}
