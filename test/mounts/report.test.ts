import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { compile as bwrap } from '../../compilers/bwrap/target';
import { compile as nsjail } from '../../compilers/nsjail/target';
import { policyOf } from '../support/policy';

describe.each([
  ['bwrap', bwrap],
  ['nsjail', nsjail],
])('the report of %s', (_, compile) => {
  const statusOf = (policy, selector) =>
    compile({ policy, context: {}, acceptWeaker: false }).report.find((each) => each.selector === selector).status;

  test('names a grant inside another, where one obstacle defeats both', () => {
    const text = 'dir#/a { editable: true; } dir#/a/b { editable: true; } file[name$=".lock"] { editable: false; }';
    const policy = policyOf(text, { 'a/b/': '' });
    expect(['dir#/a', 'dir#/a/b'].map((selector) => statusOf(policy, selector))).toEqual(['stricter', 'stricter']);
  });

  test('names a grant of `editable` whose files cannot all be shown', () => {
    const policy = policyOf('dir#/a { editable: true; } file#/key { visible: false; }', { 'a/': '', key: '' });
    linkSync(join(policy.workspace, 'key'), join(policy.workspace, 'a/copy'));
    expect(statusOf(policy, 'dir#/a')).toBe('stricter');
  });
});
