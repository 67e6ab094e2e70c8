import { codeSpan, commaLines } from '../../src/format/writing';
import { idText } from '../../src/patterns/quoting';
import { compiled } from '../analysis/support';

test.each(['/a.pem', '/a:b.pem', '/a:80', '/a b', '/@a/b+c', '/a"b', '/a,b'])('a rule can name the file %s', (id) => {
  const { policy } = compiled(`file#${idText(id, 'place')} { visible: true }`);
  const isVisible = (each) => policy.ask({ type: 'file', id: each }).allows('visible');
  expect([id, '/a'].map(isVisible)).toEqual([true, false]);
});

test('a dot in a name is quoted, since it would start a class', () => {
  expect(['7z', 'python3.12'].map((id) => idText(id))).toEqual(['7z', '"python3.12"']);
});

test('a list breaks before it reaches the width', () => {
  expect(commaLines(['aa', 'bb', 'cc', 'dddddddddd'], 8)).toEqual(['aa, bb', 'cc', 'dddddddddd']);
});

test('a code span outlasts the backticks in it', () => {
  expect(['a', 'a ``b``'].map(codeSpan)).toEqual(['`a`', '``` a ``b`` ```']);
});
