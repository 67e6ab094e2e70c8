import { resolve } from 'node:path';
import { expandHome, isWithin } from '../../world/paths';
import { readClient } from '../effects/catalogue/claude-code';
import { redactWord } from '../journal/redact';
import { idText } from '../patterns/quoting';
import type { Draft, Level } from './draft';
import { addDomain } from './hosts';
import type { PathRule, PathTranslator, Places } from './paths';
import type { Setting } from './settings';

/** What both sandboxes keep from being written, wherever it is, because other programs run what it says. */
export const startUpFiles = (): string => `file:glob("**/{${readClient()['start-up-files'].join()}}")`;

interface SandboxReading {
  readonly draft: Draft;
  readonly paths: PathTranslator;
  readonly places: Places;
  /** What relative paths start from. */
  readonly base: string;
  /** What the sandbox holds, as a selector with a space after it; empty for everything. */
  readonly context: string;
  /** Whether commands may write where the sandbox lets them without anyone being asked. */
  readonly grantsWrites: boolean;
}

const hasWildcard = (path: string): boolean => /[*?[]/.test(path.replace(/\/\*\*$/, ''));

function readFilesystem(
  filesystem: Setting,
  { draft, paths, places, base, context, grantsWrites }: SandboxReading,
): void {
  const absolute = (path: string): string => resolve(base, expandHome(path.replace(/\/\*\*$/, ''), places.home));
  const add = (key: string, path: string, rule: Pick<PathRule, 'property' | 'level' | 'except'>): void => {
    const anchor = /^~(?:\/|$)/.test(path) ? places.home : path.startsWith('/') ? '/' : base;
    const pattern = anchor === places.home ? path.replace(/^~/, '.') : path;
    paths.add({
      ...rule,
      source: `${key}: ${path}`,
      base: anchor,
      pattern: pattern.replace(/(?<=.)\/$/, ''),
      context: rule.level === 'true' ? context : '',
    });
  };
  const readable = filesystem.at('allowRead').texts();
  for (const path of readable.filter(hasWildcard))
    draft.note(`allowRead: ${path}`, 'left out', 'an exception must be a plain path');
  const exceptions = readable.filter((path) => !hasWildcard(path)).map(absolute);
  for (const path of filesystem.at('denyRead').texts()) {
    const except = hasWildcard(path)
      ? []
      : exceptions.filter((each) => each !== absolute(path) && isWithin(each, absolute(path)));
    add('denyRead', path, { property: 'visible', level: 'false', except });
  }
  for (const path of filesystem.at('denyWrite').texts())
    add('denyWrite', path, { property: 'editable', level: 'false' });
  for (const path of filesystem.at('allowWrite').texts()) {
    if (!grantsWrites) draft.note(`allowWrite: ${path}`, 'left out', 'the sandbox does not approve commands by itself');
    else if (hasWildcard(path))
      draft.note(`allowWrite: ${path}`, 'left out', 'the sandbox honours this pattern only on macOS');
    else add('allowWrite', path, { property: 'editable', level: 'true' });
  }
}

/** The keys that sandbox-runtime and the `sandbox` of Claude Code's settings share. */
export function readSandbox(sandbox: Setting, reading: SandboxReading): void {
  const { draft, paths, places, base, context } = reading;
  readFilesystem(sandbox.at('filesystem'), reading);
  for (const [key, level] of [
    ['allowedDomains', 'true'],
    ['deniedDomains', 'false'],
  ] satisfies [string, Level][]) {
    for (const domain of sandbox.at('network').at(key).texts())
      addDomain(draft, `${key}: ${redactWord(domain)}`, domain, level, context);
  }
  for (const file of sandbox.at('credentials').at('files').items()) {
    const path = file.at('path').text();
    paths.add({
      source: `credentials: ${path}`,
      base: '/',
      pattern: resolve(base, expandHome(path, places.home)),
      property: 'visible',
      level: 'false',
    });
  }
  for (const variable of sandbox.at('credentials').at('envVars').items())
    draft.add({
      section: 'Environment',
      selector: `env#${idText(variable.at('name').text())}`,
      property: 'allow',
      level: 'false',
    });
  if (!reading.grantsWrites) return;
  const remark = 'The sandbox never lets these be written.';
  for (const selector of [
    startUpFiles(),
    'dir:glob("**/{.vscode,.idea,.claude/commands,.claude/agents,.git/hooks}")',
    'file:glob("**/.git/config")',
  ])
    draft.add({ section: 'Files', selector: context + selector, property: 'editable', level: 'false', remark });
}

/** A sandbox-runtime config: any command may run, and read all that is not denied. */
export function importRuntimeConfig(config: Setting, draft: Draft, paths: PathTranslator, places: Places): void {
  draft.preface.add(
    'Commands get only the basic environment variables. Pass on others with `env#NAME { allow: true; }`.',
  );
  draft.add(
    { section: 'Files', selector: 'file', property: 'visible', level: 'true' },
    { section: 'Outside the workspace', selector: 'outside', property: 'visible', level: 'true' },
    { section: 'Commands', selector: 'exec', property: 'allow', level: 'true' },
    { section: 'Tools', selector: 'tool.builtin:not(#WebSearch)', property: 'allow', level: 'true' },
  );
  readSandbox(config, { draft, paths, places, base: places.workspace, context: '', grantsWrites: true });
}
