import { relative, resolve } from 'node:path';
import { expandHome } from '../../world/paths';
import { formatAddress, parseAddress } from '../patterns/hosts';
import type { Answer } from '../query/answer';
import type { Context, Entity } from '../query/entity';
import { namesEntity, parseContext, parseEntity, splitTerms } from '../query/phrases';
import type { Policy } from '../query/policy';
import { Failure } from '../system/failure';
import { entryAt } from '../system/files';
import { homeFolder } from '../system/folders';
import { Cursor } from './cursor';
import { Disk } from './disk';

/** What a question is about, and the answer. */
interface Subject {
  readonly entity: Entity;
  readonly answer: Answer;
  readonly context: Context;
  /** How the entity differs from what was asked for. */
  readonly note?: string;
}

function aboutPath(policy: Policy, context: Context, asked: string, isFolder: boolean): Subject {
  const disk = Disk.open(policy, context, { quick: true });
  const { path, entity, answer } = disk.judge(asked);
  const note = path === resolve(asked) ? undefined : `${relative(policy.workspace, asked)} leads here`;
  if (!isFolder && !entryAt(path)?.isDirectory()) return { entity, answer, context, note };
  const inside = disk.judge(`${path}/${Cursor.at(policy, disk.names.all(path)).ordinaryName}`);
  const type = entity.type === 'file' ? 'dir' : entity.type;
  return {
    entity: { ...inside.entity, type, id: entity.id },
    answer: inside.answer,
    context,
    note: note ?? 'for files in it that no rule singles out',
  };
}

function aboutEntity(policy: Policy, context: Context, entity: Entity): Subject {
  const { type, id } = entity;
  const { ids, subject, wordFacts } = policy.typeInfo(type);
  if (subject === 'file') {
    if (id.startsWith('~')) throw new Failure(`\`${id}\` is not in the workspace`, `ask about \`outside#${id}\``);
    return aboutPath(policy, context, `${policy.workspace}/${id}`, type !== subject);
  }
  const path = expandHome(id, homeFolder());
  if (ids === 'absolute-path' && !path.startsWith('/'))
    throw new Failure(`\`${id}\` is not an absolute path`, 'start it with `/` or `~/`');
  if (type === 'outside') return aboutPath(policy, context, path, false);
  if (subject !== type) throw new Failure(`a \`${type}\` only stands for what it holds`, `ask about a \`${subject}\``);
  if (ids === 'address' && id === '')
    throw new Failure('the question names no host', `name one, such as \`${type}#example.com\``);
  const address = ids === 'address' ? parseAddress(id) : undefined;
  const known = address
    ? { ...entity, id: formatAddress(address) }
    : { ...entity, id: ids === 'path' ? id.replace(/^\/?/, '/') : path };
  const isRun = wordFacts.length > 0 && !entity.facts?.class && !entity.facts?.flags;
  const note = isRun ? 'for a run with no class or flag; `why --command` finds those of a real one' : undefined;
  return { entity: known, answer: policy.ask(known, context), context, note };
}

/** `file#/a`, a plain path from `cwd`, or either after some context: `mode#review tool#Edit file#/a`. */
export function subjectOf(policy: Policy, text: string, given: Context, cwd: string): Subject {
  const terms = splitTerms(text);
  let count = 0;
  while (
    count < terms.length - 1 &&
    namesEntity(terms[count] as string, policy) &&
    policy.typeInfo(parseEntity(terms[count] as string, policy).type).isContext
  )
    count++;
  const context = { ...given, ...parseContext(terms.slice(0, count).join(' '), policy) };
  const rest = terms
    .slice(0, count)
    .reduce((remaining, term) => remaining.trimStart().slice(term.length).trimStart(), text);
  const [, , bound] = /^use\[of=(["'])(.*)\1\]$/s.exec(rest) ?? [];
  if (bound) return subjectOf(policy, bound, context, cwd);
  if (rest.trim() === '')
    throw new Failure('the question is empty', 'name a path or an entity, such as `file#/src/a.py`');
  if (namesEntity(rest, policy)) return aboutEntity(policy, context, parseEntity(rest, policy));
  if (/^https?:\/\//.test(rest) && URL.canParse(rest))
    return aboutEntity(policy, context, { type: 'network', id: new URL(rest).host });
  const path = expandHome(rest, homeFolder());
  return aboutPath(policy, context, path.startsWith('/') ? path : `${cwd}/${path}`, rest.endsWith('/'));
}
