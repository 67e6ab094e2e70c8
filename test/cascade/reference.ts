// The language's meaning, written slowly and plainly over the generators' own trees. It shares no code with src/.

const PERMISSION = ['false', 'ask', 'true'];
const INITIAL = { visible: 'false', editable: 'false', deletable: 'true', allow: 'false', 'max-calls': null };
const CAPS = { editable: 'visible', deletable: 'editable' };
const AXES = { mode: 'mode', principal: 'principal', inferencer: 'model', subagent: 'model', tool: 'action' };

export function globMatches(glob, path) {
  const group = /\{([^{}]*)\}/.exec(glob);
  if (group)
    return group[1].split(',').some((option) =>
      globMatches(
        glob.replace(group[0], () => option),
        path,
      ),
    );
  const name = (pattern, text) => {
    if (pattern === '') return text === '';
    if (pattern[0] === '*') return name(pattern.slice(1), text) || (text !== '' && name(pattern, text.slice(1)));
    return text !== '' && (pattern[0] === '?' || pattern[0] === text[0]) && name(pattern.slice(1), text.slice(1));
  };
  const names = ([first, ...patterns], texts) => {
    if (first === undefined) return texts.length === 0;
    if (first !== '**') return texts.length > 0 && name(first, texts[0]) && names(patterns, texts.slice(1));
    if (patterns.length === 0) return texts.length > 0;
    return texts.some((_, skipped) => names(patterns, texts.slice(skipped)));
  };
  return names(glob.split('/'), path.split('/'));
}

function commandMatches([first, ...pattern], words) {
  if (first === undefined) return words.length === 0;
  if (first !== '*') return words[0] === first && commandMatches(pattern, words.slice(1));
  return commandMatches(pattern, words) || (words.length > 0 && commandMatches([first, ...pattern], words.slice(1)));
}

function compare({ operator, value, ignoreCase }, actual) {
  if (actual === undefined) return false;
  const [text, wanted] = [actual, value].map((each) => (ignoreCase ? each.toLowerCase() : each));
  if (operator === '^=') return text.startsWith(wanted);
  if (operator === '$=') return text.endsWith(wanted);
  if (operator === '*=') return text.includes(wanted);
  return operator === '~=' ? text.split(' ').includes(wanted) : text === wanted;
}

function attributeOf(entity, name, world) {
  if (name === 'path') return entity.id;
  if (name === 'name') return entity.id.split('/').at(-1);
  if (name === 'flags') return entity.flags?.join(' ') || undefined;
  return world.entities.find(({ type, id }) => type === entity.type && id === entity.id)?.attributes?.[name];
}

function hasClass(entity, name, world) {
  const isDeclared = world.entities.some(
    ({ type, id, classes }) => type === entity.type && id === entity.id && classes.includes(name),
  );
  const isAdded =
    entity.type === 'file' &&
    world.overrides.some((each) => each.class === name && passes(each.compound, entity, world));
  return isDeclared || isAdded || (entity.classes ?? []).includes(name);
}

function passesTest(test, entity, world) {
  if (test.kind === 'id')
    return entity.id === test.value || (entity.type === 'file' && entity.id.startsWith(`${test.value}/`));
  if (test.kind === 'class') return hasClass(entity, test.name, world);
  if (test.kind === 'attribute') return compare(test, attributeOf(entity, test.name, world));
  if (test.kind === 'glob') return globMatches(test.value, entity.id);
  if (test.kind === 'command') return commandMatches(test.value.split(' '), entity.words);
  return test.options.some((option) => passes(option, entity, world)) === (test.kind === 'is');
}

const passes = (compound, entity, world) => compound.tests.every((test) => passesTest(test, entity, world));
const foldersAbove = (path) => path.split('/').map((_, count, names) => names.slice(0, count).join('/'));
const namesId = (compound) => compound.tests.some((test) => test.kind === 'id');

/** One folder passes each test, except that `:not()` leaves out all that lies below. */
function folderPasses(compound, folder, file, world) {
  return compound.tests.every((test) => {
    if (test.kind === 'not')
      return !test.options.some((option) => matchesChain([{ ...option, type: 'dir' }], file, world));
    return folder !== '' && passesTest(test, { type: 'dir', id: folder }, world);
  });
}

function matchesChain(chain, entity, world) {
  const target = chain.at(-1);
  if ((target.type === 'dir' ? 'file' : target.type) !== entity.type) return false;
  const heldBy = (holders, path, isChild) => {
    if (holders.length === 0) return true;
    const holder = holders.at(-1);
    const folders = path === '' ? [] : foldersAbove(path).slice(isChild ? -1 : 0);
    return folders.some(
      (folder) => folderPasses(holder, folder, entity, world) && heldBy(holders.slice(0, -1), folder, holder.isChild),
    );
  };
  if (target.type !== 'dir')
    return passes(target, entity, world) && heldBy(chain.slice(0, -1), entity.id, target.isChild);
  const isItself =
    namesId(target) &&
    folderPasses(target, entity.id, entity, world) &&
    heldBy(chain.slice(0, -1), entity.id, target.isChild);
  return isItself || heldBy(chain, entity.id, false);
}

function weightOf(compound) {
  const weights = compound.tests.map((test) =>
    test.options ? Math.max(...test.options.map(weightOf)) : test.kind === 'id' ? 1e4 : 1e2,
  );
  return weights.reduce((total, weight) => total + weight, compound.type ? 1 : 0);
}

function specificityOf({ context, chain }) {
  const axes = new Set(context.map(({ type }) => AXES[type])).size;
  return [...context, ...chain].reduce((total, compound) => total + weightOf(compound), axes * 1e7);
}

function rank(property, value) {
  if (property !== 'max-calls') return PERMISSION.indexOf(value);
  return value === null ? Number.MAX_VALUE : Number(value);
}

/** What the rules of one policy say, where one entity of each context type is active. */
function claimsOn({ rules, world }, entity, active) {
  return rules.flatMap((rule, index) =>
    rule.selectors.flatMap((selector) => {
      const applies = selector.context.every((compound) =>
        passes(compound, { type: compound.type, id: active[compound.type] ?? 'none' }, world),
      );
      if (!applies || !matchesChain(selector.chain, entity, world)) return [];
      const claim = { ...rule, line: index + 1, specificity: specificityOf(selector) };
      const impliesVisible = rule.property === 'editable' && rule.value !== 'false' && rule.tier !== 'limit';
      return impliesVisible ? [claim, { ...claim, property: 'visible', value: 'true', tier: 'default' }] : [claim];
    }),
  );
}

function standing(policy, entity, active, property) {
  const claims = claimsOn(policy, entity, active).filter((claim) => claim.property === property);
  const [rules, defaults, limits] = ['rule', 'default', 'limit'].map((tier) =>
    claims.filter((claim) => claim.tier === tier),
  );
  const initial = { value: INITIAL[property], line: undefined, specificity: -1 };
  return [...(rules.length > 0 ? rules : defaults.length > 0 ? defaults : [initial]), ...limits];
}

/** The meet over all policies and all `choices` of what is active. `line` is the winner's, if it needs no cap. */
export function evaluate(policies, entity, choices, property) {
  const each = (visit) => policies.flatMap((policy) => choices.flatMap((active) => visit(policy, active)));
  if (property === 'label') {
    const claims = each((policy, active) => claimsOn(policy, entity, active)).filter(
      (claim) => claim.property === 'label',
    );
    return { value: [...new Set(claims.map(({ value }) => value))].sort().join() };
  }
  const [best] = each((policy, active) => standing(policy, entity, active, property)).sort(
    (left, right) =>
      rank(property, left.value) - rank(property, right.value) ||
      right.specificity - left.specificity ||
      right.line - left.line,
  );
  const cap = CAPS[property] && evaluate(policies, entity, choices, CAPS[property]);
  return cap && rank(property, cap.value) < rank(property, best.value)
    ? { value: cap.value }
    : { value: best.value, line: best.line };
}
