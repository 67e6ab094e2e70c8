import { normalize } from 'node:path/posix';
import { expandHome, isWithin } from '../../world/paths';
import type { Answer as Cascade } from '../query/answer';
import type { Claim } from '../query/claims';
import type { Entity as Subject } from '../query/entity';
import { parseEntity } from '../query/phrases';
import type { Policy } from '../query/policy';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import type { Answer, Entity, Grounds } from './types';

const UNTIDY_PATH = /^[^/]|\/\.\.?(?:\/|$)|\/\/|\/$/;
const known = new WeakMap<Cascade, Map<string, Answer>>();

function workspaceId(id: string): string {
  if (!UNTIDY_PATH.test(id)) return id;
  const path = normalize(`./${id}`);
  if (/^(?:\.\.|~)(?:\/|$)/.test(path))
    throw new Failure(`\`${id}\` is not in the workspace`, 'use `askPath`, or the type `outside`');
  return normalize(`/${path}`).replace(/\/$/, '');
}

/** An entity under the one name by which rules know it. */
export function subjectNamed(entity: Entity | string, policy: Policy): Subject {
  if (typeof entity === 'string' && !/^[a-z][a-z0-9-]*(?:#|$|[[:])/.test(entity))
    throw new Failure(`\`${entity}\` is not an entity`, 'write `type#id`; for a path, use `askPath`');
  const { type, id = '', facts } = typeof entity === 'string' ? parseEntity(entity, policy) : entity;
  const { ids, subject } = policy.typeInfo(type);
  if (subject !== type) throw new Failure(`a \`${type}\` only stands for what it holds`, `ask about a \`${subject}\``);
  if (ids === 'path') return { type, id: workspaceId(id), facts };
  if (ids !== 'absolute-path') return { type, id, facts };
  const path = normalize(expandHome(id, homeFolder()));
  if (!path.startsWith('/')) throw new Failure(`\`${id}\` is not an absolute path`, 'start it with `/` or `~/`');
  if (type === 'outside' && isWithin(path, policy.workspace))
    return { type: 'file', id: path.slice(policy.workspace.length) };
  return { type, id: path, facts };
}

export function groundsOf({ policy: { role, file }, rule, tier, justification }: Claim): Grounds {
  const cited =
    rule && tier !== 'initial' ? { file: rule.file, line: rule.line, selector: rule.selector, tier } : undefined;
  return { policy: { role, file }, rule: cited, justification };
}

/** Entities that no rule tells apart share one frozen answer. */
export function answerOf(cascade: Cascade, property: string): Answer {
  let answers = known.get(cascade);
  if (!answers) {
    answers = new Map();
    known.set(cascade, answers);
  }
  let answer = answers.get(property);
  if (!answer) {
    const value = cascade.value(property);
    const { isSet, scale } = cascade.policy.header.properties[property] ?? {};
    answer = Object.freeze({
      value,
      allowed: value === 'true',
      ...(isSet ? { items: Object.freeze(cascade.items(property)) } : !scale && { amount: cascade.amount(property) }),
      ...groundsOf(cascade.winner(property)),
    });
    answers.set(property, answer);
  }
  return answer;
}
