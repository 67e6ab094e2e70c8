import { realFolder } from '../../world/paths';
import { loadPolicy } from '../load/load';
import { locate } from '../load/locate';
import type { Policy } from '../query/policy';
import { Failure, messageOf } from '../system/failure';
import type { Source } from './options';

/** Even where there is no policy: the event must still be read, to be denied in the client's own words. */
export function workspaceOf(source: Source): string {
  try {
    return source.workspace === undefined ? locate(source).workspace : realFolder(source.workspace);
  } catch {
    return source.workspace ?? process.cwd();
  }
}

/** The policy as it is enforced, with the source's mode and context active. */
export function openPolicy({ mode, context, ...files }: Source, fresh = false): Policy {
  const policy = loadPolicy({ ...files, approved: true, fresh });
  if (context) {
    const { parseContext } = require('../query/phrases') as typeof import('../query/phrases');
    policy.chosen = { ...policy.chosen, ...parseContext(context.join(' '), policy) };
  }
  if (mode !== undefined) policy.chosen = { ...policy.chosen, mode };
  try {
    if (policy.chosen.mode !== undefined) policy.checkContext({ mode: policy.chosen.mode });
  } catch (error) {
    throw new Failure(messageOf(error), 'choose another with `umwelt mode`');
  }
  return policy;
}
