import { makesNames, spellFound } from '../found';
import { isKnown, type Place } from '../holes';
import { invoke } from '../programs/invoke';
import { type Role, Use } from '../use';
import { Expression, type FindAction, type Test } from './find-expression';

const MAX_EXPRESSION = 500;

/** Does what the expression says for one starting point, and gives the places that it prints. */
function search(
  use: Use,
  root: string,
  words: readonly string[],
  links: 'all' | 'roots' | 'none',
): Place[] | undefined {
  const { holes } = use.scene;
  const { actions, bounds, whole, unread } = new Expression(use, words, root);
  if (unread !== undefined) use.unknown('code', `what \`find\` does with ${use.quote(unread)} cannot be known`);
  // Going depth first, as `-delete` does, turns pruning off.
  const prunes = words.some((word) => /^-(?:d|depth|delete|mindepth)$/.test(word)) ? [] : actions;
  const pruned = prunes.filter((action) => action.name === '-prune' && action.when.exact);
  const reachable = [...bounds, ...pruned.map((action) => ({ not: { below: action.when.yes } }))];
  const placesOf = (when: Test): Place[] | undefined => {
    const tree = { filter: { all: [...reachable, when.yes] }, ...(links === 'all' && { links: 'follow' as const }) };
    const starts = use.locate(root);
    if (starts?.some((start) => start.tree)) return undefined;
    return starts?.map((start) => ({
      ...start,
      ...(links === 'roots' && use.scene.files.isFolder(start.path) && { path: `${start.path}/` }),
      tree,
      ...(isKnown(root) && { spelled: root }),
      ...(!when.exact && { possible: true }),
    }));
  };
  const working = actions.filter((action) => action.name !== '-prune');
  let printed = working.length === 0 ? placesOf(whole) : [];
  for (const action of working) {
    const places = placesOf(action.when);
    const found = places
      ? holes.mark({ kind: 'paths', source: '{}', places, cwd: use.cwd, many: action.many ?? false })
      : holes.unknown('{}', 'word');
    if (action.name === '-delete') use.touch('delete', found);
    else if (action.name.startsWith('-f')) use.touch('write', action.words[0] ?? '', { whole: true });
    else if (action.name.startsWith('-print') && action.name !== '-printf')
      printed = printed && places && [...printed, ...places];
    else printed = undefined;
    if (/^-(?:exec|ok)/.test(action.name) && action.words.length > 0) run(use, action, places, found);
  }
  return printed;
}

function run(use: Use, action: FindAction, places: readonly Place[] | undefined, found: string): void {
  const { holes } = use.scene;
  const runner = new Use(use, use.name);
  let entry = found;
  if (action.name.endsWith('dir')) {
    runner.cwd = holes.unknown('the folder of each match');
    if (places)
      entry = holes.mark({ kind: 'paths', source: '{}', places, cwd: runner.cwd, many: action.many ?? false });
  }
  use.step.hidesStatus = true;
  const spelled =
    entry === found && makesNames(use.scene, action.words, '{}') ? spellFound(use.scene, found) : undefined;
  for (const path of spelled ?? [entry])
    invoke(
      runner,
      action.words.map((word) => word.split('{}').join(holes.neverEmpty(path))),
    );
}

const find: Role = (use, words) => {
  const { holes } = use.scene;
  const afterOptions = words.findIndex((word) => !/^-(?:[HLPEXsx]|O\d*|-)$/.test(word));
  const rest = afterOptions < 0 ? [] : words.slice(afterOptions);
  const start = rest.findIndex((word) => /^(?:-.|[(!]$)/.test(word));
  const roots = start < 0 ? rest : rest.slice(0, start);
  const expression = rest.slice(roots.length);
  const loose = words.find((word) => holes.within(word).some((hole) => hole.kind === 'words'));
  const doubt = loose ?? roots.find((root) => root.startsWith('\0') && !holes.isTame(root));
  if (doubt !== undefined) use.unknown('code', `what \`find\` does with ${use.quote(doubt)} cannot be known`);
  if (expression.length > MAX_EXPRESSION)
    return void use.unknown('program', 'the expression of `find` is too long to follow');
  const follows = words.includes('-L') || words.includes('-follow');
  const links = follows ? 'all' : words.includes('-H') ? 'roots' : 'none';
  const printed = (roots.length > 0 ? roots : ['.']).map((root) => search(use, root, expression, links));
  if (printed.includes(undefined)) return;
  const [places, onePerLine] = [printed.flat() as Place[], !words.includes('-print0')];
  use.output = `${holes.mark({ kind: 'paths', source: '$(find …)', places, cwd: use.cwd, many: true, onePerLine })}\n`;
};

export const FIND_ROLES = { find } satisfies Record<string, Role>;
