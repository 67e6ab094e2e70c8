import fc from 'fast-check';
import { diffPolicies } from '../../src/analysis/diff/diff';
import { differenceJson } from '../../src/analysis/diff/wording';
import { answerOf } from '../support/policy';
import { exceeds, grantsMore, rulesOn } from './policies';
import { compiled } from './support';

const RUNS = Number(process.env.RUNS ?? 40);
const WORLD = fc.constantFrom('modes: [a, b]', 'modes: [a, b]', 'modes: [a, b]', 'modes: [a, b]\nmode: a');

describe.each(['file', 'network', 'exec', 'resource'])('on generated %s policies', (type) => {
  const some = (maxLength) => fc.array(rulesOn(type), { maxLength });

  test('diff finds every change that brute force does, and each of its witnesses is real', () => {
    const verdicts = new Set();
    fc.assert(
      fc.property(some(5), some(2), some(2), WORLD, WORLD, (kept, removed, added, oldWorld, newWorld) => {
        const old = compiled({ 'policy.umw': [...removed, ...kept].join('\n'), 'world.yml': oldWorld });
        const now = compiled({ 'policy.umw': [...kept, ...added].join('\n'), 'world.yml': newWorld });
        const { verdict, changes, unproved } = JSON.parse(JSON.stringify(differenceJson(diffPolicies(old, now))));
        verdicts.add(verdict);
        expect(unproved).toEqual([]);
        if (grantsMore(now.policy, old.policy, type)) expect(verdict).toBe('wider');
        if (grantsMore(old.policy, now.policy, type))
          expect(changes.map((each) => each.direction)).toContain('narrower');
        for (const { witness, context, property, direction, before, after } of changes.filter(
          ({ remark }) => !remark,
        )) {
          const [was, is] = [old, now].map(({ policy }) => answerOf(policy, witness, context));
          expect([was.value(property), is.value(property)]).toEqual([before, after]);
          expect(direction === 'wider' ? exceeds(is, was, property) : exceeds(was, is, property)).toBe(true);
        }
        for (const { policy } of [old, now]) policy.close();
      }),
      { numRuns: RUNS, seed: 7 },
    );
    expect([...verdicts].sort()).toEqual(['narrower', 'same', 'wider']);
  });
});
