// What the policy labels, as nodes of the graph with their fingerprints.

import type { ReadEffect } from '../../effects/effect';
import type { Journal } from '../../journal/journal';
import { fileSources, forgetSources, marksOn, type Source, sourceAt, stampSource } from '../../journal/labels';
import { enterSession, findSession, noteSurvey } from '../../journal/sessions';
import type { Answer } from '../../query/answer';
import { type Context, type Entity, UNKNOWN } from '../../query/entity';
import { entryAt, stampOf } from '../../system/files';
import { filesTouched, type Reached } from '../reach';
import { headOf } from './contents';
import type { Setting } from './setting';

const MAX_SOURCE_BYTES = 4 * 2 ** 20;
const MAX_TEMPLATE_BYTES = 32 * 1024;

/** How much one event fingerprints ahead of need. The rest waits until a call names it. */
const MAX_LISTED = 20_000;
const MAX_FILES = 500;
const MAX_BYTES = 2 * 2 ** 20;

/** So many sources are checked for changes at every call. */
const WATCHED_FILES = 32;

const TEMPLATE_ENDINGS = ['.example', '.sample', '.template', '.dist'];

/** Stands for a host that a tool does not name: only rules about every host match it. */
const UNNAMED_HOST = 'unnamed.invalid';

interface SourcesRead {
  readonly sources: readonly Source[];
  /** Some of what is read has no fingerprints yet. */
  readonly isPartial: boolean;
}

function isLabelled(answer: Answer): boolean {
  return answer.items('label').length > 0;
}

/** Without its NULs, the ASCII in a UTF-16 file reads like any other. */
function textOf(path: string, limit: number): string {
  return headOf(path, limit)?.toString().replaceAll('\0', '') ?? '';
}

/** The files that a source was likely copied from, such as `.env.example`. The values that they share are no secret. */
function templatesOf(journal: Journal, path: string): string[] {
  const stems = [path, path.replace(/(?<=\/\.env)\.[\w.]+$/, '')];
  const templates = stems.flatMap((stem) => TEMPLATE_ENDINGS.map((ending) => stem + ending));
  return templates.filter((each) => each !== path && entryAt(each) && marksOn(journal, [each]).length === 0);
}

/** Fingerprints a file, unless it is as it was last time. */
function learn({ journal, fingerprints, isReal, policy }: Setting, source: Source): void {
  const stamp = stampOf(source.place);
  if (!isReal || stamp === source.stamp) return;
  const templates = templatesOf(journal, source.place).map((path) => textOf(path, MAX_TEMPLATE_BYTES));
  // Nearly every call spells out the workspace, so no part of its path can be evidence.
  fingerprints.learn(source.node, textOf(source.place, MAX_SOURCE_BYTES), [policy.workspace, ...templates].join('\n'));
  stampSource(journal, source.node, stamp);
}

/** The sources among these files. Past the limits, a file counts only if it brings a new label. */
export function sourcesAmong(setting: Setting, files: Iterable<{ path: string; answer: Answer }>): SourcesRead {
  const sources: Source[] = [];
  const labels = new Set<string>();
  let bytes = 0;
  let isPartial = false;
  for (const { path, answer } of files) {
    const isFull = sources.length >= MAX_FILES || bytes >= MAX_BYTES;
    isPartial ||= isFull;
    for (const label of answer.items('label')) {
      if (isFull && labels.has(label)) continue;
      const source = sourceAt(setting.journal, path, label, setting.nameOf(path));
      const size = entryAt(path)?.size ?? 0;
      if (source.stamp !== stampOf(path)) bytes += size;
      isPartial ||= size > MAX_SOURCE_BYTES;
      learn(setting, source);
      sources.push(source);
      labels.add(label);
    }
  }
  return { sources, isPartial };
}

/** The labelled files that a read reaches. A sandbox masks the hidden ones. */
export function sourcesRead(setting: Setting, effect: ReadEffect, contained: boolean): SourcesRead {
  const isWanted = (answer: Answer): boolean =>
    isLabelled(answer) && !(contained && answer.value('visible') === 'false');
  return sourcesAmong(setting, filesTouched(setting.disk, effect, isWanted));
}

function sourcesOf({ policy, journal, context }: Setting, entity: Entity, name: () => string): Source[] {
  const labels = policy.ask(entity, context).items('label');
  return labels.map((label) => sourceAt(journal, `${entity.type}#${name()}`, label, name()));
}

export function hostSources(setting: Setting, address: string | undefined): Source[] {
  const name = (): string => (address === undefined ? 'the network' : setting.storable(address));
  return sourcesOf(setting, { type: 'network', id: address ?? UNNAMED_HOST }, name);
}

export function toolSources(setting: Setting, id: string, target: string | undefined): Source[] {
  return sourcesOf(setting, { type: 'tool', id, facts: { target } }, () => setting.storable(id));
}

/** `*` stands for every variable. A sandbox passes on only those that are granted. */
export function variableSources(setting: Setting, names: readonly string[], contained = false): Source[] {
  const { policy, context, fingerprints, isReal } = setting;
  const every = isReal ? Object.keys(process.env) : [];
  return [...new Set(names.flatMap((name) => (name === '*' ? every : name)))].flatMap((id) => {
    if (contained && policy.ask({ type: 'env', id }, context).value('allow') === 'false') return [];
    const sources = sourcesOf(setting, { type: 'env', id }, () => `$${id}`);
    const value = isReal ? process.env[id] : undefined;
    for (const { node } of value ? sources : []) fingerprints.learn(node, `${id}="${value}"`, policy.workspace);
    return sources;
  });
}

/** Forgets the files that the policy no longer labels in any context, so that a mistaken label can be taken back. */
function forgetUnlabelled({ policy, journal, disk }: Setting): void {
  const types = policy.header.policies.flatMap(({ contextTypes }) => contextTypes);
  const anywhere = disk.under(Object.fromEntries(types.map((type) => [type, UNKNOWN])) as Context);
  const isStale = ({ place, label }: Source): boolean =>
    // A link that lent the file its label may be gone, and the file with it.
    entryAt(place) !== undefined && !anywhere.answerAt(place, true).items('label').includes(label);
  const stale = fileSources(journal).filter(isStale);
  forgetSources(
    journal,
    stale.map(({ node }) => node),
  );
}

/** Fingerprints the sources ahead of need, shallowest first, so that their text is known whichever program prints it. */
function surveySources(setting: Setting): void {
  forgetUnlabelled(setting);
  const files: Reached[] = [];
  for (const file of filesTouched(setting.disk, { kind: 'read', path: '/', tree: {} }, isLabelled)) {
    if (files.push(file) >= MAX_LISTED) break;
  }
  const depthOf = ({ path }: Reached): number => path.split('/').length;
  sourcesAmong(
    setting,
    files.sort((left, right) => depthOf(left) - depthOf(right)),
  );
  variableSources(setting, ['*']);
}

/** Catches up with a key that was rotated since the survey. */
function refreshSources(setting: Setting): void {
  for (const source of fileSources(setting.journal, WATCHED_FILES)) learn(setting, source);
}

/** Brings the fingerprints up to date, and returns the session's id. */
export function prepareSession(setting: Setting, surveysAnew = false): number {
  const { journal, policy, agent, session: name } = setting;
  const session = findSession(journal, agent, name) ?? enterSession(journal, agent, name);
  if (!setting.isReal) return session.id;
  const { build } = policy.meta('digests');
  if (session.surveyed === build && !surveysAnew) refreshSources(setting);
  else {
    surveySources(setting);
    noteSurvey(journal, session.id, build);
  }
  return session.id;
}
