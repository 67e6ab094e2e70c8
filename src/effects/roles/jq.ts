import { each, type Role, type Use } from '../use';
import { edit } from './files';

function jq(use: Use, filter: string): void {
  if (/(?<![.\w$"])(?:env\b(?!\s*:)|\$ENV\b)/.test(filter)) use.step.variables.push('*');
  if (/(?<![.\w$"])(?:(?:import|include)\s*["#]|load(?:_\w+)?\s*\()/.test(filter)) {
    use.unknown('read', `the filter ${use.quote(filter)} loads other files`);
  }
}

export const JQ_ROLES = {
  jq: each(jq),
  /** yq tells its filter from its files by whether they exist. */
  yq: each((use, word) => {
    const path = use.pathOf(word);
    if (path !== undefined && !use.scene.files.exists(path)) jq(use, word);
    else if (use.has('inplace')) edit(use, word);
    else use.touch('read', word);
  }),
} satisfies Record<string, Role>;
