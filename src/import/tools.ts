import { readClient } from '../effects/catalogue/claude-code';
import { shippedEntry } from '../effects/catalogue/shipped';
import { idText, quote } from '../patterns/quoting';
import { nearest } from '../system/text';
import type { Draft, Level } from './draft';

function addSelector(draft: Draft, tests: string, level: Level, group?: string): void {
  draft.add({ section: 'Tools', selector: `tool${tests}`, property: 'allow', level, group });
}

function relativesOf(name: string, level: Level): string[] {
  const families = readClient().families.map((family) => family.split(' '));
  return (level !== 'true' && families.find(([first]) => first === name)) || [name];
}

/** A rule that names a tool, an MCP server or a pattern of names, and nothing more. */
export function addTool(draft: Draft, source: string, name: string, level: Level): void {
  const [, server, own] = /^mcp__([^*]+?)(?:__(.*))?$/.exec(name) ?? [];
  const prefix = name.split('*')[0] as string;
  if (server && (own === undefined || own === '*')) addSelector(draft, `[server=${quote(server)}]`, level, 'servers');
  else if (name.includes('*')) {
    const isExact = name === `${prefix}*`;
    if (level === 'true' && !(server && isExact)) {
      draft.note(source, 'left out', 'a grant can have a wildcard only at the end of an MCP tool');
      return;
    }
    if (!isExact) draft.note(source, 'stricter', 'only the start of a name is tested');
    addSelector(draft, prefix && `[name^=${quote(prefix)}]`, level, server);
  } else {
    const known: string[] = JSON.parse(shippedEntry('table:tools') as string);
    const meant = known.includes(name) ? undefined : nearest(name, known, 2);
    if (!meant) for (const each of relativesOf(name, level)) addSelector(draft, `#${idText(each)}`, level, server);
    // The agent may have a tool that the catalogue lacks. As an id, its name would be refused as a slip.
    else if (draft.approximates(source, level, `no such tool is known; did you mean \`${meant}\`?`))
      addSelector(draft, `[name^=${quote(name)}][name$=${quote(name)}]`, level);
  }
}

/** `Skill(review)`, `Skill(review *)`, `Skill(plugin:*)` or `Agent(Explore)`. */
export function addTarget(draft: Draft, source: string, tool: string, pattern: string, level: Level): void {
  // Subagents need no grant.
  if (tool !== 'Skill' && level === 'true') return;
  const name = pattern.replace(/^\/| \*$/g, '');
  const prefix = name.split('*')[0] as string;
  const isExact = name === prefix || name === `${prefix}*`;
  if (!isExact && !draft.approximates(source, level, 'only the start of a name is tested')) return;
  // As in a command, `:*` is also the old way to write "and anything after it".
  const start = level === 'true' ? prefix : prefix.replace(/:$/, '');
  const test = name === prefix ? `[target=${quote(name)}]` : start && `[target^=${quote(start)}]`;
  for (const each of relativesOf(tool, level))
    addSelector(draft, `#${idText(each)}${name === '' ? '' : test}`, level, tool);
}
