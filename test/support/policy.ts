import { InvalidPolicy } from '../../src/language/diagnostic';
import { loadPolicy } from '../../src/load/load';
import { parseContext, parseEntity } from '../../src/query/phrases';
import { scratchFolder, writeTree } from './scratch';

/** Loads a policy in a new workspace that holds these other files. */
export function policyOf(text, tree = {}, options = {}) {
  const workspace = writeTree(scratchFolder(), { 'policy.umw': text, ...tree });
  return loadPolicy({ workspace, cwd: workspace, ...options });
}

/** `answerOf(policy, 'file#/a', 'mode#review')`, without a look at the disk. */
export function answerOf(policy, entity, context = '') {
  return policy.ask(parseEntity(entity, policy), parseContext(context, policy));
}

/** Why a policy does not load; empty if it does. */
export function errorsOf(text, tree = {}, options = {}) {
  try {
    policyOf(text, tree, options).close();
    return [];
  } catch (error) {
    if (error instanceof InvalidPolicy) return error.diagnostics;
    throw error;
  }
}
