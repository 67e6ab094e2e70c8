import { numbers } from '../programs/output';
import { each, type Role, type Use } from '../use';
import { edit } from './files';

function jq(use: Use, filter: string): void {
  if (/(?<![.\w$"])(?:env\b(?!\s*:)|\$ENV\b)/.test(filter)) use.step.variables.push('*');
  if (/(?<![.\w$"])(?:(?:import|include)\s*["#]|load(?:_\w+)?\s*\()/.test(filter)) {
    use.unknown('read', `the filter ${use.quote(filter)} loads other files`);
  }
}

/** A pipe binds loosest, so its last stage gives all of the output. */
function isLength(filter: string): boolean {
  return filter.slice(filter.lastIndexOf('|') + 1).trim() === 'length' && !/[#\0]|\bdef\b/.test(filter);
}

export const JQ_ROLES = {
  jq: each((use, filter) => {
    jq(use, filter);
    if (use.args.areListed && filter.endsWith('length') && isLength(filter)) use.output = numbers(use);
  }),
  /** yq tells its filter from its files by whether they exist. */
  yq: each((use, word) => {
    const path = use.pathOf(word);
    if (path !== undefined && !use.scene.files.exists(path)) jq(use, word);
    else if (use.has('inplace')) edit(use, word);
    else use.touch('read', word);
  }),
} satisfies Record<string, Role>;
