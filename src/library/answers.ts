import { normalize } from 'node:path/posix';
import { expandHome, isWithin } from '../../world/paths';
import type { Claim } from '../query/claims';
import type { Entity as Subject } from '../query/entity';
import type { PropertyInfo } from '../query/header';
import { checkFacts, parseEntity } from '../query/phrases';
import type { Policy } from '../query/policy';
import type { Effective } from '../query/scope';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import { remembered } from '../system/groups';
import type { Answer, Entity, Grounds } from './types';

const UNTIDY_PATH = /^[^/]|\/\.\.?(?:\/|$)|\/\/|\/$/;
const known = new WeakMap<Policy, Map<string, Answer[]>>();

function workspaceId(id: string): string {
  if (!UNTIDY_PATH.test(id)) return id;
  const path = normalize(`./${id}`);
  if (/^(?:\.\.|~)(?:\/|$)/.test(path))
    throw new Failure(`\`${id}\` is not in the workspace`, 'use `askPath`, or the type `outside`');
  return normalize(`/${path}`).replace(/\/$/, '');
}

function listed(facts: NonNullable<Entity['facts']>): Record<string, readonly string[]> {
  const valuesOf = (name: string, value: string | readonly string[] = []): readonly string[] =>
    typeof value !== 'string' ? value : name === 'class' ? (value.match(/\S+/g) ?? []) : [value];
  return Object.fromEntries(Object.entries(facts).map(([name, value]) => [name, valuesOf(name, value)]));
}

/** An entity under the one name by which rules know it. */
export function subjectNamed(entity: Entity | string, policy: Policy): Subject {
  if (typeof entity === 'string' && !/^[a-z][a-z0-9-]*(?:#|$|[[:])/.test(entity))
    throw new Failure(`\`${entity}\` is not an entity`, 'write `type#id`; for a path, use `askPath`');
  const { type, id = '', facts } = typeof entity === 'string' ? parseEntity(entity, policy) : entity;
  const { ids, subject } = policy.typeInfo(type);
  if (subject !== type) throw new Failure(`a \`${type}\` only stands for what it holds`, `ask about a \`${subject}\``);
  const ownId = ids === 'path' ? workspaceId(id) : id;
  if (typeof entity !== 'string' && facts) checkFacts(type, ownId, listed(facts), policy);
  if (ids !== 'absolute-path') return { type, id: ownId, facts };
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

function newAnswer(policy: Policy, property: string, { value, amount, claim }: Effective): Answer {
  const { isSet, scale } = policy.header.properties[property] as PropertyInfo;
  return Object.freeze({
    value,
    allowed: value === 'true',
    ...(isSet ? { items: Object.freeze(JSON.parse(value ?? '[]')) } : !scale && { amount: amount ?? undefined }),
    ...groundsOf(policy.claim(claim)),
  });
}

/** Entities for which the same claim wins share one frozen answer. */
export function answerOf(policy: Policy, property: string, row: Effective): Answer {
  if (!known.has(policy)) known.set(policy, new Map());
  const byClaim = remembered(known.get(policy) as Map<string, Answer[]>, property, () => []);
  let answer = byClaim[row.claim];
  // The value of a set comes from more claims than the winner.
  if (answer?.value !== row.value) {
    answer = newAnswer(policy, property, row);
    byClaim[row.claim] = answer;
  }
  return answer;
}
