// Edits the text of a client's settings. All that is not ours keeps its bytes.
import { isDeepStrictEqual } from 'node:util';
import { type JSONPath, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { type Adapter, isHookCommand } from '../guard/agents/adapter';
import { type Fields, isFields } from '../guard/agents/payload';
import { Failure } from '../system/failure';
import { appended, removed } from './json-edits';

/** By event. */
export type Entries = Readonly<Record<string, object>>;

/** A client silently drops every hook of a file that it cannot read, so such a file is an error. */
export function parseSettings(text: string, { wiring }: Adapter, name: string = wiring.file): Fields {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text.trim() === '' ? '{}' : text, errors, {
    disallowComments: !wiring.allowsComments,
  });
  const mend = 'mend it first; nothing was changed';
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const fault = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Failure(`\`${name}\` is not valid JSON: ${fault} on line ${line}`, mend);
  }
  if (!isFields(settings)) throw new Failure(`\`${name}\` does not hold a JSON object`, mend);
  if (settings.hooks !== undefined && !isFields(settings.hooks)) {
    throw new Failure(`\`hooks\` in \`${name}\` is not an object`, mend);
  }
  return settings;
}

export interface Found {
  readonly event: string;
  /** The item of the event's list that holds the command. */
  readonly entry: Fields;
  readonly command: string;
  /** What to remove: the item, or only our hook if the user has put others beside it. */
  readonly path: JSONPath;
}

export function ourEntries(settings: Fields, { name }: Adapter): Found[] {
  return Object.entries(settings.hooks ?? {}).flatMap(([event, list]) =>
    (Array.isArray(list) ? list : []).flatMap((entry, index) => {
      const hooks: (Fields | null)[] = Array.isArray(entry?.hooks) ? entry.hooks : [entry];
      return hooks.flatMap((hook, inner) => {
        if (!isHookCommand(hook?.command, name)) return [];
        const path = hooks.length === 1 ? ['hooks', event, index] : ['hooks', event, index, 'hooks', inner];
        return { event, entry, command: hook?.command as string, path };
      });
    }),
  );
}

/** The text without our hooks, and without the lists that they leave empty. */
export function withoutHooks(text: string, adapter: Adapter): string {
  const settings = parseSettings(text, adapter);
  const [found] = ourEntries(settings, adapter);
  if (!found) return text;
  const hooks = settings.hooks as Record<string, unknown[]>;
  const isLastOfEvent = found.path.length === 3 && hooks[found.event]?.length === 1;
  const depth = !isLastOfEvent ? found.path.length : Object.keys(hooks).length === 1 ? 1 : 2;
  const rest = removed(text, found.path.slice(0, depth));
  if (rest === text) throw repeatedKey(adapter);
  return withoutHooks(rest, adapter);
}

function repeatedKey({ wiring }: Adapter): Failure {
  return new Failure(`\`${wiring.file}\` has the same key twice under \`hooks\``, 'merge them; nothing was changed');
}

function holdsExactly(text: string, adapter: Adapter, entries: Entries): boolean {
  const found = ourEntries(parseSettings(text, adapter), adapter);
  const matches = ({ event, entry }: Found): boolean => isDeepStrictEqual(entry, entries[event]);
  return found.every(matches) && isDeepStrictEqual(found.map(({ event }) => event).sort(), Object.keys(entries).sort());
}

export function withHooks(text: string, adapter: Adapter, entries: Entries): string {
  if (holdsExactly(text, adapter, entries)) return text;
  let result = withoutHooks(text.trim() === '' ? '{}\n' : text, adapter);
  const settings = parseSettings(result, adapter);
  for (const [key, value] of Object.entries({ ...adapter.wiring.preamble, hooks: {} })) {
    if (!(key in settings)) result = appended(result, [], value, key);
  }
  for (const [event, entry] of Object.entries(entries)) {
    const list = (settings.hooks as Fields | undefined)?.[event];
    if (list !== undefined && !Array.isArray(list)) {
      throw new Failure(
        `\`hooks.${event}\` in \`${adapter.wiring.file}\` is not a list`,
        'mend it first; nothing was changed',
      );
    }
    result = list ? appended(result, ['hooks', event], entry) : appended(result, ['hooks'], [entry], event);
  }
  if (!holdsExactly(result, adapter, entries)) throw repeatedKey(adapter);
  return result;
}

/** Whether the text says nothing of the user's. */
export function isBare(text: string, { wiring }: Adapter): boolean {
  return ['{}', JSON.stringify(wiring.preamble)].includes(text.replace(/\s/g, ''));
}
