import { policyOf } from '../support/policy';

// The claims on `a` and on `b` differ in one respect only, so neither may be given the other's answer.
test.each([
  [
    'tier',
    'deletable',
    '@default { file { deletable: false } } file { editable: true } dir#/a { deletable: ask } @limit { dir#/b { deletable: ask } }',
    ['ask', 'false'],
  ],
  ['context', 'visible', 'mode#x dir#/a, mode#y dir#/b { visible: true }', ['true', 'false']],
  ['items', 'label', 'dir#/a { label: p } dir#/b { label: q }', ['["p"]', '["q"]']],
  [
    'order',
    'label',
    'file[path^="a/"] { label: p } dir#/a, dir#/b { label: q, r } file[path^="b/"] { label: p }',
    ['["p","q","r"]', '["q","r","p"]'],
  ],
])('frequent questions tell apart claims that differ in their %s', (_, property, text, expected) => {
  const scope = policyOf(text).under({ mode: 'x' });
  const valueIn = (folder) =>
    scope.effective('file', scope.policy.match({ type: 'file', id: `/${folder}/f` }), property).value;
  for (let count = 0; count < 100; count++) expect(['a', 'b'].map(valueIn)).toEqual(expected);
  expect(scope.policy.isFrequent(100)).toBe(true);
});
